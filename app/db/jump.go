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

func (j *jumpWatch) settle(wall time.Time) { j.wall, j.monotonic = wall, time.Now() }

func (j *jumpWatch) follow(d *DB) error {
	wall, monotonic := d.Now(), time.Now()
	by := wall.Sub(j.wall) - monotonic.Sub(j.monotonic)
	if by.Abs() >= jumpTolerance && j.shift != nil {
		if _, err := d.transact(&write{run: func(tx *Tx) error { return j.shift(tx, by) }}, nil); err != nil {
			return err
		}
	}
	j.wall, j.monotonic = wall, monotonic
	return nil
}
