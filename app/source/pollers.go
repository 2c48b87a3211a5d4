package source

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"zaehlwerk/app/base/db"
)

// pollers are the running pollers: one per outside source, and one for pushed numbers that can expire.
type pollers struct {
	mu      sync.Mutex
	ctx     context.Context // nil while stopped
	byID    map[db.ID]*poller
	running sync.WaitGroup
	// resumed is when the last start was, or the end of maintenance. Pushes were refused before.
	resumed time.Time
}

// Start begins to poll, with a first read of every source. The returned
// function stops that. After it, Start may be called again.
func (s *Service) Start() (stop func(), err error) {
	ctx, cancel := context.WithCancel(context.Background())
	if err := s.pollAll(ctx); err != nil {
		cancel()
		return nil, err
	}
	s.pollers.running.Go(func() { s.awaitDisk(ctx) })
	s.Resume()
	return func() {
		s.pollers.mu.Lock()
		s.pollers.ctx, s.pollers.byID = nil, nil
		s.pollers.mu.Unlock()
		cancel()
		s.pollers.running.Wait()
		s.unstored.Clear() // a restore may give the ids to other sources
		if err := s.saveReadTimes(); err != nil {
			s.Log.Error("storing the times of the last reads failed", "error", err)
		}
	}, nil
}

// awaitDisk finds out when a disk that refused writes takes them again, so that
// an idle instance's numbers do not stay stale. With a sound disk it does nothing.
func (s *Service) awaitDisk(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(s.Interval):
			s.DB.Trouble()
		}
	}
}

// pollAll lists the sources under the lock. Requests go on while a restore
// starts the work again, and a source saved just then must not miss its poller.
func (s *Service) pollAll(ctx context.Context) error {
	s.pollers.mu.Lock()
	defer s.pollers.mu.Unlock()
	sources, err := s.list(s.DB, `true ORDER BY id`)
	if err != nil {
		return err
	}
	s.pollers.ctx, s.pollers.byID, s.pollers.resumed = ctx, map[db.ID]*poller{}, time.Now()
	for _, source := range sources {
		s.startPoller(source, newSchedule(s.Wait), Reading{})
	}
	return nil
}

// poll gives a source that was just saved a poller, in place of any it had.
// found is from the read that began at the given time, if there was one.
func (s *Service) poll(source Source, found Reading, begun time.Time) {
	s.pollers.mu.Lock()
	defer s.pollers.mu.Unlock()
	plan := newSchedule(s.Wait)
	if old, ok := s.pollers.byID[source.ID]; ok {
		old.cancel()
		delete(s.pollers.byID, source.ID)
		plan = old.after(begun)
	}
	if s.pollers.ctx != nil {
		s.startPoller(source, plan, found)
	}
}

// startPoller needs the lock of the pollers.
func (s *Service) startPoller(source Source, plan *schedule, found Reading) {
	if source.Kind == Pushed && source.validity() == 0 {
		return
	}
	ctx, cancel := context.WithCancel(s.pollers.ctx)
	p := &poller{
		Service: s, schedule: plan, id: source.ID, owner: source.UserID, place: source.Place,
		cancel: cancel, ended: ctx.Done(),
	}
	if found.Fresh {
		p.remember(found)
	}
	if source.Kind == Pushed {
		p.readWithin(0)
	}
	s.pollers.byID[source.ID] = p
	watch := found.Watch
	s.pollers.running.Go(func() {
		// A random phase spreads the reads of many sources over the interval.
		p.readWithin(min(s.Interval/2+rand.N(s.Interval/2+1), p.untilMidnight())) //nolint:gosec // no secret
		p.run(ctx, watch)
	})
}

func (ps *pollers) end(id db.ID) {
	ps.with(id, func(p *poller) {
		p.cancel()
		delete(ps.byID, id)
	})
}

func (ps *pollers) sinceResumed() time.Duration {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	return time.Since(ps.resumed)
}

// with calls fn under the lock, if the source has a poller.
func (ps *pollers) with(id db.ID, fn func(*poller)) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if p, ok := ps.byID[id]; ok {
		fn(p)
	}
}

func (ps *pollers) each(fn func(*poller)) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	for _, p := range ps.byID {
		fn(p)
	}
}
