package source

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestReadsThatBlockLikeADeadShareAreGivenUpAndDoNotGather(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := limits{slots: new(slots), own: trialSlot(Source{})}
		back, begun := make(chan struct{}), make(chan struct{}, 100)
		read := func(wantErr error, wantTime time.Duration) {
			t.Helper()
			start := time.Now()
			_, err := bounded(t.Context(), l, func(context.Context) (struct{}, error) {
				begun <- struct{}{}
				return <-back, nil
			})
			if took := time.Since(start); !errors.Is(err, wantErr) || took != wantTime {
				t.Errorf("got %v after %v, want %v after %v", err, took, wantErr, wantTime)
			}
		}
		for range maxTrials {
			read(errStuck, readLimit+overrun)
		}
		for range 10 {
			read(errStuck, readLimit)
		}
		if len(begun) != maxTrials {
			t.Errorf("%d reads hang, want %d", len(begun), maxTrials)
		}
		close(back)
		synctest.Wait()
		read(nil, 0)
		if taken, _ := l.byKey.Load(l.own); len(taken) != 0 {
			t.Errorf("%d slots are still taken", len(taken))
		}
	})
}

func TestWaitingForOnesTurnDoesNotCountAgainstTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared, start := new(slots), time.Now()
		results := make(chan error)
		for _, name := range []string{"a", "b", "c"} {
			go func() {
				l := limits{slots: shared, server: slotKey{"place", 1}, own: slotKey{name, 1}}
				_, err := bounded(t.Context(), l, func(ctx context.Context) (struct{}, error) {
					time.Sleep(15 * time.Second)
					return struct{}{}, ctx.Err()
				})
				results <- err
			}()
		}
		if err := errors.Join(<-results, <-results, <-results); err != nil || time.Since(start) != 45*time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}

func TestAPanicIsTheErrorOfItsRead(t *testing.T) {
	l := limits{slots: new(slots), own: slotKey{"a", 1}}
	for range 2 {
		_, err := bounded(t.Context(), l, func(context.Context) (int, error) { panic("a defect") })
		if err == nil || !strings.Contains(err.Error(), "a defect") {
			t.Errorf("got %v", err)
		}
	}
}
