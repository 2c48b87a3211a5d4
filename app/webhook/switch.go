package webhook

import (
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
)

var switchActions = map[Switch]audit.Action{
	On: "webhook.eingeschaltet", Off: "webhook.ausgeschaltet", Locked: "webhook.gesperrt",
	Orphaned: "webhook.ausgeschaltet",
}

const actionUnlocked audit.Action = "webhook.entsperrt"

// switched returns a webhook's state after what a draft says of "aktiv" and "pauseBis".
func (s *Service) switched(tx *db.Tx, actor account.Actor, w Webhook, draft Draft) (_ State, err error) {
	pausing := draft.PausedUntil != nil && *draft.PausedUntil != ""
	switch {
	case draft.Active == nil:
	case *draft.Active:
		w.State, err = s.switchedOn(tx, actor, w)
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

func (s *Service) switchedOn(tx *db.Tx, actor account.Actor, w Webhook) (State, error) {
	switch {
	case w.Switch == On:
		return w.State, nil
	case w.Switch == Locked && !actor.Person.Admin:
		return w.State, errLocked
	case w.Switch == Locked:
		w.State = s.Rules.Unlocked(w.State, tx.Now)
	}
	return s.Rules.Switched(w.State, tx.Now, true), takeOver(tx, actor, w)
}

// takeOver ties a group's webhook to the member who switches it on, if whoever set it up is no member any more.
func takeOver(tx *db.Tx, actor account.Actor, w Webhook) error {
	if !actor.Owner.IsGroup || w.SetUpBy == w.UserID {
		return nil
	}
	members, err := account.People(tx, w.UserID)
	if err != nil || slices.ContainsFunc(members, func(member account.User) bool { return member.ID == w.SetUpBy }) {
		return err
	}
	return tx.Exec(`UPDATE webhooks SET set_up_by = ? WHERE id = ?`, actor.Person.ID, w.ID)
}

// setState stores a webhook's next state. If the switch has moved, lock and audit log follow it.
func (s *Service) setState(tx *db.Tx, actor string, w Webhook, to State) error {
	if to == w.State {
		return nil
	}
	if err := saveState(tx, w.ID, to); err != nil {
		return err
	}
	tx.AfterCommit(s.lane.Wake)
	tx.AfterCommit(s.wakePhones)
	if to.Switch == w.Switch {
		return nil
	}
	if err := storeLock(tx, w, to.Switch == Locked); err != nil {
		return err
	}
	if to.Switch == Off && w.Switch == Locked {
		return w.record(tx, actor, actionUnlocked)
	}
	return w.record(tx, actor, switchActions[to.Switch])
}

// MemberLeft switches off the webhooks that someone set up for a group, so that its numbers no longer reach them.
func (s *Service) MemberLeft(tx *db.Tx, leaver account.Actor) error {
	webhooks, err := s.loadAll(tx, `user_id = ? AND set_up_by = ?`, leaver.Owner.ID, leaver.Person.ID)
	if err != nil {
		return err
	}
	for _, w := range webhooks {
		if err := s.setState(tx, audit.System, w, s.Rules.Orphaned(w.State, tx.Now)); err != nil {
			return err
		}
	}
	return nil
}

// Ties lists the groups' webhooks that are in use, with the members who set them up.
func (s *Service) Ties(q db.Querier) (account.Ties, error) {
	return db.All(q, (*account.Tie).Fields, `SELECT user_id, set_up_by, ?, name FROM webhooks
		WHERE user_id IN (SELECT id FROM users WHERE is_group) AND (switch != 'aus' OR paused_until != '')
		ORDER BY id`, string(account.TiedWebhook))
}
