-- The API keys that were revoked, so that no restore brings them back.
-- Earlier versions left only a line in the audit log. Such a row has that
-- line's "owner: name" and time in place of the hash.
CREATE TABLE revoked_keys (
  token_hash BLOB UNIQUE,
  label      TEXT,
  revoked_at INTEGER
) STRICT;

INSERT INTO revoked_keys (label, revoked_at)
SELECT subject, at FROM audit_log WHERE action = 'schluessel.widerrufen';

-- A key that goes with its account, or with that of its maker, is not revoked: it returns with it.
CREATE TRIGGER api_keys_note_revoked AFTER DELETE ON api_keys
WHEN EXISTS (SELECT 1 FROM users WHERE id = old.user_id)
  AND EXISTS (SELECT 1 FROM users WHERE id = coalesce(old.made_by, old.user_id)) BEGIN
  INSERT OR IGNORE INTO revoked_keys (token_hash) VALUES (old.token_hash);
END;
