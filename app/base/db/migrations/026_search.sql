-- What a search compares with: an entry's title and note, and a deed's title, in the spelling of input.Searchable.
ALTER TABLE entries ADD COLUMN words TEXT NOT NULL DEFAULT '';
ALTER TABLE deeds ADD COLUMN words TEXT NOT NULL DEFAULT '';
UPDATE entries SET words = searchable(title || ' ' || note);
UPDATE deeds SET words = searchable(title);
