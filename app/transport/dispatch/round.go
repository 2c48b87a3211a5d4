package dispatch

import (
	"errors"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
)

const (
	// A round records at most recordsPerRound results, so that the next claim
	// never waits long. While the lane is behind, starting attempts on time
	// matters more than noting their results, so up to maxDeferred wait.
	recordsPerRound = 128
	maxDeferred     = 8192
)

// plan is what a round's transaction has decided.
type plan struct {
	recorded int
	jobs     []job
	busy     []*request
	behind   bool // more is due than there was room for
	next     time.Time
}

// round records results and claims due work in one transaction, starts the
// claimed attempts, and returns when the next round is due.
func (w *worker) round() time.Time {
	p, err := db.WriteAndReturn(w.dispatcher.db, w.plan)
	w.report(err)
	if err != nil {
		// Nothing was claimed, so nothing is sent, and results keep until they fit.
		w.refuseWaiting(err)
		for _, r := range w.unrecorded {
			answer(r.done, err)
		}
		return time.Now().Add(retryEvery)
	}
	w.recovered, w.behind, w.waiting = true, p.behind, p.busy
	clear(w.unrecorded[:p.recorded])
	w.unrecorded = w.unrecorded[p.recorded:]
	if len(w.unrecorded) == 0 {
		w.unrecorded = nil
	} else if !p.behind { // otherwise the attempt that makes room wakes the lane
		w.Wake()
	}
	for _, j := range p.jobs {
		w.start(j)
	}
	return p.next
}

func (w *worker) plan(tx *db.Tx) (p plan, err error) {
	p.next = time.Now().Add(lookEvery)
	if !w.recovered {
		if err := w.queue.Recover(tx); err != nil {
			return p, err
		}
	}
	w.collect()
	if !w.behind || len(w.unrecorded) > maxDeferred {
		p.recorded = min(len(w.unrecorded), recordsPerRound)
	}
	if err := w.record(tx, w.unrecorded[:p.recorded]); err != nil {
		return p, err
	}
	paused := w.dispatcher.pause(tx)
	if fault.Is(paused, fault.Unavailable) {
		w.refuseWaiting(paused)
		return p, nil
	}
	if paused != nil {
		return p, paused
	}
	p.jobs, p.busy, err = w.claimRequests(tx)
	if err != nil {
		return p, err
	}
	room := burst - int(w.justStarted.Load())
	if room <= 0 {
		p.behind = true
		return p, nil
	}
	attempts, due, err := w.queue.Claim(tx, room)
	p.behind = len(attempts) >= room
	for _, attempt := range attempts {
		p.jobs = append(p.jobs, job{attempt: attempt})
	}
	if !due.IsZero() {
		p.next = time.Now().Add(min(shortOf(due.Sub(tx.When(time.Now()))), lookEvery))
	}
	return p, err
}

// shortOf ends a long sleep a little early, since Linux lets it overrun by a
// thousandth. The round after it finds nothing due, and sleeps the rest.
func shortOf(sleep time.Duration) time.Duration {
	if sleep < time.Second {
		return sleep
	}
	return sleep - lookEvery/1000
}

// collect takes over the results of the attempts that have ended.
func (w *worker) collect() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unrecorded, w.finished = append(w.unrecorded, w.finished...), nil
}

// record stores each result whole or not at all. They first share one savepoint,
// which costs far less than one each.
func (w *worker) record(tx *db.Tx, results []result) error {
	if len(results) == 0 {
		return nil
	}
	err := tx.Try(func(tx *db.Tx) error {
		for _, r := range results {
			if err := r.store(tx); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil || db.IsLost(err) {
		return err
	}
	for _, r := range results {
		err := tx.Try(r.store)
		if db.IsLost(err) {
			return err
		}
		if err != nil { // a defect, which trying again would only turn into a standstill
			w.log.Error("a result could not be recorded", "error", err)
			answer(r.done, err)
		}
	}
	return nil
}

func (r result) store(tx *db.Tx) error {
	if r.done != nil {
		tx.AfterCommit(func() { answer(r.done, nil) })
	}
	return r.record(tx)
}

func (w *worker) claimRequests(tx *db.Tx) (jobs []job, busy []*request, err error) {
	for _, r := range w.waiting {
		var attempt Attempt
		err := tx.Try(func(tx *db.Tx) (err error) {
			attempt, err = r.claim(tx)
			return err
		})
		switch {
		case err == nil:
			jobs = append(jobs, job{attempt, r.done})
		case errors.Is(err, ErrBusy):
			busy = append(busy, r)
		case db.IsLost(err):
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
	w.waiting = nil
}

// answer never blocks: only a request's first answer counts, and a nil done takes none.
func answer(done chan<- error, err error) {
	select {
	case done <- err:
	default:
	}
}

// report logs a lasting failure once.
func (w *worker) report(err error) {
	failing := w.failingSince.Load() != nil
	switch {
	case err != nil && !failing:
		w.failingSince.Store(new(w.dispatcher.db.Now()))
		w.log.Error("work rests until the database takes writes again", "error", err)
	case err == nil && failing:
		w.failingSince.Store(nil)
		w.log.Info("work resumes")
	}
}
