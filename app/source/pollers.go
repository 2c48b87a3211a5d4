package source

import (
	"context"
	"math/rand/v2"
	"sync"

	"zaehlwerk/app/base/db"
)

// pollers are the running pollers, one per outside source.
type pollers struct {
	mu      sync.Mutex
	ctx     context.Context // nil while stopped
	byID    map[db.ID]*poller
	running sync.WaitGroup
}

// Start begins to poll, with a first read of every source. The returned
// function stops that. After it, Start may be called again.
func (s *Service) Start() (stop func(), err error) {
	ctx, cancel := context.WithCancel(context.Background())
	if err := s.pollAll(ctx); err != nil {
		cancel()
		return nil, err
	}
	s.ReadAll()
	return func() {
		s.pollers.mu.Lock()
		s.pollers.ctx, s.pollers.byID = nil, nil
		s.pollers.mu.Unlock()
		cancel()
		s.pollers.running.Wait()
		if err := s.saveReadTimes(); err != nil {
			s.Log.Error("the times of the last reads could not be stored", "error", err)
		}
	}, nil
}

// pollAll lists the sources under the lock. Requests go on while a restore
// starts the work again, and a source saved just then must not miss its poller.
func (s *Service) pollAll(ctx context.Context) error {
	s.pollers.mu.Lock()
	defer s.pollers.mu.Unlock()
	sources, err := s.Outside()
	if err != nil {
		return err
	}
	s.pollers.ctx, s.pollers.byID = ctx, map[db.ID]*poller{}
	for _, source := range sources {
		s.startPoller(source, nil)
	}
	return nil
}

// poll gives a source that was just read a poller, in place of any it had.
func (s *Service) poll(source Source, watch []string) {
	s.pollers.mu.Lock()
	defer s.pollers.mu.Unlock()
	if old, ok := s.pollers.byID[source.ID]; ok {
		old.cancel()
	}
	if s.pollers.ctx != nil {
		s.startPoller(source, watch)
	}
}

// startPoller needs the lock of the pollers.
func (s *Service) startPoller(source Source, watch []string) {
	ctx, cancel := context.WithCancel(s.pollers.ctx)
	p := &poller{Service: s, id: source.ID, user: source.UserID, place: source.Place, cancel: cancel, wake: make(chan struct{}, 1)}
	s.pollers.byID[source.ID] = p
	s.pollers.running.Go(func() {
		// A random phase spreads the reads of many sources over the interval.
		p.readWithin(min(s.Interval/2+rand.N(s.Interval/2+1), p.untilMidnight(source))) //nolint:gosec // no secret
		p.run(ctx, watch)
	})
}

func (ps *pollers) end(id db.ID) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if p, ok := ps.byID[id]; ok {
		p.cancel()
		delete(ps.byID, id)
	}
}

func (ps *pollers) each(fn func(*poller)) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	for _, p := range ps.byID {
		fn(p)
	}
}
