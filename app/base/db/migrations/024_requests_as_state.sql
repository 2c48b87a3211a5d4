-- A request for approval is a state of the webhook or source that waits: see approval.State.
-- "approval_at" is when it was asked for or answered, for as long as the asker is shown that.
ALTER TABLE webhooks ADD COLUMN approval TEXT NOT NULL DEFAULT 'approved';
ALTER TABLE webhooks ADD COLUMN asked_by INTEGER REFERENCES users ON DELETE SET NULL;
ALTER TABLE webhooks ADD COLUMN approval_at INTEGER;
CREATE INDEX webhooks_with_request ON webhooks (approval_at) WHERE approval_at IS NOT NULL;

ALTER TABLE sources ADD COLUMN approval TEXT NOT NULL DEFAULT 'approved';
ALTER TABLE sources ADD COLUMN approval_at INTEGER;
CREATE INDEX sources_with_request ON sources (approval_at) WHERE approval_at IS NOT NULL;

-- A request stays only if something still waits for it, and its asker still acts for that account.
DELETE FROM approval_requests WHERE state = 'granted' OR asked_by != user_id AND NOT EXISTS (
  SELECT 1 FROM memberships WHERE group_id = user_id AND member_id = asked_by);

UPDATE webhooks SET approval = iif(last_start IS NULL, 'unasked', 'revoked') WHERE NOT approved;
UPDATE webhooks SET approval = r.state, asked_by = r.asked_by, approval_at = r.changed_at
FROM approval_requests r
WHERE NOT approved AND switch != 'gesperrt' AND r.id = (
  SELECT id FROM approval_requests WHERE list = 'targets' AND user_id = webhooks.user_id AND place = origin
    AND (receiver IN ('standard', 'homeassistant') OR instr(kinds, json_quote(receiver)))
  ORDER BY state = 'waiting' DESC, id DESC LIMIT 1);
UPDATE webhooks SET trouble_since = NULL WHERE approval NOT IN ('approved', 'revoked') AND switch != 'gesperrt';
ALTER TABLE webhooks DROP COLUMN approved;

-- A request for a server had no source behind it, and did not say of what kind. It becomes
-- a Paperless source without a token, so that the admins are still asked.
INSERT INTO sources (user_id, kind, name, place, settings, poke_token, revision, memo)
SELECT user_id, 'paperless', 'Paperless', place, json_object('url', place), hex(randomblob(16)), 0, ''
FROM approval_requests r WHERE list = 'sources' AND state = 'waiting' AND place NOT LIKE '/%'
  AND NOT EXISTS (SELECT 1 FROM sources WHERE user_id = r.user_id AND place = r.place)
GROUP BY user_id, place;

-- A line covers its place, and a folder all below it.
UPDATE sources SET approval = iif(read_at IS NULL, 'unasked', 'revoked') WHERE kind != 'zahlen' AND NOT EXISTS (
  SELECT 1 FROM (
    SELECT place AS line, NULL AS owner FROM approvals WHERE list = 'sources'
    UNION ALL SELECT place, user_id FROM private_folders)
  WHERE coalesce(owner, sources.user_id) = sources.user_id AND instr(sources.place || '/', rtrim(line, '/') || '/') = 1);
UPDATE sources SET approval = r.state, asked_by = r.asked_by, approval_at = r.changed_at
FROM approval_requests r
WHERE approval != 'approved' AND r.id = (
  SELECT id FROM approval_requests WHERE list = 'sources' AND user_id = sources.user_id
    AND instr(sources.place || '/', rtrim(place, '/') || '/') = 1
  ORDER BY state = 'waiting' DESC, id DESC LIMIT 1);
UPDATE sources SET cause = NULL, failing_since = NULL WHERE approval != 'approved' AND read_at IS NULL;
DROP TABLE approval_requests;

-- An admin's lock holds for an origin, for the webhook's account and for the person who set it up.
-- It outlives a webhook that someone else deletes. An empty origin stands for all.
CREATE TABLE locks (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  webhook_id INTEGER UNIQUE REFERENCES webhooks ON DELETE SET NULL,
  user_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
  person_id  INTEGER,  -- no foreign key: ids are never used twice
  origin     TEXT NOT NULL
) STRICT;
INSERT INTO locks (webhook_id, user_id, person_id, origin)
SELECT id, user_id, set_up_by, origin FROM webhooks WHERE switch = 'gesperrt';
-- Of a deleted webhook only a hash was kept, which does not give its origin back.
INSERT INTO locks (user_id, person_id, origin) SELECT DISTINCT user_id, user_id, '' FROM locked_places;
DROP TABLE locked_places;
