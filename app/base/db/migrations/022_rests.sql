-- The day until which an item counts in no number; empty for none. A day that has passed stays.
ALTER TABLE items ADD COLUMN rest TEXT NOT NULL DEFAULT '';
DROP INDEX items_by_position;
CREATE INDEX items_by_position
  ON items (user_id, source, due, iif(mail, -id, id), mail, to_do, lead, repeats, rest, stamp, dated_at);
