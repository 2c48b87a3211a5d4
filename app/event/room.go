package event

import (
	"path/filepath"
	"strconv"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/durable"
	"zaehlwerk/app/base/fault"
)

const (
	maxPending = 1_000_000
	// reserve is the room that events leave to everything else, or half of a smaller disk.
	reserve = 128 << 20
)

// room refuses more events before they crowd out the counters. Only writes use it, one at a time.
type room struct {
	disk       func() (free, size int64)
	maxPending int

	// Counting a long backlog is slow. So a count gives an allowance, and the
	// next count comes when that is used up.
	allowance int
	counted   time.Time
}

func roomIn(database *db.DB) room {
	folder := filepath.Dir(database.Path())
	return room{maxPending: maxPending, disk: func() (int64, int64) { return durable.Room(folder) }}
}

// require fails unless there is room for more deliveries.
func (r *room) require(tx *db.Tx) error {
	short, err := r.diskIsShort(tx)
	if err != nil {
		return err
	}
	if short {
		return fault.New(fault.Unavailable, "event.no_room")
	}
	if r.allowance <= 0 && time.Since(r.counted) >= time.Second {
		pending, err := db.Value[int](tx, `SELECT count(*) FROM deliveries INDEXED BY deliveries_by_due
			WHERE state = 'ausstehend'`)
		if err != nil {
			return err
		}
		r.allowance, r.counted = r.maxPending-pending, time.Now()
	}
	if r.allowance <= 0 {
		return fault.New(fault.Unavailable, "event.too_many_pending", strconv.Itoa(r.maxPending))
	}
	return nil
}

// diskIsShort counts the pages that deletions have freed as room: the file never shrinks by itself.
func (r *room) diskIsShort(tx *db.Tx) (bool, error) {
	free, size := r.disk()
	missing := min(reserve, size/2) - free
	if missing <= 0 {
		return false, nil
	}
	freed, err := db.Value[int64](tx, `SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size`)
	return freed < missing, err
}
