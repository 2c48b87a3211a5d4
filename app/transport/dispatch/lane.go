package dispatch

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
)

// ErrBusy is how a claim passed to [Lane.Do] asks to wait for the next result.
var ErrBusy = errors.New("an attempt is in flight")

var errStopped = fault.New(fault.Unavailable, "error.stopping")

// Lane is a queue's handle on the dispatcher.
type Lane struct {
	dispatcher *Dispatcher
	queue      Queue
	log        *slog.Logger
	// wake holds one token, so a wake-up during a round is never lost: it
	// causes another round.
	wake   chan struct{}
	worker atomic.Pointer[worker]
}

// Wake has the lane look for work. Queues pass it to [db.Tx.AfterCommit].
func (l *Lane) Wake() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// Do runs one attempt that is not due, such as a probe, and returns once its
// result is recorded. It obeys pauses and stops like any other.
func (l *Lane) Do(ctx context.Context, claim func(*db.Tx) (Attempt, error)) error {
	if err := l.dispatcher.pause(l.dispatcher.db); err != nil { // after a restore, the lanes start only when it ends
		return err
	}
	w := l.worker.Load()
	if w == nil {
		return errStopped
	}
	request := &request{claim: claim, done: make(chan error, 1)}
	select {
	case w.requests <- request:
	case <-w.ended:
		return errStopped
	}
	select {
	case err := <-request.done:
		return err
	case <-w.ended:
		return errStopped
	case <-ctx.Done():
		return ctx.Err()
	}
}

// request is a call of Do that waits for its claim.
type request struct {
	claim func(*db.Tx) (Attempt, error)
	done  chan error
}
