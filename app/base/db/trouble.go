package db

import (
	"errors"
	"fmt"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"zaehlwerk/app/base/fault"
)

// Trouble says that the disk refuses writes.
type Trouble struct {
	Since time.Time
	// Full tells a full disk from one that is broken or read-only.
	Full bool
}

// Trouble returns what has kept writes from the disk, or nil if they work.
// It tries a write of its own first, so that an idle instance recovers too.
func (d *DB) Trouble() *Trouble {
	if d.trouble.Load() != nil {
		_ = d.Write(func(tx *Tx) error { // the outcome lands in d.trouble
			return SetState(tx, "write_check", tx.Now)
		})
	}
	return d.trouble.Load()
}

// KnownTrouble is [DB.Trouble] without the write, and so may be called within one.
func (d *DB) KnownTrouble() *Trouble { return d.trouble.Load() }

// IsStorageError reports whether err comes from the disk. The transaction in
// which it happened is lost.
func IsStorageError(err error) bool {
	switch resultCode(err) {
	case codes.SQLITE_FULL, codes.SQLITE_IOERR, codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_CORRUPT:
		return true
	}
	return false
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

func resultCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff // without the extended part
	}
	return codes.SQLITE_OK
}

// noteTrouble remembers a storage error and gives it words for the user.
func (d *DB) noteTrouble(err error) error {
	if !IsStorageError(err) {
		return err
	}
	full := IsFull(err)
	d.trouble.CompareAndSwap(nil, &Trouble{Since: d.Now(), Full: full})
	cause := fault.New(fault.Unavailable, "error.disk_broken")
	if full {
		cause = fault.New(fault.Unavailable, "error.disk_full")
	}
	return fmt.Errorf("%w (%w)", cause, err)
}
