-- What format 1 left behind gets the shapes that the program works with.

-- A revocation names its key by the hash. Format 1 noted only "owner: name".
-- Either name counts for a key that was made before "revoked_at".
DROP TRIGGER api_keys_note_revoked;
ALTER TABLE revoked_keys RENAME TO revoked_keys_before;
CREATE TABLE revoked_keys (
  name       BLOB PRIMARY KEY,
  revoked_at INTEGER NOT NULL DEFAULT 9223372036854775807  -- a hash holds for all time
) STRICT, WITHOUT ROWID;
INSERT INTO revoked_keys (name) SELECT token_hash FROM revoked_keys_before WHERE token_hash NOT NULL;
INSERT INTO revoked_keys
SELECT CAST(label AS BLOB), max(revoked_at) FROM revoked_keys_before WHERE token_hash IS NULL GROUP BY label;
DROP TABLE revoked_keys_before;

-- A key that goes with its account, or with that of its maker, is not revoked: it returns with it.
CREATE TRIGGER api_keys_note_revoked AFTER DELETE ON api_keys
WHEN EXISTS (SELECT 1 FROM users WHERE id = old.user_id)
  AND EXISTS (SELECT 1 FROM users WHERE id = coalesce(old.made_by, old.user_id)) BEGIN
  INSERT OR IGNORE INTO revoked_keys (name) VALUES (old.token_hash);
END;

-- Its MQTT webhooks, whose device is their id, have published without leaving a trace.
-- SQL cannot seal their login. Each start brings a trace's login up to date.
INSERT INTO mqtt_traces (origin, prefix, discovery, device, login_id)
SELECT origin, settings ->> 'praefix', coalesce(settings ->> 'discovery', 'homeassistant'), device, 0 FROM webhooks
WHERE receiver = 'mqtt' AND device = CAST(id AS TEXT) AND settings ->> 'praefix' NOT NULL
  AND device NOT IN (SELECT device FROM mqtt_traces);

-- Its daily backup did not note since when it had been failing.
UPDATE state SET value = json_set(value, '$.failing_since', value ->> 'last_try')
WHERE name = 'daily_backup' AND value ->> 'cause' NOT NULL AND value ->> 'failing_since' IS NULL
  AND value ->> 'last_try' NOT NULL;
