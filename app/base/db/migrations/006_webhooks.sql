-- SQL cannot seal. A migration leaves the text here, and the vault makes it the secret of that id.
CREATE TABLE unsealed (
  secret_id INTEGER PRIMARY KEY,
  text      TEXT NOT NULL
) STRICT;

-- An address is its origin and a sealed rest: path and query, if it has any.
ALTER TABLE webhooks ADD COLUMN path_id INTEGER;
ALTER TABLE event_webhooks ADD COLUMN path_id INTEGER;
UPDATE webhooks SET path_id = 2 + abs(random() / 2) WHERE url != origin;
UPDATE event_webhooks SET path_id = 2 + abs(random() / 2) WHERE url != origin;
INSERT INTO unsealed
SELECT path_id, substr(url, length(origin) + 1) FROM webhooks WHERE path_id IS NOT NULL UNION ALL
SELECT path_id, substr(url, length(origin) + 1) FROM event_webhooks WHERE path_id IS NOT NULL;

DROP TRIGGER webhooks_drop_secrets;
CREATE TRIGGER webhooks_drop_secrets AFTER DELETE ON webhooks BEGIN
  DELETE FROM secrets WHERE id IN (old.secret_id, old.login_id, old.path_id);
END;
DROP TRIGGER event_webhooks_drop_secrets;
CREATE TRIGGER event_webhooks_drop_secrets AFTER DELETE ON event_webhooks BEGIN
  DELETE FROM secrets WHERE id IN (old.secret_id, old.old_secret_id, old.path_id);
END;

-- Replies may quote a path or a piece of it. Each row put into "quotes" blanks one.
CREATE TABLE quotes (counter_webhook INTEGER, event_webhook INTEGER, text TEXT);
CREATE TRIGGER blank_quotes AFTER INSERT ON quotes BEGIN
  UPDATE attempts SET reply = replace(reply, new.text, '…')
  WHERE webhook_id = new.counter_webhook AND instr(reply, new.text);
  UPDATE attempts SET reply = replace(reply, new.text, '…')
  WHERE delivery_id IN (SELECT id FROM deliveries WHERE webhook_id = new.event_webhook) AND instr(reply, new.text);
END;
WITH paths (counter_webhook, event_webhook, text) AS (
  SELECT id, NULL, substr(url, length(origin) + 2) FROM webhooks UNION ALL
  SELECT NULL, id, substr(url, length(origin) + 2) FROM event_webhooks
), pieces AS (
  SELECT * FROM paths UNION
  SELECT counter_webhook, event_webhook, value FROM paths, json_each('[' || replace(replace(replace(replace(
    json_quote(text), '/', '","'), '?', '","'), '&', '","'), '=', '","') || ']')
)
INSERT INTO quotes SELECT * FROM pieces WHERE length(text) >= 5 ORDER BY length(text) DESC;
DROP TABLE quotes;

-- A redirect named its whole target, and a test event the whole address.
UPDATE attempts SET cause = json_object('key', 'outbound.redirects', 'args', json_array(CAST(status AS TEXT)))
WHERE cause ->> 'key' = 'outbound.redirect';
UPDATE events SET body = json_replace(body, '$.data.endpoint.url', (
  SELECT origin FROM event_webhooks WHERE id = events.body ->> '$.data.endpoint.id'
)) WHERE type = 'webhook.test' AND json_valid(body);

ALTER TABLE webhooks DROP COLUMN url;
ALTER TABLE event_webhooks DROP COLUMN url;

-- A kind's own fields are JSON, as package field stores them.
ALTER TABLE webhooks ADD COLUMN settings TEXT NOT NULL DEFAULT '{}';
UPDATE webhooks SET settings = json_object('praefix', prefix) WHERE prefix != '';
UPDATE webhooks SET settings = json_object('zaehler', counter) WHERE counter != '';
ALTER TABLE webhooks DROP COLUMN prefix;
ALTER TABLE webhooks DROP COLUMN counter;

-- The person who chose where it delivers. It is no foreign key: ids are never used twice.
ALTER TABLE webhooks ADD COLUMN set_up_by INTEGER;
UPDATE webhooks SET set_up_by = user_id;

-- More of webhook.State.
ALTER TABLE webhooks ADD COLUMN refresh INTEGER NOT NULL DEFAULT 0;  -- nanoseconds
ALTER TABLE webhooks ADD COLUMN confirmed_id TEXT NOT NULL DEFAULT '';
ALTER TABLE webhooks ADD COLUMN confirmed_body TEXT NOT NULL DEFAULT '';
ALTER TABLE webhooks ADD COLUMN revive INTEGER NOT NULL DEFAULT 0;
ALTER TABLE webhooks ADD COLUMN revive_until INTEGER;
ALTER TABLE webhooks ADD COLUMN paused_until TEXT NOT NULL DEFAULT '';
ALTER TABLE webhooks ADD COLUMN stays_off INTEGER NOT NULL DEFAULT 0;
ALTER TABLE webhooks ADD COLUMN setup_until INTEGER;
ALTER TABLE webhooks ADD COLUMN trouble_since INTEGER;
ALTER TABLE webhooks ADD COLUMN lapse_since INTEGER;
ALTER TABLE webhooks ADD COLUMN lapse_cause TEXT;  -- it counts only with lapse_since
CREATE INDEX webhooks_paused ON webhooks (paused_until) WHERE paused_until != '';
UPDATE webhooks SET refresh = 60000000000 WHERE receiver IN ('homeassistant', 'openhab');
UPDATE webhooks SET trouble_since = coalesce(
  (SELECT min(at) FROM attempts WHERE webhook_id = webhooks.id AND kind != 'probe' AND id > coalesce(
    (SELECT max(id) FROM attempts WHERE webhook_id = webhooks.id AND kind != 'probe' AND cause IS NULL), 0)),
  unixepoch() * 1000000)
WHERE switch != 'aus' AND (switch != 'aktiv' OR failures > 0 OR NOT approved);

-- Where a locked webhook delivered that its owner has deleted or moved. "place" is a hash.
CREATE TABLE locked_places (
  user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  place   TEXT NOT NULL,
  PRIMARY KEY (user_id, place)
) STRICT, WITHOUT ROWID;
