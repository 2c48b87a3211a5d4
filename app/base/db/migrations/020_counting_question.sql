-- 1 once a member has said whether their numbers count in the group. Until then their overview asks.
ALTER TABLE memberships ADD COLUMN answered INTEGER NOT NULL DEFAULT 0;
UPDATE memberships SET answered = counts;
