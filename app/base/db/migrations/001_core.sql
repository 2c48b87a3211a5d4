-- Times are Unix microseconds. Days are text, 2027-01-31. A "cause" is an
-- i18n.Message as JSON. Ids that appear in addresses are never used twice.

CREATE TABLE state (
  name  TEXT PRIMARY KEY,
  value TEXT
) STRICT, WITHOUT ROWID;

-- Every age-encrypted value. An id always stands for the same plaintext.
-- "sealed" is NULL once the key that sealed it is given up as lost.
-- Triggers on the tables that point here delete what is no longer used.
CREATE TABLE secrets (
  id     INTEGER PRIMARY KEY,
  sealed BLOB
) STRICT;

CREATE TABLE users (
  id            INTEGER PRIMARY KEY AUTOINCREMENT,
  name          TEXT NOT NULL,
  folded_name   TEXT NOT NULL UNIQUE,
  email         TEXT NOT NULL,
  admin         INTEGER NOT NULL,
  password_hash TEXT NOT NULL,  -- empty until the invitation is taken up
  zone          TEXT NOT NULL,  -- empty for the instance's
  language      TEXT NOT NULL,  -- empty for the browser's
  seen_language TEXT NOT NULL,  -- the browser's at the last sign-in, for mails
  created_at    INTEGER NOT NULL
) STRICT;

