package source

import (
	"context"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/maintenance"
)

// Resume has every source read after a time in which nothing was read or pushed.
func (s *Service) Resume() {
	s.pollers.mu.Lock()
	s.pollers.resumed = time.Now()
	s.pollers.mu.Unlock()
	s.readAllSoon()
}

// readAllSoon spreads the reads, one shortly after another.
func (s *Service) readAllSoon() {
	const gap = 100 * time.Millisecond
	var delay time.Duration
	s.pollers.each(func(p *poller) {
		p.readSoon(delay % s.Interval)
		delay += gap
	})
}

// AwaitFirstReads has every source read at once. It returns when each is recorded or has failed,
// sleeping ones too, or when ctx ends. During maintenance it waits for the end of that.
func (s *Service) AwaitFirstReads(ctx context.Context) {
	s.await(ctx, func(p *poller) <-chan struct{} { return p.readAtOnce() })
}

// ReadNow reads one of the account's sources, whenever its next read is due. It returns once that is recorded.
func (s *Service) ReadNow(ctx context.Context, owner, id db.ID) error {
	if _, err := s.Get(owner, id); err != nil {
		return err
	}
	if err := maintenance.Refuse(s.DB); err != nil {
		return err
	}
	s.await(ctx, func(p *poller) <-chan struct{} {
		if p.id != id {
			return nil
		}
		return p.readAtOnce()
	})
	return nil
}

// await lets plan ask each poller for a read, and waits for those for which it returns a channel.
func (s *Service) await(ctx context.Context, plan func(*poller) <-chan struct{}) {
	recorded := map[*poller]<-chan struct{}{}
	s.pollers.each(func(p *poller) {
		if done := plan(p); done != nil {
			recorded[p] = done
		}
	})
	for p, done := range recorded {
		select {
		case <-done:
		case <-p.ended: // it was deleted, or saved with a read of its own
		case <-ctx.Done():
		}
	}
}

// ZoneChanged has an account's sources read, since its today and its midnight have moved.
func (s *Service) ZoneChanged(tx *db.Tx, user account.User) error {
	tx.AfterCommit(func() {
		s.pollers.each(func(p *poller) {
			if p.owner == user.ID {
				p.readSoon(0)
			}
		})
	})
	return nil
}

// AccountDeleted forgets the sources that go with an account.
func (s *Service) AccountDeleted(tx *db.Tx, user account.User) error {
	ids, err := db.All(tx, db.Column[db.ID], `SELECT id FROM sources WHERE user_id = ?`, user.ID)
	for _, id := range ids {
		tx.AfterCommit(func() { s.forget(id) })
	}
	return err
}
