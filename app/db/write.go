package db

import (
	"database/sql"
	"fmt"
	"runtime/debug"
	"time"

	"zaehlwerk/app/fault"
)

const maxBatch = 256

var errClosed = fault.New(fault.Unavailable, "error.stopping")

// Tx is one write. It happens whole or not at all.
type Tx struct {
	// Now is the wall clock at the write's start.
	Now time.Time

	db        *DB
	changed   bool
	committed []func()
}

type write struct {
	run  func(*Tx) error
	tx   Tx
	err  error
	done chan struct{}
}

// Write runs fn in a transaction and returns once that is on disk. If fn fails,
// nothing of it stays. fn holds up all other writers, so it must not wait for
// the network or call Write itself.
func (d *DB) Write(fn func(*Tx) error) error {
	w := &write{run: fn, done: make(chan struct{})}
	select {
	case d.queue <- w:
		<-w.done
		return w.err
	case <-d.closing:
		return errClosed
	}
}

// Get is [DB.Write] for a function with a result.
func Get[T any](d *DB, fn func(*Tx) (T, error)) (T, error) {
	var result, none T
	if err := d.Write(func(tx *Tx) (err error) {
		result, err = fn(tx)
		return err
	}); err != nil {
		return none, err
	}
	return result, nil
}

// AfterCommit runs fn once the write is on disk, before Write returns. fn must not block.
func (tx *Tx) AfterCommit(fn func()) { tx.committed = append(tx.committed, fn) }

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

func (d *DB) runWriter() {
	defer close(d.closed)
	for {
		select {
		case first := <-d.queue:
			d.commit(d.gather(first))
		case <-d.closing:
			return
		}
	}
}

// gather takes along the writes that came in during the last commit.
func (d *DB) gather(first *write) []*write {
	batch := []*write{first}
	for len(batch) < maxBatch {
		select {
		case next := <-d.queue:
			batch = append(batch, next)
		default:
			return batch
		}
	}
	return batch
}

func (d *DB) commit(batch []*write) {
	d.writing.Lock()
	err := d.jumps.follow(d)
	if err == nil {
		err = d.transact(batch)
	}
	d.writing.Unlock()
	err = d.noteTrouble(err)
	for _, w := range batch {
		if err != nil {
			w.err = err
		}
		if w.err == nil {
			if w.tx.changed {
				d.trouble.Store(nil)
			}
			for _, fn := range w.tx.committed {
				fn()
			}
		}
		close(w.done)
	}
}

// transact runs the batch in one transaction, each write under a savepoint.
func (d *DB) transact(batch []*write) (err error) {
	if err := d.control("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = d.control("ROLLBACK") // after a storage error SQLite may have done so itself
		}
	}()
	for _, w := range batch {
		if len(batch) > 1 {
			err = d.isolate(w)
		} else {
			err = d.call(w)
		}
		if err != nil {
			return err
		}
	}
	return d.control("COMMIT")
}

// isolate keeps one write's failure from the others. It fails only if the
// whole transaction is lost.
func (d *DB) isolate(w *write) error {
	if err := d.control("SAVEPOINT one"); err != nil {
		return err
	}
	if w.err = d.call(w); w.err != nil {
		if IsStorageError(w.err) {
			return w.err
		}
		if err := d.control("ROLLBACK TO one"); err != nil {
			return err
		}
	}
	return d.control("RELEASE one")
}

func (d *DB) call(w *write) (err error) {
	defer func() {
		if p := recover(); p != nil { // one request's defect must not end delivery for all
			err = fmt.Errorf("panic in a write: %v\n%s", p, debug.Stack())
		}
	}()
	w.tx = Tx{Now: d.Now(), db: d}
	return w.run(&w.tx)
}

func (d *DB) control(command string) error {
	stmt, err := d.writes.get(command)
	if err == nil {
		_, err = stmt.Exec()
	}
	return err
}
