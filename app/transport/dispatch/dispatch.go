// Package dispatch sleeps until something is due, runs the attempts side by
// side, and records their results in batches.
//
// The database is the queue. A [Queue] says what is due and what an attempt's
// result means; this package knows neither. Each queue has a [Lane] of its own,
// so that one's backlog never delays another. A lane works in rounds: one
// transaction records the results that have come in and claims what is due.
package dispatch

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"zaehlwerk/app/base/db"
)

// Queue is durable work with due times.
type Queue interface {
	// Recover runs before the first Claim after a start or a restore. It puts
	// back what was in flight, and pulls in due times that lie further ahead
	// than their own delay because the clock went back meanwhile.
	Recover(tx *db.Tx) error
	// Shift moves all due times along with a jump of the clock.
	Shift(tx *db.Tx, by time.Duration) error
	// Claim marks up to room pieces of due work as in flight. It also returns
	// when it wants to be asked again, or the zero time for "when woken".
	Claim(tx *db.Tx, room int) (attempts []Attempt, next time.Time, err error)
}

// Attempt does a claimed piece of work. It starts once the claim is on disk,
// runs outside any transaction, and must end soon after ctx does.
type Attempt func(ctx context.Context) Record

// Record stores an attempt's result, whole or not at all. It runs again if its
// work is rolled back, and never if the dispatcher stops first; Recover then
// finds the claim.
type Record func(tx *db.Tx) error

// Ladder lists the delays after each failed attempt.
type Ladder []time.Duration

// After returns the delay after that many failures in a row, and false once
// the ladder is used up.
func (l Ladder) After(failures int) (time.Duration, bool) {
	if failures > len(l) {
		return 0, false
	}
	return l[failures-1], true
}

// Dispatcher runs the lanes.
type Dispatcher struct {
	db    *db.DB
	log   *slog.Logger
	pause func(db.Querier) error
	lanes []*Lane

	timers    []*timer
	timerLane *Lane
}

// New makes a dispatcher. Nothing is claimed while pause returns a fault of
// kind Unavailable; [Dispatcher.Wake] says that it may have ended.
func New(database *db.DB, log *slog.Logger, pause func(db.Querier) error) *Dispatcher {
	d := &Dispatcher{db: database, log: log, pause: pause}
	d.timerLane = d.Add("timers", timerQueue{d})
	return d
}

// Add gives a queue its lane. All queues are added before the first Start.
func (d *Dispatcher) Add(name string, queue Queue) *Lane {
	lane := &Lane{dispatcher: d, queue: queue, log: d.log.With("queue", name), wake: make(chan struct{}, 1)}
	d.lanes = append(d.lanes, lane)
	return lane
}

// Start recovers every queue and begins to work. The returned function stops
// that: it gives attempts in flight a little over 5 s, and waits for them.
// After it, Start may be called again.
func (d *Dispatcher) Start() (stop func()) {
	d.db.OnClockJump(d.shift) // only now: a command beside the server must not move the times as well
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, lane := range d.lanes {
		worker := lane.begin()
		next := worker.round() // at once, so that no request sees the state before recovery
		running.Go(func() { worker.run(ctx, next) })
	}
	return func() {
		cancel()
		running.Wait()
	}
}

// Wake has every lane look for work.
func (d *Dispatcher) Wake() {
	for _, lane := range d.lanes {
		lane.Wake()
	}
}

// Stalled returns since when a lane or a timer has been failing, or the zero time.
func (d *Dispatcher) Stalled() time.Time {
	for _, lane := range d.lanes {
		if w := lane.worker.Load(); w != nil {
			if since := w.failingSince.Load(); since != nil {
				return *since
			}
		}
	}
	for _, t := range d.timers {
		if since := t.failingSince.Load(); since != nil {
			return *since
		}
	}
	return time.Time{}
}

func (d *Dispatcher) shift(tx *db.Tx, by time.Duration) error {
	for _, lane := range d.lanes {
		if err := lane.queue.Shift(tx, by); err != nil {
			return err
		}
	}
	d.Wake() // their rounds queue up behind this transaction
	d.log.Info("the clock jumped", "by", by.Round(time.Second))
	return nil
}
