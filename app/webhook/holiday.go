package webhook

import (
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
)

// PauseAll pauses every webhook of an account that is on, or paused already, until
// a day begins. With the empty day it ends their pause. It returns how many that were.
func (s *Service) PauseAll(actor account.Actor, until calendar.Day) (int, error) {
	return db.WriteAndReturn(s.DB, func(tx *db.Tx) (int, error) {
		if err := s.checkPause(tx, actor.Owner, until); err != nil {
			return 0, err
		}
		webhooks, err := s.loadAll(tx, `user_id = ? AND (paused_until != '' OR switch = 'aktiv' AND ? != '')`,
			actor.Owner.ID, string(until))
		if err != nil {
			return 0, err
		}
		for _, w := range webhooks {
			state, err := s.withPause(tx, w.State, until)
			if err != nil {
				return 0, err
			}
			if err := s.setState(tx, actor.Person.Name, w, state); err != nil {
				return 0, err
			}
		}
		return len(webhooks), nil
	})
}

func (s *Service) checkPause(tx *db.Tx, owner account.User, until calendar.Day) error {
	if until != "" && until <= calendar.DayOf(tx.Now, s.Zone(owner)) {
		return fault.Field("pauseBis", "webhook.pause_past")
	}
	return nil
}

func (s *Service) withPause(tx *db.Tx, state State, until calendar.Day) (State, error) {
	switch {
	case until == state.PausedUntil:
		return state, nil
	case until == "":
		return s.Rules.Switched(state, tx.Now, true), nil
	case state.Switch != On && state.PausedUntil == "":
		refusal := fault.New(fault.Conflict, "webhook.pause_not_on")
		refusal.Field = "pauseBis"
		return state, refusal
	}
	return s.Rules.Paused(state, tx.Now, until), nil
}

// endPauses switches on the webhooks whose day has begun, and returns when the next one's does.
// The day is stored and not its start, which moves with the owner's zone but not with the clock.
func (s *Service) endPauses(tx *db.Tx) (next time.Time, err error) {
	tomorrow := calendar.DayOf(tx.Now, time.UTC).Add(1) // no zone is further ahead
	// The dispatcher asks this in every round, and SQLite is much quicker with one column, even if it finds no row.
	ids, err := db.All(tx, db.Column[db.ID],
		`SELECT id FROM webhooks WHERE paused_until != '' AND paused_until <= ?`, string(tomorrow))
	if err != nil {
		return next, err
	}
	for _, id := range ids {
		w, err := s.load(tx, id)
		if err != nil {
			return next, err
		}
		owner, err := account.Get(tx, w.UserID)
		if err != nil {
			return next, err
		}
		end := w.PausedUntil.Start(s.Zone(owner))
		if end.After(tx.Now) {
			next = calendar.Sooner(next, end)
		} else if err := s.setState(tx, audit.System, w, s.Rules.Switched(w.State, tx.Now, true)); err != nil {
			return next, err
		}
	}
	return next, nil
}
