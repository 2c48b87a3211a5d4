package webhook

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
)

var switchActions = map[Switch]audit.Action{
	On: "webhook.eingeschaltet", Off: "webhook.ausgeschaltet", Locked: "webhook.gesperrt",
}

const actionUnlocked audit.Action = "webhook.entsperrt"

// switched returns a webhook's state after what a draft says of "aktiv" and "pauseBis".
func (s *Service) switched(tx *db.Tx, actor account.Actor, w Webhook, draft Draft) (_ State, err error) {
	pausing := draft.PausedUntil != nil && *draft.PausedUntil != ""
	switch {
	case draft.Active == nil:
	case *draft.Active:
		w.State, err = s.switchedOn(tx, actor.Person, w)
		if err != nil {
			return w.State, err
		}
	case !pausing: // a paused webhook is sent back as not active
		w.State = s.Rules.Switched(w.State, tx.Now, false)
	}
	if draft.PausedUntil == nil || *draft.PausedUntil == w.PausedUntil {
		return w.State, nil
	}
	if err := s.checkPause(tx, actor.Owner, *draft.PausedUntil); err != nil {
		return w.State, err
	}
	return s.withPause(tx, w.State, *draft.PausedUntil)
}

func (s *Service) switchedOn(tx *db.Tx, person account.User, w Webhook) (State, error) {
	switch {
	case w.Switch == On:
		return w.State, nil
	case w.Switch == Locked && !person.Admin:
		return w.State, errLocked
	case w.Switch == Locked:
		if err := forgetLocks(tx, w); err != nil {
			return w.State, err
		}
		w.State = s.Rules.Unlocked(w.State, tx.Now)
	}
	w.State = s.Rules.Switched(w.State, tx.Now, true)
	return s.obeyLocks(tx, person, w)
}

// turn stores a webhook's next state, and logs it if the switch has moved.
func (s *Service) turn(tx *db.Tx, actor string, w Webhook, to State) error {
	if to == w.State {
		return nil
	}
	if err := saveState(tx, w.ID, to); err != nil {
		return err
	}
	tx.AfterCommit(s.lane.Wake)
	tx.AfterCommit(s.phoneClock.Wake)
	switch {
	case to.Switch == w.Switch:
		return nil
	case to.Switch == Off && w.Switch == Locked:
		return audit.Record(tx, actor, actionUnlocked, w.subject())
	}
	return audit.Record(tx, actor, switchActions[to.Switch], w.subject())
}

// MemberLeft switches off the webhooks that someone set up for a group, so that its numbers no longer reach them.
func (s *Service) MemberLeft(tx *db.Tx, leaver account.Actor) error {
	webhooks, err := s.loadAll(tx, `user_id = ? AND set_up_by = ?`, leaver.Owner.ID, leaver.Person.ID)
	if err != nil {
		return err
	}
	for _, w := range webhooks {
		if err := s.turn(tx, audit.System, w, s.Rules.Switched(w.State, tx.Now, false)); err != nil {
			return err
		}
	}
	return nil
}
