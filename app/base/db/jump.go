package db

import "time"

// jumpTolerance is the smallest step of the wall clock that counts as a jump.
const jumpTolerance = time.Second

// OnClockJump has fn called when the wall clock has stepped, before any write
// sees the new time. fn can so move stored due times along, which makes a jump
// neither shorten nor stretch a delay.
func (d *DB) OnClockJump(fn func(tx *Tx, by time.Duration) error) {
	d.writing.Lock()
	defer d.writing.Unlock()
	d.jumps.shift = fn
}

// jumpWatch compares the wall clock with the monotonic one.
type jumpWatch struct {
	wall, monotonic time.Time
	shift           func(*Tx, time.Duration) error
}

func (j *jumpWatch) anchor(wall time.Time) { j.wall, j.monotonic = wall, time.Now() }

// at is what the wall clock read at t, had it not jumped since the last look.
// Writes go by this, or one that met a jump would have its times moved twice.
func (j *jumpWatch) at(t time.Time) time.Time {
	return j.wall.Add(t.Sub(j.monotonic)).Truncate(time.Microsecond)
}

func (j *jumpWatch) follow(d *DB) error {
	wall, monotonic := d.clock().Round(0), time.Now()
	if by := wall.Sub(j.at(monotonic)); by.Abs() >= jumpTolerance && j.shift != nil {
		if _, err := d.transact(&write{run: func(tx *Tx) error { return j.shift(tx, by) }}, nil); err != nil {
			return err
		}
	}
	j.wall, j.monotonic = wall, monotonic
	return nil
}
