package webhook

import (
	"encoding/json"
	"errors"
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/transport/signature"
	"zaehlwerk/app/webhook/receiver"
)

const (
	actionCreated   audit.Action = "webhook.angelegt"
	actionEdited    audit.Action = "webhook.geaendert"
	actionNewSecret audit.Action = "webhook.neues_geheimnis" //nolint:gosec // it is the name of an action
)

// Create adds a webhook, which gets the current numbers at once. Its secret
// cannot be shown again.
func (s *Service) Create(actor account.Actor, draft Draft) (db.ID, signature.Secret, error) {
	w, err := draft.over(Webhook{UserID: actor.Owner.ID, State: State{Switch: On, Approved: true}}, actor.Owner)
	if err != nil {
		return 0, "", err
	}
	if !input.Or(draft.Active, true) {
		w.Switch = Off
	}
	secret := signature.NewSecret()
	id, err := db.WriteAndReturn(s.DB, func(tx *db.Tx) (db.ID, error) {
		count, err := db.Value[int](tx, `SELECT count(*) FROM webhooks WHERE user_id = ?`, actor.Owner.ID)
		if err != nil {
			return 0, err
		}
		if count >= MaxPerUser {
			return 0, fault.New(fault.Conflict, "webhook.limit", strconv.Itoa(MaxPerUser))
		}
		if err := s.Targets.Require(tx, actor, "url", w.Need()); err != nil {
			return 0, err
		}
		if w.loginID, err = s.storeLogin(tx, w, input.Or(draft.Login, receiver.Login{})); err != nil {
			return 0, err
		}
		if !s.creations.Allow(actor.Owner.ID) {
			return 0, errTooManyProbes
		}
		return s.insert(tx, actor, w, secret)
	})
	return id, secret, err
}

func (s *Service) insert(tx *db.Tx, actor account.Actor, w Webhook, secret signature.Secret) (id db.ID, err error) {
	if w.secretID, err = s.Vault.Seal(tx, string(secret)); err != nil {
		return 0, err
	}
	if w.pathID, err = s.Vault.Seal(tx, w.Path()); err != nil {
		return 0, err
	}
	if id, err = tx.Insert(`INSERT INTO webhooks (user_id, name, path_id, origin, receiver, prefix, counter, secret_id, login_id, switch, approved)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, true)`,
		w.UserID, w.Name, w.pathID, w.Origin, w.Receiver, w.Prefix, string(w.Counter), w.secretID, w.loginID, string(w.Switch)); err != nil {
		return 0, err
	}
	if err := saveState(tx, id, s.Rules.Edited(w.State, tx.Now)); err != nil {
		return 0, err
	}
	tx.AfterCommit(s.lane.Wake)
	return id, audit.Record(tx, actor.Person.Name, actionCreated, w.subject())
}

// Update changes the given fields of one of the user's webhooks.
func (s *Service) Update(actor account.Actor, id db.ID, draft Draft) error {
	return s.DB.Write(func(tx *db.Tx) error {
		if draft.Active != nil {
			if err := s.switchOwn(tx, actor, id, *draft.Active); err != nil {
				return err
			}
		}
		return s.edit(tx, actor, id, draft)
	})
}

func (s *Service) edit(tx *db.Tx, actor account.Actor, id db.ID, draft Draft) error {
	old, err := s.loadOwn(tx, actor.Owner.ID, id)
	if err != nil {
		return err
	}
	w, err := draft.over(old, actor.Owner)
	if err != nil {
		return err
	}
	aimed := draft.URL != nil || draft.Receiver != nil
	if aimed {
		if err := s.Targets.Require(tx, actor, "url", w.Need()); err != nil {
			return err
		}
	}
	if draft.Login != nil || w.Origin != old.Origin { // a login never follows the address to another origin
		if w.loginID, err = s.storeLogin(tx, old, input.Or(draft.Login, receiver.Login{})); err != nil {
			return err
		}
	}
	if w == old {
		return nil
	}
	if w.Address != old.Address {
		if w.pathID, err = s.Vault.Replace(tx, old.pathID, w.Path()); err != nil {
			return err
		}
	}
	if err := tx.Exec(`UPDATE webhooks SET name = ?, path_id = ?, origin = ?, receiver = ?, prefix = ?, counter = ?, login_id = ? WHERE id = ?`,
		w.Name, w.pathID, w.Origin, w.Receiver, w.Prefix, string(w.Counter), w.loginID, id); err != nil {
		return err
	}
	if w.Route != old.Route || w.loginID != old.loginID {
		if !s.probes.Allow(actor.Owner.ID) {
			return errTooManyProbes
		}
		w.Approved = w.Approved || aimed
		if err := saveState(tx, id, s.Rules.Edited(w.State, tx.Now)); err != nil {
			return err
		}
		tx.AfterCommit(s.lane.Wake)
	}
	return audit.Record(tx, actor.Person.Name, actionEdited, w.subject())
}

// storeLogin replaces a webhook's login and returns its id, which stays the same if the login does.
func (s *Service) storeLogin(tx *db.Tx, w Webhook, typed receiver.Login) (db.ID, error) {
	login, err := typed.Clean()
	if err != nil {
		return 0, err
	}
	if stored, err := s.login(tx, w); err == nil && stored == login {
		return w.loginID, nil
	}
	var text []byte
	if login != (receiver.Login{}) {
		text, _ = json.Marshal(login) //nolint:gosec // strings always marshal, and the text is sealed next
	}
	return s.Vault.Replace(tx, w.loginID, string(text))
}

// NewSecret ends a webhook's secret at once, for waiting retries too, and returns the next.
func (s *Service) NewSecret(actor account.Actor, id db.ID) (signature.Secret, error) {
	secret := signature.NewSecret()
	return secret, s.DB.Write(func(tx *db.Tx) error {
		w, err := s.loadOwn(tx, actor.Owner.ID, id)
		if err != nil {
			return err
		}
		if _, err := s.Vault.Open(tx, w.secretID); errors.Is(err, vault.ErrLost) { // it could send nothing until now
			if err := saveState(tx, id, s.Rules.Restarted(w.State, tx.Now)); err != nil {
				return err
			}
			tx.AfterCommit(s.lane.Wake)
		}
		if w.secretID, err = s.Vault.Replace(tx, w.secretID, string(secret)); err != nil {
			return err
		}
		if err := tx.Exec(`UPDATE webhooks SET secret_id = ? WHERE id = ?`, w.secretID, id); err != nil {
			return err
		}
		return audit.Record(tx, actor.Person.Name, actionNewSecret, w.subject())
	})
}
