package db

import (
	"errors"
	"fmt"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"zaehlwerk/app/base/fault"
)

// Cause is why the database takes no writes.
type Cause int

// The causes. All but Damaged end by themselves.
const (
	DiskFull   Cause = iota + 1
	DiskBroken       // or read-only
	Locked           // by another process, for longer than a write waits
	Damaged          // see [DB.Damage]
)

var refusals = map[Cause]*fault.Error{
	DiskFull:   fault.New(fault.Unavailable, "error.disk_full"),
	DiskBroken: fault.New(fault.Unavailable, "error.disk_broken"),
	Locked:     fault.New(fault.Unavailable, "error.database_locked"),
	Damaged:    fault.New(fault.Unavailable, "error.database_damaged"),
}

// Trouble says that the database takes no writes.
type Trouble struct {
	Since time.Time
	Cause Cause
	// Detail is what SQLite said, for the log.
	Detail error
}

// refusal gives the trouble words for the user.
func (t *Trouble) refusal() error { return fmt.Errorf("%w (%w)", refusals[t.Cause], t.Detail) }

// Trouble returns what has kept writes from the disk, or nil if they work.
// It tries a write of its own first, so that an idle instance recovers too.
func (d *DB) Trouble() *Trouble {
	if t := d.trouble.Load(); t != nil && t.Cause != Locked { // that try would wait for the lock
		_ = d.CheckWritable() // the outcome lands in d.trouble
	}
	return d.KnownTrouble()
}

// CheckWritable fails as a write would at this moment. It touches the disk only if the last write has failed.
func (d *DB) CheckWritable() error {
	return d.Write(func(tx *Tx) error {
		if d.trouble.Load() == nil {
			return nil
		}
		return SetState(tx, "write_check", tx.Now)
	})
}

// KnownTrouble is [DB.Trouble] without the write, and so may be called within one.
func (d *DB) KnownTrouble() *Trouble {
	if damage := d.Damage(); damage != nil {
		return damage
	}
	return d.trouble.Load()
}

// IsStorageError reports whether err comes from the database's files, and not
// from the statement. The transaction in which it happened is lost.
func IsStorageError(err error) bool {
	switch resultCode(err) {
	case codes.SQLITE_FULL, codes.SQLITE_IOERR, codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_BUSY:
		return true
	}
	return IsDamage(err)
}

// IsReadOnly reports whether err says that SQLite may not write its files.
func IsReadOnly(err error) bool {
	return resultCode(err) == codes.SQLITE_READONLY || resultCode(err) == codes.SQLITE_CANTOPEN
}

// IsFull reports whether err says that the disk has no room, be it for data or
// for the index file that opening a database makes.
func IsFull(err error) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	return ok && (e.Code() == codes.SQLITE_FULL || e.Code() == codes.SQLITE_IOERR_SHMSIZE)
}

func isLocked(err error) bool { return resultCode(err) == codes.SQLITE_BUSY }

func resultCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff // without the extended part
	}
	return codes.SQLITE_OK
}

// noteWrite remembers the storage error of a commit, and gives it words for the user.
func (d *DB) noteWrite(err error) error {
	if known := d.trouble.Load(); known != nil && known.Cause == Locked && !isLocked(err) {
		d.trouble.Store(nil)
	}
	if !IsStorageError(err) {
		return err
	}
	trouble := &Trouble{Since: d.Now(), Cause: DiskBroken, Detail: err}
	switch {
	case IsDamage(err):
		return d.noteDamage(err)
	case IsFull(err):
		trouble.Cause = DiskFull
	case isLocked(err):
		trouble.Cause = Locked
	}
	d.trouble.CompareAndSwap(nil, trouble)
	return trouble.refusal()
}

// noteRead is noteWrite for a query. In a damaged database, any error is put down to the damage.
func (d *DB) noteRead(err error) error {
	switch {
	case err == nil:
		return nil
	case IsDamage(err) || d.Damage() != nil:
		return d.noteDamage(err)
	case isLocked(err):
		return (&Trouble{Cause: Locked, Detail: err}).refusal()
	}
	return err
}
