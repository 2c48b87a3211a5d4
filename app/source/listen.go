package source

import (
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/approval"
)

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

// ZoneChanged has a user's sources read, since their today and their midnight have moved.
func (s *Service) ZoneChanged(tx *db.Tx, user account.User) error {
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
