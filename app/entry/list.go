package entry

import (
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
)

const (
	maxEntries = 50_000
	shareName  = "entries"
)

// list is the running state of a user's entries.
type list struct {
	user db.ID
	size int
	// day is what the share was counted for. It lasts from start to end.
	day        calendar.Day
	start, end time.Time
}

const listColumns = `user_id, size, day, day_start, day_end`

func (l *list) fields() []any {
	return []any{&l.user, &l.size, &l.day, db.Time(&l.start), db.Time(&l.end)}
}

// outdated reports whether the list's day is over. An unset clock ends no day.
func (l *list) outdated(now time.Time) bool {
	return calendar.Plausible(now) && (now.Before(l.start) || !now.Before(l.end))
}

// Share returns what a user's list adds to their numbers, and how many entries it has.
func (s *Service) Share(user db.ID) (share counter.Numbers, size int, err error) {
	if size, _, err = db.Find(s.db, db.Column[int], `SELECT size FROM entry_lists WHERE user_id = ?`, user); err != nil {
		return share, 0, err
	}
	share, err = counter.ShareOf(s.db, user, shareName)
	return share, size, err
}

// openList returns a user's list and its share, both for today.
func (s *Service) openList(tx *db.Tx, user db.ID) (list, counter.Numbers, error) {
	l, found, err := db.Find(tx, (*list).fields, `SELECT `+listColumns+` FROM entry_lists WHERE user_id = ?`, user)
	if err != nil {
		return l, counter.Numbers{}, err
	}
	if l.user = user; !found || l.outdated(tx.Now) {
		tx.AfterCommit(s.midnight.Wake)
		return s.count(tx, l)
	}
	share, err := counter.ShareOf(tx, user, shareName)
	return l, share, err
}

// count moves the list to today and counts all its open entries.
func (s *Service) count(tx *db.Tx, l list) (_ list, share counter.Numbers, err error) {
	zone, err := s.accounts.ZoneOf(tx, l.user)
	if err != nil {
		return l, share, err
	}
	l.day = calendar.DayOf(tx.Now, zone)
	l.start, l.end = l.day.Start(zone), l.day.Add(1).Start(zone)
	type group struct {
		Entry
		size int64
	}
	err = db.Each(tx, func(g *group) []any { return []any{&g.Kind, &g.Due, &g.size} }, func(g group) error {
		share = share.Plus(g.size, g.Counts(l.day))
		return nil
	}, `SELECT kind, due, count(*) FROM entries WHERE user_id = ? AND done = 0 GROUP BY due, kind`, l.user)
	return l, share, err
}

func (s *Service) saveList(tx *db.Tx, l list, share counter.Numbers) error {
	if err := tx.Exec(`INSERT OR REPLACE INTO entry_lists (`+listColumns+`) VALUES (?, ?, ?, ?, ?)`,
		l.user, l.size, string(l.day), l.start, l.end); err != nil {
		return err
	}
	return s.counters.Set(tx, counter.Share{UserID: l.user, Source: shareName, Numbers: share})
}

// recount counts the lists that meet a condition again, unless the clock is unset.
func (s *Service) recount(tx *db.Tx, condition string, args ...any) error {
	if !calendar.Plausible(tx.Now) {
		return nil
	}
	lists, err := db.All(tx, (*list).fields, `SELECT `+listColumns+` FROM entry_lists WHERE `+condition, args...)
	if err != nil {
		return err
	}
	for _, l := range lists {
		l, share, err := s.count(tx, l)
		if err != nil {
			return err
		}
		if err := s.saveList(tx, l, share); err != nil {
			return err
		}
	}
	return nil
}

// ZoneChanged counts a user's list for the day of their new time zone.
func (s *Service) ZoneChanged(tx *db.Tx, user account.User) error {
	tx.AfterCommit(s.midnight.Wake)
	return s.recount(tx, `user_id = ?`, user.ID)
}
