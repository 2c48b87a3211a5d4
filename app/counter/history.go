package counter

import (
	"context"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// historyDays is how many days the history has, today included.
const historyDays = 30

// Day holds the numbers that a day ended on.
type Day struct {
	Day calendar.Day
	Numbers
}

func (s *Service) addToHistory(tx *db.Tx, user db.ID, n Numbers) error {
	zone, err := s.accounts.ZoneOf(tx, user)
	if err != nil {
		return err
	}
	return tx.Exec(`INSERT OR REPLACE INTO counter_days (user_id, day, new_mail, to_do, upcoming, overdue)
		VALUES (?, ?, ?, ?, ?, ?)`,
		user, string(calendar.DayOf(tx.Now, zone)), n.NewMail, n.ToDo, n.Upcoming, n.Overdue)
}

// History returns a user's last days, oldest first. Today has the current numbers.
func (s *Service) History(user account.User) ([]Day, error) {
	changes, err := db.All(s.db, func(d *Day) []any { return append(d.Fields(), &d.Day) },
		`SELECT new_mail, to_do, upcoming, overdue, day FROM counter_days WHERE user_id = ? ORDER BY day`, user.ID)
	if err != nil {
		return nil, err
	}
	today := calendar.DayOf(s.db.Now(), s.accounts.Zone(user))
	days := make([]Day, historyDays)
	var numbers Numbers
	for i := range days {
		day := today.Add(i + 1 - historyDays)
		for len(changes) > 0 && changes[0].Day <= day {
			numbers, changes = changes[0].Numbers, changes[1:]
		}
		days[i] = Day{day, numbers}
	}
	current, err := s.Of(user.ID)
	days[historyDays-1].Numbers = current.Numbers
	return days, err
}

// Prune drops old days, but for the last one before the history's start,
// whose numbers hold until the next change.
func (s *Service) Prune(ctx context.Context, now time.Time) error {
	start := calendar.DayOf(now, time.UTC).Add(-historyDays - 1)
	return s.db.Prune(ctx, `DELETE FROM counter_days WHERE (user_id, day) IN (
		SELECT user_id, day FROM counter_days AS old
		WHERE EXISTS (SELECT 1 FROM counter_days WHERE user_id = old.user_id AND day > old.day AND day <= ?)
		LIMIT ?)`, string(start))
}
