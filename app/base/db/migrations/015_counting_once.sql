-- One server may be read under several addresses. The place names the server, and stamps tell servers apart.
ALTER TABLE shares ADD COLUMN address TEXT NOT NULL DEFAULT '';
UPDATE shares SET address = place;
ALTER TABLE items ADD COLUMN stamp INTEGER NOT NULL DEFAULT 0;  -- when the server got it; 0 if unknown

-- Which endings a folder counts, and how many files it has of each.
ALTER TABLE shares ADD COLUMN files TEXT NOT NULL DEFAULT '';

-- The ids that count in each number, for a source that has more open items than it lists.
ALTER TABLE shares ADD COLUMN listed TEXT NOT NULL DEFAULT '';

-- Accounts whose numbers are a guess, since sources that list only a part of their documents overlap.
CREATE TABLE uncertain_counts (
  user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
  since   INTEGER NOT NULL
) STRICT;
