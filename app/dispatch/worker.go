package dispatch

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"zaehlwerk/app/db"
	"zaehlwerk/app/fault"
)

const (
	// At most burst attempts run that are younger than settle. That bounds the
	// memory of a rush, while a hanging receiver soon stops counting, so that
	// no number of them can starve a healthy one.
	burst  = 128
	settle = 100 * time.Millisecond

	// lookEvery bounds a sleep, to notice a jump of the clock and what the
	// command line has written. A turn that finds nothing writes nothing.
	lookEvery = time.Minute
	// retryEvery paces turns while the database refuses writes.
	retryEvery = 2 * time.Second
	// grace lets a counter message use its whole time limit at a stop.
	grace = 5200 * time.Millisecond
)

// worker is a lane from one start to the next stop.
type worker struct {
	*Lane
	requests chan *request
	ended    chan struct{}

	attemptCtx context.Context
	abort      context.CancelFunc
	attempts   sync.WaitGroup
	young      atomic.Int32

	mu       sync.Mutex
	finished []result

	// The rest belongs to whoever takes the turns.
	recovered  bool
	failing    bool
	waiting    []*request
	unrecorded []result
}

type job struct {
	attempt Attempt
	done    chan<- error // nil unless Do waits for it
}

type result struct {
	record Record
	done   chan<- error
}

func (l *Lane) begin() *worker {
	w := &worker{Lane: l, requests: make(chan *request), ended: make(chan struct{})}
	w.attemptCtx, w.abort = context.WithCancel(context.Background())
	l.worker.Store(w)
	return w
}

func (w *worker) run(ctx context.Context, next time.Time) {
	defer w.drain()
	timer := time.NewTimer(lookEvery)
	defer timer.Stop()
	for ctx.Err() == nil {
		timer.Reset(time.Until(next))
		wake := w.wake
		if w.failing {
			wake = nil
		}
		select {
		case <-ctx.Done():
			return
		case r := <-w.requests:
			w.waiting = append(w.waiting, r)
		case <-wake:
		case <-timer.C:
		}
		next = w.turn()
	}
}

// turn records results and claims due work in one transaction, starts the
// claimed attempts, and returns when the next turn is due.
func (w *worker) turn() time.Time {
	var jobs []job
	var busy []*request
	next := time.Now().Add(lookEvery)
	err := w.dispatcher.db.Write(func(tx *db.Tx) error {
		if !w.recovered {
			if err := w.queue.Recover(tx); err != nil {
				return err
			}
		}
		if err := w.record(tx); err != nil {
			return err
		}
		if paused := w.dispatcher.pause(tx); fault.Is(paused, fault.Unavailable) {
			w.refuseWaiting(paused)
			return nil
		} else if paused != nil {
			return paused
		}
		var err error
		if jobs, busy, err = w.claimRequests(tx); err != nil {
			return err
		}
		room := burst - int(w.young.Load())
		if room <= 0 {
			return nil // the attempt that makes room wakes the lane
		}
		attempts, due, err := w.queue.Claim(tx, room)
		for _, attempt := range attempts {
			jobs = append(jobs, job{attempt: attempt})
		}
		if !due.IsZero() {
			next = time.Now().Add(min(due.Sub(w.dispatcher.db.Now()), lookEvery))
		}
		return err
	})
	w.report(err)
	if err != nil {
		// Nothing was claimed, so nothing is sent, and results keep until they fit.
		w.refuseWaiting(err)
		return time.Now().Add(retryEvery)
	}
	w.recovered, w.waiting, w.unrecorded = true, busy, nil
	for _, j := range jobs {
		w.start(j)
	}
	return next
}

func (w *worker) record(tx *db.Tx) error {
	w.mu.Lock()
	w.unrecorded, w.finished = append(w.unrecorded, w.finished...), nil
	w.mu.Unlock()
	for _, r := range w.unrecorded {
		err := r.record(tx)
		if db.IsStorageError(err) {
			return err
		} else if err != nil { // a defect, which trying again would only turn into a standstill
			w.log.Error("a result could not be recorded", "error", err)
		}
		if r.done != nil {
			tx.AfterCommit(func() { answer(r.done, err) })
		}
	}
	return nil
}

func (w *worker) claimRequests(tx *db.Tx) (jobs []job, busy []*request, err error) {
	for _, r := range w.waiting {
		switch attempt, err := r.claim(tx); {
		case err == nil:
			jobs = append(jobs, job{attempt, r.done})
		case errors.Is(err, ErrBusy):
			busy = append(busy, r)
		case db.IsStorageError(err):
			return nil, nil, err
		default:
			answer(r.done, err)
		}
	}
	return jobs, busy, nil
}

func (w *worker) refuseWaiting(err error) {
	for _, r := range w.waiting {
		answer(r.done, err)
	}
	for _, r := range w.unrecorded {
		if r.done != nil && w.failing {
			answer(r.done, err)
		}
	}
	w.waiting = nil
}

// answer never blocks: only a request's first answer counts.
func answer(done chan<- error, err error) {
	select {
	case done <- err:
	default:
	}
}

// report logs a lasting failure once.
func (w *worker) report(err error) {
	switch {
	case err != nil && !w.failing:
		w.log.Error("work rests until the database takes writes again", "error", err)
	case err == nil && w.failing:
		w.log.Info("work resumes")
	}
	w.failing = err != nil
}

func (w *worker) start(j job) {
	w.young.Add(1)
	makeRoom := func() {
		w.young.Add(-1)
		w.Wake()
	}
	settled := time.AfterFunc(settle, makeRoom)
	w.attempts.Go(func() {
		record := j.attempt(w.attemptCtx)
		if w.attemptCtx.Err() == nil { // an aborted attempt is lost, not failed
			w.mu.Lock()
			w.finished = append(w.finished, result{record, j.done})
			w.mu.Unlock()
		}
		if settled.Stop() {
			makeRoom()
		} else {
			w.Wake()
		}
	})
}

func (w *worker) drain() {
	defer close(w.ended)
	patience := time.AfterFunc(grace, w.abort)
	w.attempts.Wait()
	patience.Stop()
	w.abort()
	if err := w.dispatcher.db.Write(w.record); err != nil {
		w.log.Error("the last results are lost; those attempts will be repeated", "error", err)
	}
}
