-- The rests that a deed found, as JSON by source. Its undo brings them back.
ALTER TABLE deeds ADD COLUMN rests TEXT;
