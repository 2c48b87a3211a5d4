-- A group's keys that have ended because the member who made them has left.
-- Each raises the group's "!" until a member replaces it or does without it.
CREATE TABLE ended_keys (
  id      INTEGER PRIMARY KEY AUTOINCREMENT,
  user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  name    TEXT NOT NULL,
  level   TEXT NOT NULL
) STRICT;
