-- Which kinds are phones is the program's to say, so the index names none.
DROP INDEX webhooks_that_are_phones;
CREATE INDEX webhooks_by_receiver ON webhooks (receiver, user_id);
