package dispatch

import (
	"fmt"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
)

// Timer is work that the clock makes due and that needs no request, such as
// moving deadlines on at midnight. All timers share one lane.
type Timer struct {
	// Name is for the log.
	Name string
	// Run does what is due. It returns when it wants to run again, or the zero
	// time for "when woken". It may be called at any other time too.
	Run func(tx *db.Tx) (next time.Time, err error)
	// Recover and Shift are as in [Queue]. A timer that goes by the wall clock alone needs neither.
	Recover func(tx *db.Tx) error
	Shift   func(tx *db.Tx, by time.Duration) error
}

// AddTimer adds a timer before the first Start. The returned function has it run soon.
func (d *Dispatcher) AddTimer(timer Timer) (wake func()) {
	d.timers = append(d.timers, timer)
	return d.timerLane.Wake
}

// timerQueue is the timers as a queue that never has an attempt.
type timerQueue struct{ *Dispatcher }

func (q timerQueue) Recover(tx *db.Tx) error {
	for _, timer := range q.timers {
		if timer.Recover == nil {
			continue
		}
		if err := timer.Recover(tx); err != nil {
			return fmt.Errorf("%s: %w", timer.Name, err)
		}
	}
	return nil
}

func (q timerQueue) Shift(tx *db.Tx, by time.Duration) error {
	for _, timer := range q.timers {
		if timer.Shift == nil {
			continue
		}
		if err := timer.Shift(tx, by); err != nil {
			return fmt.Errorf("%s: %w", timer.Name, err)
		}
	}
	return nil
}

func (q timerQueue) Claim(tx *db.Tx, _ int) (_ []Attempt, next time.Time, err error) {
	for _, timer := range q.timers {
		again, err := timer.Run(tx)
		if err != nil {
			return nil, next, fmt.Errorf("%s: %w", timer.Name, err)
		}
		next = calendar.Sooner(next, again)
	}
	return nil, next, nil
}
