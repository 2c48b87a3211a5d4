package dispatch_test

import (
	"context"
	"log/slog"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/transport/dispatch"
)

// jobs is the smallest queue that a database can hold. A job's state is waiting,
// claimed, or what its attempt has recorded.
type jobs struct {
	t          *testing.T
	db         *db.DB
	dispatcher *dispatch.Dispatcher
	lane       *dispatch.Lane
	log        strings.Builder
	paused     atomic.Bool
	clockAhead atomic.Int64
	stop       func()
	// attempt does a job. By default it succeeds at once.
	attempt func(ctx context.Context, name string) dispatch.Record
}

func withJobs(t *testing.T, test func(*testing.T, *jobs)) {
	synctest.Test(t, func(t *testing.T) {
		q := &jobs{t: t}
		q.attempt = func(_ context.Context, name string) dispatch.Record { return mark(name, "done") }
		clock := func() time.Time { return time.Now().Add(time.Duration(q.clockAhead.Load())) }
		database, err := db.Open(filepath.Join(t.TempDir(), "jobs.db"), clock)
		q.must(err)
		defer func() { q.must(database.Close()) }()
		q.db = database
		q.must(q.db.Write(func(tx *db.Tx) error {
			return tx.Exec(`CREATE TABLE jobs (name TEXT, due INTEGER, state TEXT)`)
		}))
		q.dispatcher = dispatch.New(q.db, slog.New(slog.NewTextHandler(&q.log, nil)), q.pause)
		q.lane = q.dispatcher.Add("jobs", q)
		q.stop = q.dispatcher.Start()
		defer func() { q.stop() }()
		test(t, q)
	})
}

func (q *jobs) must(err error) {
	q.t.Helper()
	if err != nil {
		q.t.Fatal(err)
	}
}

var errPaused = fault.New(fault.Unavailable, "error.maintenance")

func (q *jobs) pause(db.Querier) error {
	if q.paused.Load() {
		return errPaused
	}
	return nil
}

func (q *jobs) Recover(tx *db.Tx) error {
	return tx.Exec(`UPDATE jobs SET state = 'waiting' WHERE state = 'claimed'`)
}

func (q *jobs) Shift(tx *db.Tx, by time.Duration) error {
	return tx.Exec(`UPDATE jobs SET due = due + ?`, by.Microseconds())
}

func (q *jobs) Claim(tx *db.Tx, room int) (attempts []dispatch.Attempt, next time.Time, err error) {
	names, err := db.All(tx, db.Column[string],
		`SELECT name FROM jobs WHERE state = 'waiting' AND due <= ? ORDER BY rowid LIMIT ?`, tx.Now, room)
	if err != nil {
		return nil, next, err
	}
	for _, name := range names {
		if err := mark(name, "claimed")(tx); err != nil {
			return nil, next, err
		}
		attempts = append(attempts, func(ctx context.Context) dispatch.Record { return q.attempt(ctx, name) })
	}
	next, err = db.Value[time.Time](tx, `SELECT min(due) FROM jobs WHERE state = 'waiting' AND due > ?`, tx.Now)
	return attempts, next, err
}

func mark(name, state string) dispatch.Record {
	return func(tx *db.Tx) error { return tx.Exec(`UPDATE jobs SET state = ? WHERE name = ?`, state, name) }
}

func (q *jobs) add(in time.Duration, names ...string) {
	q.must(q.db.Write(func(tx *db.Tx) error {
		tx.AfterCommit(q.lane.Wake)
		for _, name := range names {
			if err := tx.Exec(`INSERT INTO jobs VALUES (?, ?, 'waiting')`, name, tx.Now.Add(in)); err != nil {
				return err
			}
		}
		return nil
	}))
}

// want lets time pass, and then expects the states of the jobs with these names, in their order.
func (q *jobs) want(after time.Duration, pattern, states string) {
	q.t.Helper()
	time.Sleep(after)
	synctest.Wait()
	got, err := db.Value[string](q.db, `SELECT group_concat(state, ' ') FROM jobs WHERE name GLOB ?`, pattern)
	q.must(err)
	if got != states {
		q.t.Fatalf("the jobs are %q, want %q", got, states)
	}
}
