package counter

import (
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/transport/dispatch"
)

// Recount counts an account anew, as is needed when it has another time zone or other parts.
func (s *Service) Recount(tx *db.Tx, user account.User) error { return s.recount(tx, user.ID) }

func (s *Service) recount(tx *db.Tx, id db.ID) error {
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
	return s.publish(tx, change)
}

// countAll completes a change with the sum of a whole view, and with the deadlines
// that have moved on. It also brings the counted day and the shares' totals up to date.
func (s *Service) countAll(tx *db.Tx, v view, change *Change) error {
	plain, err := v.plainCounts(tx)
	if err != nil {
		return err
	}
	if err := plain.noteCertainty(tx, v.account); err != nil {
		return err
	}
	change.After = plain.sum()
	totals := map[Origin]Numbers{}
	var m moves
	err = v.eachThing(tx, 0, func(t thing) {
		counts := t.counts(v.today)
		change.After = change.After.Plus(1, counts)
		if v.outdated {
			if arrival, isNews := t.overnight(v.counted.day, v.today); isNews {
				change.Arrivals = append(change.Arrivals, arrival)
			}
		}
		for _, seen := range t {
			totals[seen.Origin] = totals[seen.Origin].Plus(1, seen.Counts(v.today))
			m.note(seen.Item, v.today)
		}
	})
	if err != nil {
		return err
	}
	for _, share := range v.shares {
		total := share.plain.Plus(1, totals[share.Origin])
		if share.Owner != v.account || total == share.total {
			continue
		}
		share.total = total
		if err := share.save(tx); err != nil {
			return err
		}
	}
	until := m.nextIn(v.zone)
	if v.outdated || !until.Equal(v.counted.until) || m.dated && v.counted.day == "" {
		return s.saveDay(tx, v.day, until)
	}
	return nil
}

// midnight is the queue of accounts whose deadlines move. Its work is all done
// in the claim, so it has no attempts.
type midnight struct{ *Service }

// Recover counts again, since the instance's time zone may have been changed.
func (m midnight) Recover(tx *db.Tx) error {
	m.files.Clear()
	return m.recountWhere(tx, `true`)
}

// Shift has nothing to move: midnight goes by the wall clock.
func (midnight) Shift(*db.Tx, time.Duration) error { return nil }

func (m midnight) Claim(tx *db.Tx, _ int) ([]dispatch.Attempt, time.Time, error) {
	if err := m.recountWhere(tx, `?1 < holds_from OR ?1 >= holds_until`, tx.Now); err != nil {
		return nil, time.Time{}, err
	}
	next, err := db.Value[time.Time](tx, `SELECT min(holds_until) FROM counted_days WHERE holds_until > ?`, tx.Now)
	return nil, next, err
}

// recountWhere does nothing while the clock is unset.
func (m midnight) recountWhere(tx *db.Tx, condition string, args ...any) error {
	if !calendar.Plausible(tx.Now) {
		return nil
	}
	accounts, err := db.All(tx, db.Column[db.ID], `SELECT user_id FROM counted_days WHERE `+condition, args...)
	if err != nil {
		return err
	}
	for _, id := range accounts {
		if err := m.recount(tx, id); err != nil {
			return err
		}
	}
	return nil
}
