package dispatch_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/transport/dispatch"
)

func TestWorkStartsWhenItIsDue(t *testing.T) {
	withJobs(t, func(_ *testing.T, q *jobs) {
		q.add(0, "now")
		q.add(90*time.Minute, "later")
		q.want(0, "*", "done waiting")
		q.want(90*time.Minute-time.Millisecond, "*", "done waiting")
		q.want(time.Millisecond, "*", "done done")
	})
}

func TestAJumpOfTheClockKeepsEachDelay(t *testing.T) {
	for _, jump := range []time.Duration{-48 * time.Hour, 48 * time.Hour} {
		withJobs(t, func(_ *testing.T, q *jobs) {
			q.add(time.Hour, "job")
			q.want(time.Second, "*", "waiting")
			q.clockAhead.Store(int64(jump))
			q.want(time.Hour-2*time.Second, "*", "waiting")
			q.want(time.Second, "*", "done")
		})
	}
}

func TestADefectCostsOnlyItsOwnResult(t *testing.T) {
	halfThen := func(end func() error) dispatch.Record {
		return func(tx *db.Tx) error {
			if err := mark("faulty", "half")(tx); err != nil {
				return err
			}
			return end()
		}
	}
	for name, faulty := range map[string]func() dispatch.Record{
		"record fails":   func() dispatch.Record { return halfThen(func() error { return errors.New("a defect") }) },
		"record panics":  func() dispatch.Record { return halfThen(func() error { panic("a defect") }) },
		"attempt panics": func() dispatch.Record { panic("a defect") },
	} {
		t.Run(name, func(t *testing.T) {
			withJobs(t, func(t *testing.T, q *jobs) {
				q.attempt = func(_ context.Context, name string) dispatch.Record {
					if name == "faulty" {
						return faulty()
					}
					return mark(name, "done")
				}
				q.add(0, "before", "faulty", "after")
				q.want(0, "*", "done claimed done")
				if n := strings.Count(q.log.String(), "a defect"); n != 1 {
					t.Errorf("the defect was logged %d times:\n%s", n, &q.log)
				}
			})
		})
	}
}

func hang(ctx context.Context, name string) dispatch.Record {
	if strings.HasPrefix(name, "hanging") {
		<-ctx.Done()
		return mark(name, "failed")
	}
	return mark(name, "done")
}

func TestHangingAttemptsDoNotStarveOthers(t *testing.T) {
	withJobs(t, func(_ *testing.T, q *jobs) {
		q.attempt = hang
		var names []string
		for i := range 500 {
			names = append(names, fmt.Sprint("hanging", i))
		}
		q.add(0, append(names, "healthy")...)
		q.want(0, "healthy", "waiting")
		q.want(500*time.Millisecond, "healthy", "done")
	})
}

func TestAnAttemptThatAStopCutsOffIsRepeated(t *testing.T) {
	withJobs(t, func(t *testing.T, q *jobs) {
		q.attempt = hang
		q.add(0, "hanging")
		q.want(0, "*", "claimed")
		begun := time.Now()
		q.stop()
		if waited := time.Since(begun); waited < 5*time.Second || waited > 6*time.Second {
			t.Errorf("the stop waited %s", waited)
		}
		q.want(0, "*", "claimed")
		q.attempt = func(_ context.Context, name string) dispatch.Record { return mark(name, "done") }
		q.stop = q.dispatcher.Start()
		q.want(0, "*", "done")
	})
}

func TestAPauseHoldsBackWorkAndProbes(t *testing.T) {
	withJobs(t, func(t *testing.T, q *jobs) {
		q.paused.Store(true)
		q.add(0, "job")
		q.want(time.Hour, "*", "waiting")
		err := q.lane.Do(t.Context(), func(*db.Tx) (dispatch.Attempt, error) { panic("claimed in a pause") })
		if !errors.Is(err, errPaused) {
			t.Errorf("the probe ended with %v", err)
		}
		q.paused.Store(false)
		q.dispatcher.Wake()
		q.want(0, "*", "done")
	})
}

func TestAProbeWaitsForTheAttemptInFlight(t *testing.T) {
	withJobs(t, func(t *testing.T, q *jobs) {
		q.attempt = func(_ context.Context, name string) dispatch.Record {
			time.Sleep(3 * time.Second)
			return mark(name, "done")
		}
		q.add(0, "job")
		q.want(0, "*", "claimed")
		q.must(q.lane.Do(t.Context(), func(tx *db.Tx) (dispatch.Attempt, error) {
			state, err := db.Value[string](tx, `SELECT state FROM jobs`)
			if state == "claimed" {
				return nil, dispatch.ErrBusy
			}
			return func(context.Context) dispatch.Record { return mark("job", state+" and probed") }, err
		}))
		q.want(0, "*", "done and probed")
	})
}

func TestResultsKeepWhileTheDatabaseRefusesWrites(t *testing.T) {
	withJobs(t, func(t *testing.T, q *jobs) {
		attempts := 0
		q.attempt = func(_ context.Context, name string) dispatch.Record {
			attempts++
			time.Sleep(time.Second)
			return mark(name, "done")
		}
		q.add(0, "job")
		q.want(0, "*", "claimed")
		q.must(q.db.Freeze(errors.New("refused"), func() error {
			q.want(time.Minute, "*", "claimed")
			if q.dispatcher.Stalled().IsZero() {
				t.Error("the standstill does not show")
			}
			return nil
		}))
		q.want(2*time.Second, "*", "done")
		if since := q.dispatcher.Stalled(); attempts != 1 || !since.IsZero() {
			t.Errorf("%d attempts, and stalled since %v", attempts, since)
		}
	})
}
