-- What Home Assistant knows a webhook's sensors by. It is random, since ids
-- repeat between instances and after a restore. Sensors that exist keep theirs.
ALTER TABLE webhooks ADD COLUMN device TEXT NOT NULL DEFAULT '';
UPDATE webhooks SET device = iif(receiver = 'mqtt', id, lower(hex(randomblob(6))));
CREATE INDEX webhooks_at_brokers ON webhooks (id) WHERE receiver = 'mqtt';

-- The broker acknowledged the attempt's numbers, but they could not be read back.
ALTER TABLE attempts ADD COLUMN unconfirmed INTEGER NOT NULL DEFAULT 0;

-- Where webhooks have left retained messages. A row outlives its webhook and
-- its account until the topics are cleared.
CREATE TABLE mqtt_traces (
  id           INTEGER PRIMARY KEY,
  origin       TEXT NOT NULL,
  prefix       TEXT NOT NULL,
  discovery    TEXT NOT NULL,
  device       TEXT NOT NULL,
  login_id     INTEGER NOT NULL,
  abandoned_at INTEGER,
  UNIQUE (origin, prefix, discovery, device)
) STRICT;
CREATE TRIGGER mqtt_traces_drop_secrets AFTER DELETE ON mqtt_traces BEGIN
  DELETE FROM secrets WHERE id = old.login_id;
END;
