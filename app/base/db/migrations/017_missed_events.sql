-- An event is missed at most once for a webhook, and not at all once any delivery of it has arrived.
ALTER TABLE deliveries ADD COLUMN arrived_before INTEGER NOT NULL DEFAULT 0;  -- by another delivery

UPDATE deliveries AS d SET resent = true WHERE state = 'fehlgeschlagen' AND EXISTS (
  SELECT 1 FROM deliveries INDEXED BY deliveries_by_event
  WHERE event_id = d.event_id AND webhook_id = d.webhook_id AND id > d.id);
UPDATE deliveries AS d SET arrived_before = true WHERE state != 'zugestellt' AND EXISTS (
  SELECT 1 FROM deliveries INDEXED BY deliveries_by_event
  WHERE event_id = d.event_id AND webhook_id = d.webhook_id AND state = 'zugestellt');

DROP INDEX deliveries_missed;
ALTER TABLE deliveries DROP COLUMN missed;
ALTER TABLE deliveries ADD COLUMN missed INTEGER
  AS (state = 'fehlgeschlagen' AND NOT test AND NOT resent AND NOT arrived_before);
CREATE INDEX deliveries_missed ON deliveries (webhook_id) WHERE missed = 1;
