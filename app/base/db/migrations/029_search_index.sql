-- A search reads the words of a whole list. Here they lie together, and in the table among other lists' entries.
CREATE INDEX entries_by_words ON entries (user_id, words);
