package db_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
)

// grouped has n items arrive while another write holds the writer. It returns
// the size of each group, and how many items were refused.
func grouped(d *db.DB, n int, write func(*db.Tx, int) error) (sizes []int, refused int) {
	group := db.NewGroup(d, func(tx *db.Tx, items []int) (err error) {
		sizes = append(sizes, len(items))
		for _, item := range items {
			err = errors.Join(err, write(tx, item))
		}
		return err
	})
	var running sync.WaitGroup
	release, errs := make(chan struct{}), make([]error, n)
	running.Go(func() { _ = d.Write(func(*db.Tx) error { <-release; return nil }) })
	for i := range n {
		synctest.Wait()
		running.Go(func() { errs[i] = group.Write(i) })
	}
	synctest.Wait()
	close(release)
	running.Wait()
	for _, err := range errs {
		if err != nil {
			refused++
		}
	}
	return sizes, refused
}

func TestItemsThatWaitTogetherAreOneWriteInTheirOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := open(t)
		sizes, refused := grouped(d, 130, note)
		Equal(t, "groups", fmt.Sprint(sizes), "[64 64 2]")
		Equal(t, "refused", refused, 0)
		Equal(t, "rows in their place", value[int](t, d, `SELECT count(*) FROM notes WHERE n = rowid - 1`), 130)
	})
}

func TestAFailedGroupTellsEachOfItsItemsAndNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := open(t)
		_, refused := grouped(d, 70, func(tx *db.Tx, n int) error { return note(tx, min(n, 68)) }) // the last two clash
		Equal(t, "refused", refused, 6)
		Equal(t, "rows", value[int](t, d, `SELECT count(*) FROM notes`), 64)
	})
}

func TestAGroupThatNeverRanCannotBeJoined(t *testing.T) {
	clock := time.Now()
	d, err := db.Open(filepath.Join(t.TempDir(), "a.db"), func() time.Time { return clock })
	must(t, err)
	defer func() { must(t, d.Close()) }()
	var written []int
	group := db.NewGroup(d, func(_ *db.Tx, items []int) error { written = append(written, items...); return nil })
	d.OnClockJump(func(*db.Tx, time.Duration) error { return fault.ErrNotFound }) // it fails the write before that runs
	clock = clock.Add(time.Hour)
	Equal(t, "refused", fault.Is(group.Write(1), fault.NotFound), true)
	d.OnClockJump(nil)
	must(t, group.Write(2))
	Equal(t, "written", fmt.Sprint(written), "[2]")
}
