-- The memo of a Paperless source was the id of its token's account, or empty.
-- One that counted new mail without tags of its own has seen an inbox tag.
UPDATE sources SET memo = json_object(
  'owner', CAST(memo AS INTEGER),
  'sawInbox', json(iif(
    settings ->> '$.postTags[0]' IS NULL AND EXISTS (
      SELECT 1 FROM shares
      WHERE shares.user_id = sources.user_id AND shares.source = CAST(sources.id AS TEXT) AND new_mail > 0),
    'true', 'false')))
WHERE kind = 'paperless';
