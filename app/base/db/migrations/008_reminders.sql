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
