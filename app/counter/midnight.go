package counter

import (
	"fmt"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// day says which day it is for an account.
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
	until := calendar.Sooner(m.nextIn(d.zone), d.counted.until)
	if d.counted.day == d.today && d.counted.until.Equal(until) {
		return nil
	}
	return s.saveDay(tx, d, until)
}

func (s *Service) saveDay(tx *db.Tx, d day, until time.Time) error {
	tx.AfterCommit(s.wakeMidnight)
	return tx.Exec(`INSERT OR REPLACE INTO counted_days (user_id, day, holds_from, holds_until) VALUES (?, ?, ?, ?)`,
		d.account, string(d.today), d.today.Start(d.zone), until)
}

// Recount counts an account anew, as is needed when it has another time zone or other groups or members.
func (s *Service) Recount(tx *db.Tx, user account.User) error { return s.recount(tx, user.ID) }

func (s *Service) recount(tx *db.Tx, accounts ...db.ID) error {
	for _, id := range accounts {
		v, err := s.viewOf(tx, id, tx.Now)
		if err != nil {
			return err
		}
		before, err := Read(tx, id)
		if err != nil {
			return err
		}
		change := Change{UserID: id, Before: before.Numbers}
		if err := s.countAll(tx, v, &change); err != nil {
			return err
		}
		if err := s.publish(tx, change); err != nil {
			return err
		}
	}
	return nil
}

// countAll completes a change with the sum of a whole view, and with the deadlines
// that have moved on. It also brings the counted day and the sources' totals up to date.
func (s *Service) countAll(tx *db.Tx, v view, change *Change) error {
	plain, err := v.plainCounts(tx)
	if err != nil {
		return err
	}
	if err := plain.noteCertainty(tx, v.account); err != nil {
		return err
	}
	viewer, err := account.Get(tx, v.account)
	if err != nil {
		return err
	}
	change.After = plain.sum()
	totals := map[SourceRef]Numbers{}
	var m moves
	err = v.eachItem(tx, 0, func(c copies) {
		counts := c.counts(v.today)
		change.After = change.After.Plus(counts)
		if v.outdated {
			if arrival, isNews := c.overnight(viewer, v.counted.day, v.today); isNews {
				change.Arrivals = append(change.Arrivals, arrival)
			}
		}
		for _, held := range c {
			totals[held.SourceRef] = totals[held.SourceRef].Plus(held.Counts(v.today))
			m.note(held.Item, v.today)
		}
	})
	if err != nil {
		return err
	}
	for _, source := range v.sources {
		total := source.plain.Plus(totals[source.SourceRef])
		if source.Owner != v.account || total == source.total {
			continue
		}
		source.total = total
		if err := source.save(tx); err != nil {
			return err
		}
	}
	until := m.nextIn(v.zone)
	// Midnight tells of all that has moved since the stored day. That must be today, or it would
	// tell someone who has just joined a group what the group's deadlines did before.
	if v.outdated || !until.Equal(v.counted.until) || m.dated && v.counted.day != v.today {
		return s.saveDay(tx, v.day, until)
	}
	return nil
}

// recountIfNeeded counts all accounts again if the instance has another time zone than at the last start, or if a
// migration has run. Otherwise the stored numbers hold, and the first write need not wait for a recount.
func (s *Service) recountIfNeeded(tx *db.Tx) error {
	const state = "counted_for"
	zone := s.accounts.Zone(account.User{})
	// The name of the system's zone is always "Local", so its clocks in winter and summer stand in for it.
	winter, summer := time.Date(2026, 1, 1, 0, 0, 0, 0, zone), time.Date(2026, 7, 1, 0, 0, 0, 0, zone)
	present := fmt.Sprint(db.LatestVersion(), zone, winter.Unix(), summer.Unix())
	stored, err := db.State[string](tx, state)
	if err != nil || stored == present || !calendar.Plausible(tx.Now) {
		return err
	}
	if err := s.recountWhere(tx, `true`); err != nil {
		return err
	}
	return db.SetState(tx, state, present)
}

// moveDeadlines counts the accounts anew whose day has ended, and returns when the next one does.
func (s *Service) moveDeadlines(tx *db.Tx) (time.Time, error) {
	if err := s.recountIfNeeded(tx); err != nil { // the clock may have been unset at the start
		return time.Time{}, err
	}
	if err := s.recountWhere(tx, `?1 < holds_from OR ?1 >= holds_until`, tx.Now); err != nil {
		return time.Time{}, err
	}
	return db.Value[time.Time](tx, `SELECT min(holds_until) FROM counted_days WHERE holds_until > ?`, tx.Now)
}

// recountWhere does nothing while the clock is unset.
func (s *Service) recountWhere(tx *db.Tx, condition string, args ...any) error {
	if !calendar.Plausible(tx.Now) {
		return nil
	}
	accounts, err := db.All(tx, db.Column[db.ID], `SELECT user_id FROM counted_days WHERE `+condition, args...)
	if err != nil {
		return err
	}
	return s.recount(tx, accounts...)
}
