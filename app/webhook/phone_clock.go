package webhook

import (
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/transport/dispatch"
)

// phoneClock makes phones due when their quiet hours end or their summary's time
// has come. It works that out anew from the wall clock at each turn and stores
// no time, so there is nothing to recover or move.
type phoneClock struct{ *Service }

func (phoneClock) Recover(*db.Tx) error { return nil }

func (phoneClock) Shift(*db.Tx, time.Duration) error { return nil }

func (c phoneClock) Claim(tx *db.Tx, _ int) (_ []dispatch.Attempt, next time.Time, err error) {
	phones, err := loadPhones(tx, `true`)
	if err != nil {
		return nil, next, err
	}
	for _, p := range phones {
		again, err := c.lookAt(tx, p)
		if err != nil {
			return nil, next, err
		}
		next = calendar.Sooner(next, again)
	}
	return nil, next, nil
}

// lookAt returns when to look at the phone again, or the zero time for "when woken".
func (c phoneClock) lookAt(tx *db.Tx, p phone) (again time.Time, err error) {
	switch {
	case !p.Live():
		p.marks = p.marks.Dropped()
		return again, p.saveMarks(tx)
	case p.Flight != Idle:
		return tx.Now.Add(time.Second), nil
	case !p.Due.IsZero(): // that message will say all that is due
		return again, nil
	}
	now, err := c.Reminders.Local(tx, p.owner, tx.Now)
	if err != nil {
		return again, err
	}
	next := p.next(now)
	if !next.Equal(now) {
		return next, nil
	}
	return again, c.makeDue(tx, p, true)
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
