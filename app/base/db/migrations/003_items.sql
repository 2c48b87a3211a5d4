-- A share's four numbers are what its source gives on its owner's day: its
-- items, and the plain counts for what it does not list.
ALTER TABLE shares ADD COLUMN plain_new_mail INTEGER NOT NULL DEFAULT 0;
ALTER TABLE shares ADD COLUMN plain_to_do    INTEGER NOT NULL DEFAULT 0;
ALTER TABLE shares ADD COLUMN plain_upcoming INTEGER NOT NULL DEFAULT 0;
ALTER TABLE shares ADD COLUMN plain_overdue  INTEGER NOT NULL DEFAULT 0;
ALTER TABLE shares ADD COLUMN place    TEXT NOT NULL DEFAULT '';  -- where its items' ids hold
ALTER TABLE shares ADD COLUMN folder   TEXT NOT NULL DEFAULT '';  -- "neuePost:0:/srv/scan/"
ALTER TABLE shares ADD COLUMN restored INTEGER NOT NULL DEFAULT 0;  -- not read since a restore
UPDATE shares SET plain_new_mail = new_mail, plain_to_do = to_do, plain_upcoming = upcoming, plain_overdue = overdue
  WHERE source != 'entries';

-- What is open, as far as counting needs to know. It holds no title.
CREATE TABLE items (
  user_id  INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  source   TEXT NOT NULL,
  id       INTEGER NOT NULL,
  mail     INTEGER NOT NULL,
  to_do    INTEGER NOT NULL,
  due      TEXT NOT NULL,  -- empty for none
  lead     INTEGER NOT NULL,
  repeats  INTEGER NOT NULL,
  dated_at INTEGER,        -- when it got that date and lead time
  PRIMARY KEY (user_id, source, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX items_by_position ON items (user_id, source, due, iif(mail, -id, id));
INSERT INTO items (user_id, source, id, mail, to_do, due, lead, repeats)
  SELECT user_id, 'entries', seq, kind = 'post', kind = 'aufgabe', due, 7, 0 FROM entries WHERE done = 0;
INSERT OR IGNORE INTO shares (user_id, source, new_mail, to_do, upcoming, overdue)
  SELECT DISTINCT user_id, source, 0, 0, 0, 0 FROM items;

-- The day that an account's numbers were counted for. They hold from
-- holds_from until holds_until, when a deadline next moves; NULL for never.
CREATE TABLE counted_days (
  user_id     INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
  day         TEXT NOT NULL,
  holds_from  INTEGER NOT NULL,
  holds_until INTEGER
) STRICT;
INSERT INTO counted_days SELECT user_id, day, day_start, day_end FROM entry_lists;
ALTER TABLE entry_lists DROP COLUMN day;
ALTER TABLE entry_lists DROP COLUMN day_start;
ALTER TABLE entry_lists DROP COLUMN day_end;

ALTER TABLE entries ADD COLUMN lead INTEGER NOT NULL DEFAULT 7;
-- A repeating entry comes back every so many units after its first date. Its
-- "step" is the date that it has reached; "due" differs once that is postponed.
ALTER TABLE entries ADD COLUMN every INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN unit  TEXT NOT NULL DEFAULT '';
ALTER TABLE entries ADD COLUMN first TEXT NOT NULL DEFAULT '';
ALTER TABLE entries ADD COLUMN step  TEXT NOT NULL DEFAULT '';
ALTER TABLE entries ADD COLUMN done_at INTEGER;
ALTER TABLE entries ADD COLUMN done_by INTEGER REFERENCES users ON DELETE SET NULL;
DROP INDEX entries_by_urgency;
CREATE INDEX entries_done ON entries (user_id, done_at) WHERE done;
