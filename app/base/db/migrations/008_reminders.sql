-- When an alert last told its owner, and whether it has crossed again too soon after.
ALTER TABLE alerts ADD COLUMN told_at INTEGER;
ALTER TABLE alerts ADD COLUMN held INTEGER NOT NULL DEFAULT 0;

-- "log" is a reminder.SummaryLog as JSON. It outlives the wish, so that
-- switching the mail off and on does not repeat the day's summary.
CREATE TABLE daily_mails (
  user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
  time    TEXT NOT NULL,  -- 07:30, or empty for none
  log     TEXT NOT NULL
) STRICT;

-- What a phone is still to be told: reminder.Marks as JSON.
ALTER TABLE webhooks ADD COLUMN marks TEXT NOT NULL DEFAULT '{}';
CREATE INDEX webhooks_that_are_phones ON webhooks (user_id) WHERE receiver = 'ntfy';
-- A rise that a phone has not heard of yet becomes its news.
UPDATE webhooks AS w SET marks = json_object('fresh', json_object('plain', json_object(
    'neuePost', max(c.new_mail - w.new_mail, 0), 'zuErledigen', max(c.to_do - w.to_do, 0),
    'anstehend', max(c.upcoming - w.upcoming, 0), 'ueberfaellig', max(c.overdue - w.overdue, 0))))
  FROM counters AS c WHERE c.user_id = w.user_id AND w.receiver = 'ntfy' AND w.knowledge != 0;
