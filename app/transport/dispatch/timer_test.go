package dispatch_test

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/transport/dispatch"
)

func TestATimerThatFailsHoldsUpNoOther(t *testing.T) {
	for _, step := range []string{"recover", "run"} {
		t.Run(step, func(t *testing.T) {
			withJobs(t, func(t *testing.T, q *jobs) {
				q.add(24*time.Hour, "before", "faulty", "after")
				q.stop()
				var mended atomic.Bool
				failIn := func(failing string) error {
					if failing == step && !mended.Load() {
						return errors.New("a defect")
					}
					return nil
				}
				q.dispatcher.AddTimer(marking("before"))
				q.dispatcher.AddTimer(dispatch.Timer{
					Name:    "faulty",
					Recover: func(*db.Tx) error { return failIn("recover") },
					Run: func(tx *db.Tx) (time.Time, error) {
						return time.Time{}, errors.Join(mark("faulty", "done")(tx), failIn("run"))
					},
				})
				q.dispatcher.AddTimer(marking("after"))
				q.stop = q.dispatcher.Start()

				q.want(10*time.Minute, "*", "done waiting done")
				if n := strings.Count(q.log.String(), "a defect"); n != 1 || q.dispatcher.Stalled().IsZero() {
					t.Errorf("logged %d times, and stalled since %v", n, q.dispatcher.Stalled())
				}
				mended.Store(true)
				q.want(time.Minute, "*", "done done done")
				if since := q.dispatcher.Stalled(); !since.IsZero() {
					t.Errorf("still stalled since %v", since)
				}
			})
		})
	}
}

func TestATimerThatCannotFollowTheClockBlocksNoWrite(t *testing.T) {
	withJobs(t, func(_ *testing.T, q *jobs) {
		q.stop()
		faulty := marking("nothing")
		faulty.Shift = func(*db.Tx, time.Duration) error { return errors.New("a defect") }
		q.dispatcher.AddTimer(faulty)
		q.stop = q.dispatcher.Start()
		q.clockAhead.Store(int64(time.Hour))
		q.add(0, "job")
		q.want(0, "*", "done")
	})
}

// marking is a timer that marks the job of its name as done.
func marking(name string) dispatch.Timer {
	return dispatch.Timer{Name: name, Run: func(tx *db.Tx) (time.Time, error) {
		return time.Time{}, mark(name, "done")(tx)
	}}
}
