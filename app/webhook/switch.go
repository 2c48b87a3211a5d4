package webhook

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
)

var switchActions = map[Switch]audit.Action{
	On: "webhook.eingeschaltet", Off: "webhook.ausgeschaltet", Locked: "webhook.gesperrt",
}

// SwitchAsAdmin switches anyone's webhook. Off is a lock that only an admin lifts.
func (s *Service) SwitchAsAdmin(admin account.User, id db.ID, on bool) error {
	return s.DB.Write(func(tx *db.Tx) error {
		w, err := s.load(tx, id)
		if err != nil {
			return err
		}
		if on {
			return s.turn(tx, admin, w, On)
		}
		return s.turn(tx, admin, w, Locked)
	})
}

func (s *Service) switchOwn(tx *db.Tx, actor account.Actor, id db.ID, on bool) error {
	w, err := s.loadOwn(tx, actor.Owner.ID, id)
	switch {
	case err != nil:
		return err
	case on && w.Switch == Locked && !actor.Person.Admin:
		return fault.New(fault.Forbidden, "webhook.locked")
	case on:
		return s.turn(tx, actor.Person, w, On)
	case w.Switch == Locked:
		return nil
	}
	return s.turn(tx, actor.Person, w, Off)
}

func (s *Service) turn(tx *db.Tx, person account.User, w Webhook, to Switch) error {
	if w.Switch == to {
		return nil
	}
	w.Switch = to
	if err := saveState(tx, w.ID, s.Rules.Restarted(w.State, tx.Now)); err != nil {
		return err
	}
	tx.AfterCommit(s.lane.Wake)
	return audit.Record(tx, person.Name, switchActions[to], w.subject())
}
