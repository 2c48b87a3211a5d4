package dispatch

import (
	"fmt"
	"sync/atomic"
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
func (d *Dispatcher) AddTimer(t Timer) (wake func()) {
	d.timers = append(d.timers, &timer{Timer: t})
	return d.timerLane.Wake
}

// timer is a [Timer] with how it is doing.
type timer struct {
	Timer
	recovered    bool
	failingSince atomic.Pointer[time.Time] // nil while it works
}

// timerQueue is the timers as a queue that never has an attempt.
type timerQueue struct{ *Dispatcher }

func (q timerQueue) Recover(tx *db.Tx) error {
	return q.each(tx, func(t *timer) (err error) {
		t.recovered = false
		if t.Recover != nil {
			err = t.Recover(tx)
		}
		t.recovered = err == nil
		return err
	})
}

func (q timerQueue) Shift(tx *db.Tx, by time.Duration) error {
	return q.each(tx, func(t *timer) error {
		if t.Shift == nil {
			return nil
		}
		return t.Shift(tx, by)
	})
}

func (q timerQueue) Claim(tx *db.Tx, _ int) (_ []Attempt, next time.Time, err error) {
	err = q.each(tx, func(t *timer) error {
		if !t.recovered { // that has failed at the start
			if err := t.Recover(tx); err != nil {
				return err
			}
		}
		again, err := t.Run(tx)
		if err != nil {
			return err
		}
		next = calendar.Sooner(next, again)
		tx.AfterCommit(func() {
			t.recovered = true
			t.failingSince.Store(nil)
		})
		return nil
	})
	return nil, next, err
}

// each takes one step for every timer. A step that fails is rolled back alone,
// so that a defect in one timer holds up no other. The next round tries it again.
func (q timerQueue) each(tx *db.Tx, step func(*timer) error) error {
	for _, t := range q.timers {
		err := tx.Try(func(*db.Tx) error { return step(t) })
		if db.IsLost(err) {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
		if err != nil && t.failingSince.CompareAndSwap(nil, new(tx.Now)) {
			q.log.Error("a timer fails", "timer", t.Name, "error", err)
		}
	}
	return nil
}
