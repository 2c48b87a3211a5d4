-- Where a phone was set up: the pages' address, and the language of that browser.
ALTER TABLE webhooks ADD COLUMN site TEXT NOT NULL DEFAULT '';
ALTER TABLE webhooks ADD COLUMN speaks TEXT NOT NULL DEFAULT '';
-- A device ends with what made it: a browser, known by the hash of its cookie, or an API key.
ALTER TABLE webhooks ADD COLUMN browser TEXT NOT NULL DEFAULT '';
ALTER TABLE webhooks ADD COLUMN key_id INTEGER;

-- The devices that have ended or were deleted, so that no restore brings them back.
CREATE TABLE revoked_devices (device TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
CREATE TRIGGER webhooks_note_revoked AFTER DELETE ON webhooks WHEN old.browser != '' OR old.key_id IS NOT NULL BEGIN
  INSERT OR IGNORE INTO revoked_devices VALUES (old.device);
END;

-- Why a person's devices have ended, which the page of reminders says for a while.
CREATE TABLE device_endings (
  user_id  INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  ended_at INTEGER NOT NULL,
  sentence TEXT NOT NULL  -- an i18n.Message as JSON
) STRICT;