CREATE TABLE sessions (
  token_hash BLOB PRIMARY KEY,
  user_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX sessions_by_user ON sessions (user_id);

-- One-time links that set a password: invitations and resets.
CREATE TABLE password_links (
  token_hash BLOB PRIMARY KEY,
  user_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX password_links_by_user ON password_links (user_id);

CREATE TABLE api_keys (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  user_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  name       TEXT NOT NULL,
  level      TEXT NOT NULL,
  token_hash BLOB NOT NULL UNIQUE,
  created_at INTEGER NOT NULL,
  used_at    INTEGER
) STRICT;
CREATE INDEX api_keys_by_user ON api_keys (user_id);

CREATE TABLE audit_log (
  id      INTEGER PRIMARY KEY,
  at      INTEGER NOT NULL,
  actor   TEXT NOT NULL,
  action  TEXT NOT NULL,
  subject TEXT NOT NULL
) STRICT;
CREATE INDEX audit_log_by_time ON audit_log (at);

-- A user without a row has four zeros at stand 0.
CREATE TABLE counters (
  user_id    INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
  new_mail   INTEGER NOT NULL,
  to_do      INTEGER NOT NULL,
  upcoming   INTEGER NOT NULL,
  overdue    INTEGER NOT NULL,
  stand      INTEGER NOT NULL,
  changed_at INTEGER NOT NULL
) STRICT;

-- What each source adds to its user's counters.
CREATE TABLE shares (
  user_id  INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  source   TEXT NOT NULL,
  new_mail INTEGER NOT NULL,
  to_do    INTEGER NOT NULL,
  upcoming INTEGER NOT NULL,
  overdue  INTEGER NOT NULL,
  PRIMARY KEY (user_id, source)
) STRICT, WITHOUT ROWID;

-- The last numbers of each day on which they changed.
CREATE TABLE counter_days (
  user_id  INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  day      TEXT NOT NULL,
  new_mail INTEGER NOT NULL,
  to_do    INTEGER NOT NULL,
  upcoming INTEGER NOT NULL,
  overdue  INTEGER NOT NULL,
  PRIMARY KEY (user_id, day)
) STRICT, WITHOUT ROWID;

CREATE TABLE entries (
  seq     INTEGER PRIMARY KEY AUTOINCREMENT,
  user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  id      TEXT NOT NULL,
  kind    TEXT NOT NULL,
  title   TEXT NOT NULL,
  due     TEXT NOT NULL,  -- empty for none
  done    INTEGER NOT NULL,
  UNIQUE (user_id, id)
) STRICT;
CREATE INDEX entries_by_user ON entries (user_id);
CREATE INDEX entries_by_urgency ON entries (user_id, done, due = '', due, seq);

-- Running totals, so that a write need not count the list. "day" is the day
-- that the list's share was counted for; it lasts from day_start to day_end.
CREATE TABLE entry_lists (
  user_id   INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
  size      INTEGER NOT NULL,
  day       TEXT NOT NULL,
  day_start INTEGER NOT NULL,
  day_end   INTEGER NOT NULL
) STRICT;

CREATE TABLE sources (
  id            INTEGER PRIMARY KEY AUTOINCREMENT,
  user_id       INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  kind          TEXT NOT NULL,
  name          TEXT NOT NULL,
  place         TEXT NOT NULL,  -- the origin or folder that needs approval
  settings      TEXT NOT NULL,
  token_id      INTEGER,
  poke_token    TEXT UNIQUE,
  revision      INTEGER NOT NULL,
  memo          TEXT NOT NULL,  -- what the last good read leaves for the next
  read_at       INTEGER,
  cause         TEXT,
  failing_since INTEGER,
  owner_told    INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX sources_by_user ON sources (user_id);
CREATE TRIGGER sources_drop_secrets AFTER DELETE ON sources BEGIN
  DELETE FROM secrets WHERE id = old.token_id;
END;

CREATE TABLE approvals (
  list     TEXT NOT NULL,
  place    TEXT NOT NULL,
  kinds    TEXT NOT NULL,
  position INTEGER NOT NULL,
  PRIMARY KEY (list, place)
) STRICT, WITHOUT ROWID;

CREATE TABLE webhooks (
  id        INTEGER PRIMARY KEY AUTOINCREMENT,
  user_id   INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  name      TEXT NOT NULL,
  url       TEXT NOT NULL,
  origin    TEXT NOT NULL,
  receiver  TEXT NOT NULL,
  prefix    TEXT NOT NULL,
  counter   TEXT NOT NULL,
  secret_id INTEGER NOT NULL,
  login_id  INTEGER,
  -- The rest is webhook.State.
  switch        TEXT NOT NULL,
  approved      INTEGER NOT NULL,
  flight        INTEGER NOT NULL DEFAULT 0,
  due_at        INTEGER,
  last_start    INTEGER,
  failures      INTEGER NOT NULL DEFAULT 0,
  message_id    TEXT NOT NULL DEFAULT '',
  message_body  TEXT NOT NULL DEFAULT '',
  message_stand INTEGER NOT NULL DEFAULT 0,
  resend        INTEGER NOT NULL DEFAULT 0,
  knowledge     INTEGER NOT NULL DEFAULT 0,
  new_mail      INTEGER NOT NULL DEFAULT 0,
  to_do         INTEGER NOT NULL DEFAULT 0,
  upcoming      INTEGER NOT NULL DEFAULT 0,
  overdue       INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX webhooks_by_user ON webhooks (user_id);
CREATE INDEX webhooks_by_due ON webhooks (due_at) WHERE due_at IS NOT NULL AND flight = 0;
CREATE TRIGGER webhooks_drop_secrets AFTER DELETE ON webhooks BEGIN
  DELETE FROM secrets WHERE id IN (old.secret_id, old.login_id);
END;

-- The history of all webhooks.
CREATE TABLE attempts (
  id         INTEGER PRIMARY KEY,
  webhook_id INTEGER REFERENCES webhooks ON DELETE CASCADE,
  message_id TEXT NOT NULL,
  kind       TEXT NOT NULL,
  number     INTEGER NOT NULL,
  at         INTEGER NOT NULL,
  duration   INTEGER NOT NULL,  -- nanoseconds
  status     INTEGER NOT NULL,  -- 0 without an answer
  cause      TEXT,              -- NULL for a success
  body       TEXT NOT NULL,
  reply      TEXT NOT NULL
) STRICT;
CREATE INDEX attempts_by_webhook ON attempts (webhook_id) WHERE webhook_id IS NOT NULL;

-- A mail's text is sealed, since it may hold a link that sets a password.
CREATE TABLE outbox (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  user_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  address    TEXT NOT NULL,
  subject    TEXT NOT NULL,
  text_id    INTEGER NOT NULL,
  message_id TEXT NOT NULL,
  failures   INTEGER NOT NULL DEFAULT 0,
  due_at     INTEGER  -- NULL while it is being sent
) STRICT;
CREATE TRIGGER outbox_drop_secrets AFTER DELETE ON outbox BEGIN
  DELETE FROM secrets WHERE id = old.text_id;
END;
