package source

import (
	"context"
	"errors"
	"strconv"
	"time"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/memory"
	"zaehlwerk/app/transport/outbound"
)

const (
	readLimit = 20 * time.Second
	// overrun lets a read that honours its context give its own diagnosis.
	overrun = time.Second
	// maxTrials is how many saves and previews of one kind an account may have running.
	maxTrials = 3
)

var errStuck = fault.New(fault.Invalid, "source.stuck", strconv.Itoa(int(readLimit.Seconds())))

// slotKey names something of which only size may run at a time.
type slotKey struct {
	name string
	size int
}

func pollSlot(source Source) slotKey { return slotKey{"poll " + source.ID.String(), 1} }

func trialSlot(source Source) slotKey {
	return slotKey{"trial " + source.Kind + " " + source.UserID.String(), maxTrials}
}

// slots has a semaphore for each key. They stay, as there are only a few small ones for each source.
type slots struct {
	byKey memory.Map[slotKey, chan struct{}]
}

// take waits for room. The function that it returns gives that back.
func (s *slots) take(ctx context.Context, key slotKey) (release func(), _ error) {
	taken, _ := s.byKey.LoadOrStore(key, make(chan struct{}, key.size))
	select {
	case taken <- struct{}{}:
		return func() { <-taken }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// limits are what a piece of work has to wait for.
type limits struct {
	*slots
	// server, unless zero, lets only one request at a time go to a server. It is held until the
	// work ends or is given up. The wait for it does not count against the time limit.
	server slotKey
	// own is held until the work really ends, even after it was given up. Otherwise
	// each read of a dead network share would leave one more goroutine hanging.
	own slotKey
}

func (s *Service) limitsOf(source Source, own slotKey) limits {
	l := limits{slots: &s.slots, own: own}
	if s.kindNamed(source.Kind).OneAtATime {
		l.server = slotKey{"server " + source.Place, 1}
	}
	return l
}

// bounded runs work within the time limit, and turns a panic into an error. A
// dead network share blocks beyond any context, so the work runs aside.
func bounded[T any](ctx context.Context, l limits, work func(context.Context) (T, error)) (none T, _ error) {
	if l.server != (slotKey{}) {
		leave, err := l.take(ctx, l.server)
		if err != nil {
			return none, err
		}
		defer leave()
	}
	limited, cancel := outbound.Within(ctx, readLimit)
	defer cancel()
	giveUp := time.After(readLimit + overrun)
	release, err := l.take(limited, l.own)
	if err != nil {
		return none, asStuck(err)
	}
	var result T
	done := make(chan error, 1)
	go func() {
		err := fault.Catch(func() (err error) {
			result, err = work(limited)
			return err
		})
		release()
		done <- err
	}()
	select {
	case err := <-done:
		return result, asStuck(err)
	case <-giveUp:
		return none, errStuck
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func asStuck(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errStuck
	}
	return err
}
