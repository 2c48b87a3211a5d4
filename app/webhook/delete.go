package webhook

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
)

const actionDeleted audit.Action = "webhook.geloescht"

// Delete removes one of the user's webhooks with its history.
func (s *Service) Delete(actor account.Actor, id db.ID) error {
	if _, err := s.loadOwn(s.DB, actor.Owner.ID, id); err != nil {
		return err
	}
	return s.DeleteAsAdmin(actor.Person, id)
}

// DeleteAsAdmin removes anyone's webhook with its history.
func (s *Service) DeleteAsAdmin(admin account.User, id db.ID) error {
	return s.DB.Write(func(tx *db.Tx) error {
		w, err := s.load(tx, id)
		if err != nil {
			return err
		}
		if err := keepLock(tx, admin, w); err != nil {
			return err
		}
		tx.AfterCommit(s.brokers.Wake)
		if err := tx.Exec(`DELETE FROM webhooks WHERE id = ?`, id); err != nil {
			return err
		}
		return audit.Record(tx, admin.Name, actionDeleted, w.subject())
	})
}
