package db

import (
	"cmp"
	"time"

	"zaehlwerk/app/base/fault"
)

// A commit takes along the writes that arrive while it is being put together,
// up to maxBatch of them and for at most gatherFor.
const (
	maxBatch  = 256
	gatherFor = 10 * time.Millisecond
)

var errClosed = fault.New(fault.Unavailable, "error.stopping")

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

// WriteAndReturn is [DB.Write] for a function with a result.
func WriteAndReturn[T any](d *DB, fn func(*Tx) (T, error)) (T, error) {
	var result, none T
	if err := d.Write(func(tx *Tx) (err error) {
		result, err = fn(tx)
		return err
	}); err != nil {
		return none, err
	}
	return result, nil
}

// Freeze fails every write with refusal while fn runs. [DB.Replace] still works.
func (d *DB) Freeze(refusal error, fn func() error) error {
	refuse := func(with error) {
		d.writing.Lock()
		defer d.writing.Unlock()
		d.refusal = with
	}
	refuse(refusal)
	defer refuse(nil)
	return fn()
}

func (d *DB) runWriter() {
	defer close(d.closed)
	for {
		select {
		case first := <-d.queue:
			d.commit(first)
		case <-d.closing:
			return
		}
	}
}

func (d *DB) commit(first *write) {
	batch := []*write{first}
	d.writing.Lock()
	err := d.refuse()
	if err == nil {
		err = d.jumps.follow(d)
	}
	if err == nil {
		batch, err = d.transact(first, d.queue)
	}
	d.writing.Unlock()
	if isLocked(err) {
		batch = append(batch, d.waiting()...) // or each would wait for the lock in turn, and the last for minutes
	}
	err = d.noteWrite(err)
	for _, w := range batch {
		if err != nil {
			w.err = err
		}
		if w.err == nil {
			if w.tx.changed {
				d.trouble.Store(nil)
				d.changes.send()
			}
			for _, fn := range w.tx.committed {
				fn()
			}
		}
		close(w.done)
	}
}

// refuse returns why no write may begin, if so. The caller holds d.writing.
func (d *DB) refuse() error { return cmp.Or(d.refusal, d.refuseIfDamaged()) }

// waiting takes all writes off the queue.
func (d *DB) waiting() (writes []*write) {
	for {
		select {
		case w := <-d.queue:
			writes = append(writes, w)
		default:
			return writes
		}
	}
}

// transact runs first, and whatever waits in more, in one transaction.
func (d *DB) transact(first *write, more <-chan *write) (batch []*write, err error) {
	batch = []*write{first}
	if err := d.control("BEGIN IMMEDIATE"); err != nil {
		return batch, err
	}
	defer func() {
		if err != nil {
			_ = d.control("ROLLBACK") // after a storage error SQLite may have done so itself
		}
	}()
	begun := time.Now()
	// The first is alone so far, and needs no savepoint.
	if err := fault.Catch(func() error { return first.run(d.begin(first)) }); err != nil {
		return batch, err
	}
	for len(batch) < maxBatch && time.Since(begun) < gatherFor {
		select {
		case next := <-more:
			batch = append(batch, next)
			if err := d.isolate(next); err != nil {
				return batch, err
			}
		default:
			return batch, d.control("COMMIT")
		}
	}
	return batch, d.control("COMMIT")
}

// isolate keeps one write's failure from the others. It fails only if the
// whole transaction is lost.
func (d *DB) isolate(w *write) error {
	w.err = d.begin(w).Try(w.run)
	if IsLost(w.err) {
		return w.err
	}
	return nil
}

func (d *DB) begin(w *write) *Tx {
	w.tx = Tx{Now: d.jumps.at(time.Now()), db: d}
	return &w.tx
}

func (d *DB) control(command string) error {
	stmt, err := d.writes.get(command)
	if err == nil {
		_, err = stmt.Exec()
	}
	return err
}
