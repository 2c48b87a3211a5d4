package counter

import (
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
)

// day is an account's place in the calendar.
type day struct {
	account db.ID
	zone    *time.Location
	// today is the day to count for. While the clock is unset, it is the last one known.
	today calendar.Day
	// counted is what the stored numbers were counted for, and outdated whether they have ceased to hold.
	counted  countedDay
	outdated bool
}

// countedDay says for how long an account's numbers hold. It ends only when a
// deadline moves, so most midnights write nothing. An account without deadlines has none.
type countedDay struct {
	day         calendar.Day
	from, until time.Time
}

func (c *countedDay) fields() []any { return []any{&c.day, db.Time(&c.from), db.Time(&c.until)} }

func (c countedDay) holdsAt(now time.Time) bool {
	return !now.Before(c.from) && (c.until.IsZero() || now.Before(c.until))
}

// Today returns the day that an account's items are counted for at now.
func (s *Service) Today(q db.Querier, account db.ID, now time.Time) (calendar.Day, error) {
	d, err := s.dayOf(q, account, now)
	return d.today, err
}

func (s *Service) dayOf(q db.Querier, account db.ID, now time.Time) (d day, err error) {
	d.account = account
	d.zone, err = s.accounts.ZoneOf(q, account)
	if err != nil {
		return d, err
	}
	d.counted, _, err = db.Find(q, (*countedDay).fields,
		`SELECT day, holds_from, holds_until FROM counted_days WHERE user_id = ?`, account)
	if !calendar.Plausible(now) && d.counted.day != "" {
		d.today = d.counted.day
	} else {
		d.today, d.outdated = calendar.DayOf(now, d.zone), !d.counted.holdsAt(now)
	}
	return d, err
}

// moves finds the next day on which any of some items counts otherwise.
type moves struct {
	dated bool
	next  calendar.Day
}

func (m *moves) note(item Item, today calendar.Day) {
	m.dated = m.dated || item.Due != "" || item.Rest != ""
	next := item.nextMove(today)
	if next != "" && (m.next == "" || next < m.next) {
		m.next = next
	}
}

func (m moves) nextIn(zone *time.Location) time.Time {
	if m.next == "" {
		return time.Time{}
	}
	return m.next.Start(zone)
}

// noteDates ends an account's counted day early enough for items that were just written.
func (s *Service) noteDates(tx *db.Tx, d day, written []Item) error {
	var m moves
	for _, item := range written {
		m.note(item, d.today)
	}
	if !m.dated {
		return nil
	}
	until := m.nextIn(d.zone)
	stored := d.counted.until
	if until.IsZero() || (!stored.IsZero() && stored.Before(until)) {
		until = stored
	}
	if d.counted.day == d.today && d.counted.until.Equal(until) {
		return nil
	}
	return s.saveDay(tx, d, until)
}

func (s *Service) saveDay(tx *db.Tx, d day, until time.Time) error {
	tx.AfterCommit(s.midnight.Wake)
	return tx.Exec(`INSERT OR REPLACE INTO counted_days (user_id, day, holds_from, holds_until) VALUES (?, ?, ?, ?)`,
		d.account, string(d.today), d.today.Start(d.zone), until)
}
