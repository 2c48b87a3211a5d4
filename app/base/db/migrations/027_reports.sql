-- A row is what a source last reported. Nothing in it is shared.
ALTER TABLE shares RENAME TO reports;
ALTER TABLE reports RENAME COLUMN place TO server;
