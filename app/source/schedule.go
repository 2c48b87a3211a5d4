package source

import (
	"cmp"
	"sync"
	"time"

	"zaehlwerk/app/base/calendar"
)

// followUp is the time from the last poke to one more read, since a system
// may announce a change before it has committed it.
const followUp = 15 * time.Second

// schedule says when a source is read next. It outlasts an edit of the source.
type schedule struct {
	// wait is the time from a poke to its read, so that a batch of changes is read once.
	wait time.Duration
	wake chan struct{}

	mu sync.Mutex
	// The times of the next reads by the monotonic clock, zero where none is planned.
	poked, afterPokes, routine time.Time
	// changedHere says that something has changed on this side, such as the time zone. The
	// next read must then look at everything, unless it is one for the changed items alone.
	changedHere bool
	// changed are the items that people have just changed, and wait to see read. waitsForAll
	// is true if somebody waits for a read of the whole source.
	changed     []int64
	waitsForAll bool
	// waiting are closed once a read that began after they were added is recorded.
	waiting []chan struct{}
	// urgent is true from the moment that somebody begins to wait until a read is taken up for them.
	urgent    bool
	lastBegun time.Time
}

// occasion is why a source is read.
type occasion struct {
	// waited is true if a poke has caused it; see Waited in [Reading].
	waited bool
	// wakes is true if it is read even while it sleeps.
	wakes bool
	scope Scope
}

// poke plans a read at the end of the wait. Pokes within one wait share it.
func (s *schedule) poke() {
	s.plan(func(now time.Time) {
		if s.poked.IsZero() {
			s.poked = now.Add(s.wait)
		}
		s.afterPokes = now.Add(max(followUp, 2*s.wait))
	})
}

// readWithin plans a routine read, unless one is planned sooner.
func (s *schedule) readWithin(delay time.Duration) {
	s.plan(func(now time.Time) { s.routine = calendar.Sooner(s.routine, now.Add(delay)) })
}

// readSoon is readWithin for when something has changed on this side.
func (s *schedule) readSoon(delay time.Duration) {
	s.plan(func(now time.Time) { s.routine, s.changedHere = calendar.Sooner(s.routine, now.Add(delay)), true })
}

// readAtOnce plans a read at once, of some items or without any of everything.
// It returns a channel that is closed when that is recorded.
func (s *schedule) readAtOnce(changed ...int64) <-chan struct{} {
	recorded := make(chan struct{})
	s.plan(func(time.Time) {
		s.waiting, s.urgent = append(s.waiting, recorded), true
		s.changed, s.waitsForAll = append(s.changed, changed...), s.waitsForAll || len(changed) == 0
	})
	return recorded
}

// next returns the time until the next read.
func (s *schedule) next() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return max(time.Until(cmp.Or(s.poked, calendar.Sooner(s.afterPokes, s.routine), time.Now())), 0)
}

func (s *schedule) plan(change func(now time.Time)) {
	s.mu.Lock()
	change(time.Now())
	s.mu.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// take clears the reads that are due. If there is none, it returns the time to the next.
func (s *schedule) take() (_ occasion, sleep time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	if s.poked.After(now) && !s.urgent {
		// A read amid the wait would report half of a batch, and start a second wait.
		return occasion{}, s.poked.Sub(now)
	}
	sleep = time.Hour
	isDue := func(planned *time.Time) bool {
		if planned.After(now) {
			sleep = min(sleep, planned.Sub(now))
			return false
		}
		due := !planned.IsZero()
		*planned = time.Time{}
		return due
	}
	poked, afterPokes, routine := isDue(&s.poked), isDue(&s.afterPokes), isDue(&s.routine)
	if !poked && !afterPokes && !routine && !s.urgent {
		return occasion{}, sleep
	}
	why := occasion{waited: poked, wakes: poked || afterPokes || len(s.waiting) > 0}
	switch {
	case s.waitsForAll:
		why.scope = Everything
	case poked:
		why.scope = Announced
	case afterPokes:
		why.scope = AfterPokes
	case routine:
		why.scope = Routine
	default:
		why.scope = ChangedItems
	}
	if why.scope != ChangedItems { // it stands in for the routine read
		s.routine = time.Time{}
	}
	s.urgent = false
	return why, 0
}

// begin notes that a read starts, and says what it has to look at. finish lets those go on who wait for it.
func (s *schedule) begin(why occasion) (_ Scope, changed []int64, finish func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waitsForAll || s.changedHere && why.scope != ChangedItems {
		why.scope, s.changedHere = Everything, false
	}
	changed, waiting := s.changed, s.waiting
	s.changed, s.waitsForAll, s.waiting, s.lastBegun = nil, false, nil, time.Now()
	return why.scope, changed, func() {
		for _, recorded := range waiting {
			close(recorded)
		}
	}
}

// after returns the schedule for a source that was just saved, with a read that began at the given time. It keeps the
// pokes. If the old poller has read since then, saving has overwritten newer numbers, so another read follows at once.
func (s *schedule) after(read time.Time) *schedule {
	next := newSchedule(s.wait)
	s.mu.Lock()
	defer s.mu.Unlock()
	next.poked, next.afterPokes = s.poked, s.afterPokes
	if s.lastBegun.After(read) || len(s.waiting) > 0 {
		next.readSoon(0)
	}
	return next
}

func newSchedule(wait time.Duration) *schedule {
	return &schedule{wait: wait, wake: make(chan struct{}, 1)}
}
