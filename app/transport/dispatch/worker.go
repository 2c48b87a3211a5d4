package dispatch

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
)

const (
	// A lane has at most burst attempts under way, which bounds the memory of a rush.
	// An attempt stops counting towards that once it has taken slowAfter. Otherwise
	// enough receivers that hang would leave no room for one that answers.
	burst     = 128
	slowAfter = 100 * time.Millisecond

	// lookEvery bounds a sleep, to notice a jump of the clock and what the
	// command line has written. A round that finds nothing writes nothing.
	lookEvery = time.Minute
	// retryEvery paces rounds while the database refuses writes.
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
	// justStarted counts the attempts that have run for less than slowAfter.
	justStarted atomic.Int32

	failingSince atomic.Pointer[time.Time] // nil while rounds succeed

	mu       sync.Mutex
	finished []result

	// The rest belongs to the goroutine that runs the rounds.
	recovered  bool
	behind     bool
	waiting    []*request
	unrecorded []result
}

type job struct {
	attempt Attempt
	done    chan<- error // nil unless Do waits for it
}

// run turns a panic into a result that cannot be recorded. Queues catch those of
// their sending themselves, as only they know what a failure means.
func (j job) run(ctx context.Context) (record Record) {
	defect := fault.Catch(func() error {
		record = j.attempt(ctx)
		return nil
	})
	if defect != nil {
		return func(*db.Tx) error { return defect }
	}
	return record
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
		if w.failingSince.Load() != nil {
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
		next = w.round()
	}
}

func (w *worker) start(j job) {
	w.justStarted.Add(1)
	makeRoom := func() {
		w.justStarted.Add(-1)
		w.Wake()
	}
	slow := time.AfterFunc(slowAfter, makeRoom)
	w.attempts.Go(func() {
		record := j.run(w.attemptCtx)
		if w.attemptCtx.Err() == nil { // an aborted attempt is lost, not failed
			w.mu.Lock()
			w.finished = append(w.finished, result{record, j.done})
			w.mu.Unlock()
		}
		if slow.Stop() {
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
	w.collect()
	err := w.dispatcher.db.Write(func(tx *db.Tx) error { return w.record(tx, w.unrecorded) })
	if err != nil {
		w.log.Error("the last results are lost; those attempts will be repeated", "error", err)
	}
}
