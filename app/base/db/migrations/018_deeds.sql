-- What people did to items. A row goes with the account whose item it was.
CREATE TABLE deeds (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  user_id  INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  source   TEXT NOT NULL,
  address  TEXT NOT NULL,     -- the source's at that time, since another server has other items under the same ids
  item     INTEGER NOT NULL,
  step     TEXT NOT NULL,     -- of a repeating entry
  action   TEXT NOT NULL,
  at       INTEGER,           -- NULL for a tick from before such times were kept
  who      TEXT NOT NULL,     -- a name, which outlasts the person's account
  title    TEXT NOT NULL,     -- an entry's; never a document's
  due      TEXT NOT NULL,
  previous TEXT NOT NULL,
  reversal TEXT NOT NULL,     -- JSON with which the list or the source can undo it
  undone   INTEGER NOT NULL DEFAULT 0,
  -- For a deed on the pages: who saw it, and the row as it was. Their list shows that row for a while.
  seen_by  INTEGER REFERENCES users ON DELETE SET NULL,
  seen_as  TEXT
) STRICT;
CREATE INDEX deeds_by_user ON deeds (user_id, id);
CREATE INDEX deeds_by_item ON deeds (item, source, id);
CREATE INDEX deeds_by_viewer ON deeds (seen_by, at) WHERE seen_by IS NOT NULL;

ALTER TABLE entries ADD COLUMN doer TEXT NOT NULL DEFAULT '';  -- the name of whoever ticked it off
UPDATE entries SET doer = (SELECT name FROM users WHERE users.id = done_by) WHERE done_by IS NOT NULL;
INSERT INTO deeds (user_id, source, address, item, step, action, at, who, title, due, previous, reversal)
  SELECT user_id, 'entries', '', seq, step, 'erledigt', done_at, doer, title, due, '', '{"after":{"done":true}}'
  FROM entries WHERE done ORDER BY done_at, seq;
DROP INDEX entries_done;
ALTER TABLE entries DROP COLUMN done_at;
ALTER TABLE entries DROP COLUMN done_by;
ALTER TABLE entries RENAME COLUMN doer TO done_by;
