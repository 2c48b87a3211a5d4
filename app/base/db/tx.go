package db

import (
	"database/sql"
	"errors"
	"time"

	"zaehlwerk/app/base/fault"
)

// Tx is one write. It happens whole or not at all.
type Tx struct {
	// Now is the wall clock at the write's start.
	Now time.Time

	db        *DB
	changed   bool
	committed []func()
}

// When turns a reading of [time.Now] into a time to store. That holds even if
// the wall clock has jumped since.
func (tx *Tx) When(t time.Time) time.Time { return tx.db.jumps.at(t) }

// AfterCommit runs fn once the write is on disk, before Write returns. Other
// writes wait meanwhile.
func (tx *Tx) AfterCommit(fn func()) { tx.committed = append(tx.committed, fn) }

// Try runs a part of the write. If that fails or panics, nothing of it stays, and
// the write can go on unless [IsLost] says otherwise.
func (tx *Tx) Try(part func(*Tx) error) error {
	if err := tx.db.control("SAVEPOINT part"); err != nil {
		return errors.Join(errLost, err)
	}
	before := *tx
	failure := fault.Catch(func() error { return part(tx) })
	if IsLost(failure) {
		return failure
	}
	if failure != nil {
		*tx = before
		if err := tx.db.control("ROLLBACK TO part"); err != nil {
			return errors.Join(errLost, err)
		}
	}
	if err := tx.db.control("RELEASE part"); err != nil {
		return errors.Join(errLost, err)
	}
	return failure
}

var errLost = errors.New("the transaction is lost")

// IsLost reports whether an error has ended the transaction in which it happened.
func IsLost(err error) bool { return IsStorageError(err) || errors.Is(err, errLost) }

// Exec runs a statement.
func (tx *Tx) Exec(query string, args ...any) error {
	_, err := tx.Count(query, args...)
	return err
}

// Count runs a statement and returns how many rows it changed.
func (tx *Tx) Count(query string, args ...any) (int, error) {
	result, err := tx.exec(query, args)
	if err != nil {
		return 0, err
	}
	n, err := result.RowsAffected()
	tx.changed = tx.changed || n > 0
	return int(n), err
}

// Change runs a statement that must find a row, or fails with [fault.ErrNotFound].
func (tx *Tx) Change(query string, args ...any) error {
	n, err := tx.Count(query, args...)
	if err == nil && n == 0 {
		return fault.ErrNotFound
	}
	return err
}

// Insert adds a row and returns its id.
func (tx *Tx) Insert(query string, args ...any) (ID, error) {
	result, err := tx.exec(query, args)
	if err != nil {
		return 0, err
	}
	tx.changed = true
	id, err := result.LastInsertId()
	return ID(id), err
}

func (tx *Tx) exec(query string, args []any) (sql.Result, error) {
	stmt, err := tx.statement(query)
	if err != nil {
		return nil, err
	}
	return stmt.Exec(bind(args)...)
}
