package source

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"zaehlwerk/app/account"
	"zaehlwerk/app/approval"
	"zaehlwerk/app/db"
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
	sources, err := s.Outside()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	s.pollers.mu.Lock()
	s.pollers.ctx, s.pollers.byID = ctx, map[db.ID]*poller{}
	s.pollers.mu.Unlock()
	for _, source := range sources {
		s.poll(source, nil)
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

// poll gives a source that was just read a poller, in place of any it had.
func (s *Service) poll(source Source, watch []string) {
	s.pollers.end(source.ID)
	s.pollers.mu.Lock()
	defer s.pollers.mu.Unlock()
	if s.pollers.ctx == nil {
		return
	}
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

// ReadAll has every source read soon, one shortly after another.
func (s *Service) ReadAll() {
	const gap = 100 * time.Millisecond
	var delay time.Duration
	s.pollers.each(func(p *poller) {
		p.readWithin(delay % s.Interval)
		delay += gap
	})
}

// ApprovalsChanged has the sources find out whether they may still be read.
func (s *Service) ApprovalsChanged(tx *db.Tx, _ approval.Lines) error {
	tx.AfterCommit(s.ReadAll)
	return nil
}

// zoneChanged has a user's sources read, since their today and their midnight have moved.
func (s *Service) zoneChanged(tx *db.Tx, user account.User) error {
	tx.AfterCommit(func() {
		s.pollers.each(func(p *poller) {
			if p.user == user.ID {
				p.readWithin(0)
			}
		})
	})
	return nil
}

// Poke has the source with that token read after the wait, and with it
// everyone's sources on the same place, since documents are shared.
func (s *Service) Poke(token string) error {
	place, err := db.Value[string](s.DB, `SELECT place FROM sources WHERE poke_token = ?`, token)
	if err != nil {
		return err
	}
	s.pollers.each(func(p *poller) {
		if p.place == place {
			p.poke()
		}
	})
	return nil
}
