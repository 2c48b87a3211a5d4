-- The instance is one organisation, named by a random UUID (as JSON text).
INSERT INTO state (name, value)
SELECT 'organization_id', json_quote(printf('%s-%s-4%s-a%s-%s',
  substr(digits, 1, 8), substr(digits, 9, 4), substr(digits, 13, 3), substr(digits, 16, 3), substr(digits, 19, 12)))
FROM (SELECT lower(hex(randomblob(15))) AS digits);

CREATE TABLE event_webhooks (
  id            INTEGER PRIMARY KEY AUTOINCREMENT,
  url           TEXT NOT NULL,
  origin        TEXT NOT NULL,
  switch        TEXT NOT NULL,
  secret_id     INTEGER NOT NULL,
  old_secret_id INTEGER,  -- signs alongside until rotation_end
  rotation_end  INTEGER,
  failures      INTEGER NOT NULL DEFAULT 0,  -- in a row
  failing_since INTEGER NOT NULL DEFAULT 0,  -- nanoseconds on the work clock
  last_delivery TEXT,  -- the UUID of the one whose attempt counted last
  types         TEXT NOT NULL,  -- JSON list
  surveys       TEXT NOT NULL   -- JSON list; empty for any event
) STRICT;
CREATE TRIGGER event_webhooks_drop_secrets AFTER DELETE ON event_webhooks BEGIN
  DELETE FROM secrets WHERE id IN (old.secret_id, old.old_secret_id);
END;

-- An event that no webhook wanted has no body. Its row only tells a repetition.
CREATE TABLE events (
  id         INTEGER PRIMARY KEY,
  uuid       TEXT NOT NULL UNIQUE,
  type       TEXT NOT NULL,
  kept_since INTEGER NOT NULL,  -- when it was published, until pruning finds later work on it
  body       TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_time ON events (kept_since);

-- One event on its way to one webhook.
CREATE TABLE deliveries (
  id         INTEGER PRIMARY KEY,
  uuid       TEXT NOT NULL UNIQUE,
  webhook_id INTEGER NOT NULL REFERENCES event_webhooks ON DELETE CASCADE,
  event_id   INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
  created_at INTEGER NOT NULL,
  state      TEXT NOT NULL,
  attempts   INTEGER NOT NULL DEFAULT 0,
  due_at     INTEGER,                     -- NULL in flight, and once it is over
  delay      INTEGER NOT NULL DEFAULT 0,  -- microseconds from the last attempt to due_at
  test       INTEGER NOT NULL,
  resent     INTEGER NOT NULL DEFAULT 0,
  missed     INTEGER AS (state = 'fehlgeschlagen' AND NOT test AND NOT resent)
) STRICT;
CREATE INDEX deliveries_by_state ON deliveries (webhook_id, state);
CREATE INDEX deliveries_by_event ON deliveries (event_id);
CREATE INDEX deliveries_by_due ON deliveries (webhook_id, due_at) WHERE state = 'ausstehend';
CREATE INDEX deliveries_missed ON deliveries (webhook_id) WHERE missed = 1;

-- A delivery's attempts leave "body" empty: it is the event's.
ALTER TABLE attempts ADD COLUMN delivery_id INTEGER REFERENCES deliveries ON DELETE CASCADE;
CREATE INDEX attempts_by_delivery ON attempts (delivery_id) WHERE delivery_id IS NOT NULL;

CREATE TABLE alerts (
  id        INTEGER PRIMARY KEY AUTOINCREMENT,
  user_id   INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  name      TEXT NOT NULL,
  counter   TEXT NOT NULL,
  threshold INTEGER NOT NULL,
  shared    INTEGER NOT NULL
) STRICT;
CREATE INDEX alerts_by_user ON alerts (user_id);
