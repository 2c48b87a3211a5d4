-- When an alert last told its owner, and whether it has crossed again too soon after.
ALTER TABLE alerts ADD COLUMN told_at INTEGER;
ALTER TABLE alerts ADD COLUMN held INTEGER NOT NULL DEFAULT 0;
