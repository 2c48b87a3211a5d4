package webhook

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
)

const actionDeleted audit.Action = "webhook.geloescht"

// Delete removes one of an account's webhooks with its history.
func (s *Service) Delete(actor account.Actor, id db.ID) error {
	if _, err := s.loadOwn(s.DB, actor.Owner.ID, id); err != nil {
		return err
	}
	return s.remove(actor.Person, id)
}

// DeleteAsAdmin removes anyone's webhook with its history.
func (s *Service) DeleteAsAdmin(admin account.User, id db.ID) error { return s.remove(admin, id) }

func (s *Service) remove(person account.User, id db.ID) error {
	return s.DB.Write(func(tx *db.Tx) error {
		w, err := s.load(tx, id)
		if err != nil {
			return err
		}
		endsLock := w.Switch == Locked && person.Admin
		if endsLock {
			if err := storeLock(tx, w, false); err != nil {
				return err
			}
		}
		tx.AfterCommit(s.brokers.Wake)
		if err := tx.Exec(`DELETE FROM webhooks WHERE id = ?`, id); err != nil {
			return err
		}
		if err := w.record(tx, person.Name, actionDeleted); err != nil || !endsLock {
			return err
		}
		return s.Targets.Review(tx)
	})
}
