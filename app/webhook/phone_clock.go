package webhook

import (
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
)

// lookAtPhones makes phones due when their quiet hours end or their summary's time
// has come. It works that out anew from the wall clock, and stores no time.
func (s *Service) lookAtPhones(tx *db.Tx) (next time.Time, err error) {
	phones, err := loadPhones(tx, `true`)
	if err != nil {
		return next, err
	}
	for _, p := range phones {
		again, err := s.lookAt(tx, p)
		if err != nil {
			return next, err
		}
		next = calendar.Sooner(next, again)
	}
	return next, nil
}

// lookAt returns when to look at the phone again, or the zero time for "when woken".
func (s *Service) lookAt(tx *db.Tx, p phone) (again time.Time, err error) {
	switch {
	case !p.Live():
		p.marks = p.marks.Dropped()
		return again, p.saveMarks(tx)
	case p.Flight != Idle:
		return tx.Now.Add(time.Second), nil
	case !p.Due.IsZero(): // that message will say all that is due
		return again, nil
	}
	now, err := s.Reminders.Local(tx, p.owner, tx.Now)
	if err != nil {
		return again, err
	}
	next := p.next(now)
	if !next.Equal(now) {
		return next, nil
	}
	if left := s.Reminders.UntilReady(); left > 0 {
		return tx.Now.Add(left), nil
	}
	return again, s.makeDue(tx, p, true)
}

// completePhone adds what a phone is waiting for.
func (s *Service) completePhone(l *Listing) error {
	p, found, err := findPhone(s.DB, l.ID)
	if err != nil || !found {
		return err
	}
	now, err := s.Reminders.Local(s.DB, p.owner, s.DB.Now())
	l.SummaryIsOver = p.marks.Summaries.IsOver(now)
	waits := p.marks.Held || p.Knowledge == Unknown || !p.marks.Fresh.IsZero() && p.Due.IsZero()
	if next := p.next(now); p.Live() && waits && next.After(now) {
		l.HeldUntil = next
	}
	return err
}

// SummaryTimes returns when an account's phones want their daily summary.
func (s *Service) SummaryTimes(owner db.ID) (times []calendar.TimeOfDay, _ error) {
	phones, err := loadPhones(s.DB, `user_id = ?`, owner)
	for _, p := range phones {
		times = append(times, p.wishes.Summary)
	}
	return times, err
}
