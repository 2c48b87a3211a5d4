-- With all columns in the index, a list is searched without a look into the table for each item.
DROP INDEX items_by_position;
CREATE INDEX items_by_position ON items (user_id, source, due, iif(mail, -id, id), mail, to_do, lead, repeats, dated_at);
