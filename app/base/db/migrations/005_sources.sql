-- Who entered the token. In a group, nobody else may change what it selects.
ALTER TABLE sources ADD COLUMN token_by INTEGER REFERENCES users ON DELETE SET NULL;
UPDATE sources SET token_by = user_id WHERE token_id IS NOT NULL;

-- Who added a source that had to wait for approval. Its first read is no news to them.
ALTER TABLE sources ADD COLUMN asked_by INTEGER REFERENCES users ON DELETE SET NULL;

-- What another server says of its numbers: since when they are stale, and which accounts are in them.
ALTER TABLE sources ADD COLUMN reported_stale INTEGER;
ALTER TABLE sources ADD COLUMN reported_parts TEXT NOT NULL DEFAULT '[]';

-- Other servers know an account by a hash of its id and this.
INSERT INTO state (name, value) VALUES ('part_salt', json_quote(lower(hex(randomblob(16)))));

-- A folder's memo was the type of its file system. The next good read completes the pin.
UPDATE sources SET memo = json_object('type', memo) WHERE kind = 'ordner' AND memo != '';
