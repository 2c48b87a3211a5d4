package db_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T) *db.DB {
	t.Helper()
	d, err := db.Open(filepath.Join(t.TempDir(), "a name with ?, # and %41.db"), time.Now)
	must(t, err)
	t.Cleanup(func() { must(t, d.Close()) })
	must(t, d.Write(func(tx *db.Tx) error { return tx.Exec(`CREATE TABLE notes (n INTEGER UNIQUE, text TEXT)`) }))
	return d
}

func value[T any](t *testing.T, q db.Querier, query string) T {
	t.Helper()
	v, err := db.Value[T](q, query)
	if err != nil {
		t.Error(err)
	}
	return v
}

func note(tx *db.Tx, n int) error { return tx.Exec(`INSERT INTO notes (n) VALUES (?)`, n) }

// together has the writes arrive while another one holds the writer, and returns their errors.
func together(d *db.DB, writes ...func(*db.Tx) error) []error {
	var running sync.WaitGroup
	release, errs := make(chan struct{}), make([]error, len(writes))
	running.Go(func() { _ = d.Write(func(*db.Tx) error { <-release; return nil }) })
	for i, write := range writes {
		synctest.Wait()
		running.Go(func() { errs[i] = d.Write(write) })
	}
	synctest.Wait()
	close(release)
	running.Wait()
	return errs
}

func TestEveryConnectionIsSetForDurability(t *testing.T) {
	d := open(t)
	const settings = `SELECT concat_ws(' ', journal_mode, synchronous, foreign_keys, query_only)
		FROM pragma_journal_mode, pragma_synchronous, pragma_foreign_keys, pragma_query_only`
	must(t, d.Write(func(tx *db.Tx) error {
		Equal(t, "the writer", value[string](t, tx, settings), "wal 2 1 0")
		return nil
	}))
	// An open result keeps its connection, so each level of this reads from another.
	var nest func(depth int) error
	nest = func(depth int) error {
		return db.Each(d, db.Column[string], func(got string) error {
			Equal(t, "a reader", got, "wal 2 1 1")
			if depth < 3 {
				return nest(depth + 1)
			}
			return nil
		}, settings)
	}
	must(t, nest(1))
	info, err := os.Stat(d.Path())
	must(t, err)
	Equal(t, "the file's rights", info.Mode().Perm(), 0o600)
}

func TestWritesThatArriveTogetherShareOneCommit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := open(t)
		var writes []func(*db.Tx) error
		for n := range 50 {
			writes = append(writes, func(tx *db.Tx) error {
				Equal(t, "rows that the write sees", value[int](t, tx, `SELECT count(*) FROM notes`), n)
				Equal(t, "rows committed so far", value[int](t, d, `SELECT count(*) FROM notes`), 0)
				tx.AfterCommit(func() {
					Equal(t, "rows after the commit", value[int](t, d, `SELECT count(*) FROM notes`), 50)
				})
				return note(tx, n)
			})
		}
		must(t, errors.Join(together(d, writes...)...))
	})
}

func TestOneWritesFailureSparesTheOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := open(t)
		var announced []int
		write := func(n int, then func(*db.Tx) error) func(*db.Tx) error {
			return func(tx *db.Tx) error {
				tx.AfterCommit(func() { announced = append(announced, n) })
				return errors.Join(note(tx, n), then(tx))
			}
		}
		fine := func(*db.Tx) error { return nil }
		errs := together(d, write(1, fine),
			write(2, func(*db.Tx) error { return fault.ErrNotFound }),
			write(3, func(tx *db.Tx) error { return note(tx, 1) }),
			write(4, func(*db.Tx) error { panic("a defect") }),
			write(5, fine))
		for i, err := range errs {
			Equal(t, "failed", err != nil, 0 < i && i < 4)
		}
		Equal(t, "rows", value[string](t, d, `SELECT group_concat(n) FROM notes`), "1,5")
		Equal(t, "announced", [2]int(announced), [2]int{1, 5})
	})
}

func TestAFullDiskFailsTheWholeCommitAndHeals(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := open(t)
		must(t, d.Migrate())
		limit := func(pages string) {
			must(t, d.Write(func(tx *db.Tx) error {
				_, err := db.Value[int](tx, `PRAGMA max_page_count = `+pages)
				return err
			}))
		}
		limit("1") // which SQLite raises to the present size
		for _, err := range together(d, func(tx *db.Tx) error { return note(tx, 1) }, func(tx *db.Tx) error {
			return tx.Exec(`INSERT INTO notes (text) VALUES (?)`, strings.Repeat("x", 1<<20))
		}) {
			Equal(t, "cause", fault.Of(err).Message.Key, "error.disk_full")
		}
		Equal(t, "rows", value[int](t, d, `SELECT count(*) FROM notes`), 0)
		limit("1000000")
		Equal(t, "trouble", d.Trouble(), nil)
	})
}

func TestPruningLetsOtherWritesInBetweenItsBatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := open(t)
		must(t, d.Write(func(tx *db.Tx) error {
			return tx.Exec(`WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 2001)
				INSERT INTO notes (n) SELECT n FROM c`)
		}))
		var running sync.WaitGroup
		must(t, d.Write(func(*db.Tx) error {
			running.Go(func() {
				Equal(t, "pruning", d.Prune(t.Context(),
					`DELETE FROM notes WHERE n IN (SELECT n FROM notes WHERE n > ? LIMIT ?)`, 1), nil)
			})
			synctest.Wait()
			running.Go(func() {
				left, _ := db.WriteAndReturn(d, func(tx *db.Tx) (int, error) {
					return db.Value[int](tx, `SELECT count(*) FROM notes`)
				})
				Equal(t, "rows after the first batch", left, 1501)
			})
			synctest.Wait()
			return nil
		}))
		running.Wait()
		Equal(t, "rows", value[int](t, d, `SELECT count(*) FROM notes`), 1)
	})
}

func TestMigrationsRunOnceAndANewerFileIsRefused(t *testing.T) {
	d := open(t)
	for version := range db.LatestVersion() {
		must(t, d.MigrateTo(version+1))
	}
	must(t, d.Migrate())
	Equal(t, "version", value[int](t, d, `PRAGMA user_version`), db.LatestVersion())
	must(t, d.Write(func(tx *db.Tx) error { return tx.Exec(`PRAGMA user_version = 999`) }))
	Equal(t, "cause", fault.Of(d.Migrate()).Message.Key, "start.newer_database")
}

func TestAFrozenDatabaseRefusesWritesUntilItIsThawed(t *testing.T) {
	d := open(t)
	write := func() error { return d.Write(func(tx *db.Tx) error { return note(tx, 1) }) }
	Equal(t, "refused", fault.Is(d.Freeze(fault.ErrNotFound, write), fault.NotFound), true)
	must(t, write())
}
