package mqtt

import (
	"context"
	"time"
)

// signal holds one token, so raising it never blocks and is never lost.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// sleep reports false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// pause is the time until the next try at a broker that has been away that
// long. One that only restarts is soon found again.
func pause(away, longest time.Duration) time.Duration { return min(max(away/4, time.Second), longest) }
