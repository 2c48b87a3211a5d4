-- A group is an account that nobody signs in to.
ALTER TABLE users ADD COLUMN is_group INTEGER NOT NULL DEFAULT 0;

CREATE TABLE memberships (
  group_id  INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  member_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  counts    INTEGER NOT NULL DEFAULT 0,  -- the member's part is in the group's numbers
  PRIMARY KEY (group_id, member_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX memberships_by_member ON memberships (member_id);

-- The member who made a group's key. NULL for a person's key, and for one from the command line.
ALTER TABLE api_keys ADD COLUMN made_by INTEGER REFERENCES users ON DELETE CASCADE;

-- Folders that one account alone may count.
CREATE TABLE private_folders (
  id      INTEGER PRIMARY KEY AUTOINCREMENT,
  user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  place   TEXT NOT NULL,
  UNIQUE (user_id, place)
) STRICT;

-- What members have asked the admins to approve. An answered request stays until its asker has seen it.
CREATE TABLE approval_requests (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  list       TEXT NOT NULL,
  user_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  asked_by   INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  place      TEXT NOT NULL,
  kinds      TEXT NOT NULL,
  state      TEXT NOT NULL,  -- waiting, granted or declined
  changed_at INTEGER NOT NULL
) STRICT;

-- 1 once an account has had a time zone. From then on an empty one is a choice.
ALTER TABLE users ADD COLUMN zone_settled INTEGER NOT NULL DEFAULT 0;
UPDATE users SET zone_settled = zone != '';

-- Why the last mail to a person failed. The next one that is taken ends it.
CREATE TABLE mail_failures (
  user_id   INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
  address   TEXT NOT NULL,
  cause     TEXT NOT NULL,
  since     INTEGER NOT NULL
) STRICT;
