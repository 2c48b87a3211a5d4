package webhook

import (
	"cmp"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/household/audit"
)

// An admin's lock switches one webhook off. While it stands, whatever is newly pointed at
// the same origin, for that account or by the person who set the webhook up, needs an
// admin's approval. So a new webhook is no way round it, even after deleting the old one.

var (
	errLocked     = fault.New(fault.Forbidden, "webhook.locked")
	errLockStands = &approval.MissingError{
		Refusal: &fault.Error{Kind: fault.Forbidden, Field: "url", Message: i18n.M("lock.stands")},
	}
)

// lockStands reports whether a lock concerns what a person points at an origin for an account.
func lockStands(q db.Querier, owner, person db.ID, origin string) (bool, error) {
	return db.Value[bool](q, `SELECT EXISTS (
		SELECT 1 FROM locks WHERE origin IN (?, '') AND (user_id = ? OR person_id = ?))`, origin, owner, person)
}

// SwitchAsAdmin switches anyone's webhook. Off is a lock that only an admin lifts.
// Lifting it leaves off what the owner has switched off.
func (s *Service) SwitchAsAdmin(admin account.User, id db.ID, on bool) error {
	return s.DB.Write(func(tx *db.Tx) error {
		w, err := s.load(tx, id)
		switch {
		case err != nil:
			return err
		case !on:
			return s.setState(tx, admin.Name, w, s.Rules.Locked(w.State, tx.Now))
		case w.Switch == Locked:
			err = s.setState(tx, admin.Name, w, s.Rules.Unlocked(w.State, tx.Now))
			if err != nil {
				return err
			}
			return s.Targets.Review(tx)
		}
		return s.setState(tx, admin.Name, w, s.Rules.Switched(w.State, tx.Now, true))
	})
}

// storeLock follows a webhook's switch into or out of the locked position.
func storeLock(tx *db.Tx, w Webhook, locked bool) error {
	if !locked {
		return tx.Exec(`DELETE FROM locks WHERE webhook_id = ?`, w.ID)
	}
	return tx.Exec(`INSERT INTO locks (webhook_id, user_id, person_id, origin) VALUES (?, ?, ?, ?)`,
		w.ID, w.UserID, w.SetUpBy, w.Origin)
}

// Lock is an admin's lock that has outlived its webhook.
type Lock struct {
	ID    db.ID
	Owner string
	// Origin is empty for a lock that holds everywhere.
	Origin string
}

const locksLeft = `SELECT locks.id, name, origin FROM locks JOIN users ON users.id = user_id WHERE webhook_id IS NULL`

func (l *Lock) fields() []any { return []any{&l.ID, &l.Owner, &l.Origin} }

// LocksLeft returns the locks that have outlived their webhooks, oldest first.
func (s *Service) LocksLeft() ([]Lock, error) {
	return db.All(s.DB, (*Lock).fields, locksLeft+` ORDER BY locks.id`)
}

// LiftLock ends one of [Service.LocksLeft], and starts what waited for that alone.
func (s *Service) LiftLock(admin account.User, id db.ID) error {
	return s.DB.Write(func(tx *db.Tx) error {
		lock, err := db.One(tx, (*Lock).fields, locksLeft+` AND locks.id = ?`, id)
		if err != nil {
			return err
		}
		if err := tx.Exec(`DELETE FROM locks WHERE id = ?`, id); err != nil {
			return err
		}
		if err := audit.Record(tx, admin.Name, actionUnlocked, lock.Owner+": "+cmp.Or(lock.Origin, "*")); err != nil {
			return err
		}
		return s.Targets.Review(tx)
	})
}
