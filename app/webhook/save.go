package webhook

import (
	"errors"
	"slices"
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/transport/signature"
)

const (
	actionCreated   audit.Action = "webhook.angelegt"
	actionEdited    audit.Action = "webhook.geaendert"
	actionNewSecret audit.Action = "webhook.neues_geheimnis" //nolint:gosec // it is the name of an action
)

// ErrTwin warns of a second webhook to one flow, which knows only the first one's secret.
var ErrTwin = fault.Field("url", "webhook.twin")

// Create adds a webhook, which gets the current numbers at once. Its secret
// cannot be shown again.
func (s *Service) Create(actor account.Actor, draft Draft) (db.ID, signature.Secret, error) {
	secret := signature.NewSecret()
	id, err := db.WriteAndReturn(s.DB, func(tx *db.Tx) (db.ID, error) {
		count, err := db.Value[int](tx, `SELECT count(*) FROM webhooks WHERE user_id = ?`, actor.Owner.ID)
		if err != nil {
			return 0, err
		}
		if count >= MaxPerUser {
			return 0, fault.New(fault.Conflict, "webhook.limit", strconv.Itoa(MaxPerUser))
		}
		blank := Webhook{UserID: actor.Owner.ID, State: State{Switch: On, SetupUntil: tx.Now.Add(setupTime)}}
		w, err := s.revise(tx, actor, blank, draft)
		if err != nil {
			return 0, err
		}
		if !s.creations.Allow(actor.Owner.ID) {
			return 0, errTooManyProbes
		}
		return s.insert(tx, actor, w, secret)
	})
	return id, secret, err
}

func (s *Service) insert(tx *db.Tx, actor account.Actor, w Webhook, secret signature.Secret) (db.ID, error) {
	secretID, err := s.Vault.Seal(tx, string(secret))
	if err != nil {
		return 0, err
	}
	id, err := tx.Insert(`INSERT INTO webhooks
		(user_id, name, set_up_by, origin, path_id, receiver, settings, secret_id, login_id, switch, approved, device)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		w.UserID, w.Name, w.SetUpBy, w.Origin, w.pathID, w.Receiver, w.settings, secretID, w.loginID,
		string(w.Switch), w.Approved, newDevice())
	if err != nil {
		return 0, err
	}
	if err := saveState(tx, id, w.State); err != nil {
		return 0, err
	}
	w.ID = id
	if err := s.phoneSaved(tx, w, nil); err != nil {
		return 0, err
	}
	tx.AfterCommit(s.lane.Wake)
	return id, audit.Record(tx, actor.Person.Name, actionCreated, w.subject())
}

// Update changes the given fields of one of an account's webhooks.
func (s *Service) Update(actor account.Actor, id db.ID, draft Draft) error {
	return s.DB.Write(func(tx *db.Tx) error {
		old, err := s.loadOwn(tx, actor.Owner.ID, id)
		if err != nil {
			return err
		}
		w, err := s.revise(tx, actor, old, draft)
		if err != nil {
			return err
		}
		if err := draft.Seen.Check(old.Version(), w.Version()); err != nil {
			return err
		}
		if reroutes(old, w) && !s.probes.Allow(actor.Owner.ID) {
			return errTooManyProbes
		}
		if err := s.turn(tx, actor.Person.Name, old, w.State); err != nil {
			return err
		}
		return s.update(tx, actor, old, w)
	})
}

func (s *Service) update(tx *db.Tx, actor account.Actor, old, w Webhook) error {
	retimed := w.Refresh != old.Refresh || w.Revive != old.Revive
	relabelled := w.Name != old.Name || w.site != old.site || w.maker != old.maker
	if !reroutes(old, w) && !retimed && !relabelled && len(field.Changed(old.kind, w.kind)) == 0 {
		return nil
	}
	err := tx.Exec(`UPDATE webhooks SET name = ?, set_up_by = ?, origin = ?, path_id = ?, receiver = ?, settings = ?,
		login_id = ? WHERE id = ?`, w.Name, w.SetUpBy, w.Origin, w.pathID, w.Receiver, w.settings, w.loginID, w.ID)
	if err != nil {
		return err
	}
	if err := s.phoneSaved(tx, w, old.kind); err != nil {
		return err
	}
	if w.Refresh != old.Refresh {
		s.refreshes.plan(w.ID, max(w.LastStart.Add(w.Refresh).Sub(tx.Now), 0))
	}
	tx.AfterCommit(s.lane.Wake)
	return audit.Record(tx, actor.Person.Name, actionEdited, w.subject())
}

// revise returns a webhook as a draft leaves it, with its secrets sealed and its target approved.
func (s *Service) revise(tx *db.Tx, actor account.Actor, old Webhook, draft Draft) (Webhook, error) {
	if err := actor.Check(tx); err != nil {
		return old, err
	}
	w, err := draft.over(old, actor.Owner, s.Rules)
	if err != nil {
		return w, err
	}
	w, err = draft.asPhone(actor, old, w)
	if err != nil {
		return w, err
	}
	w.Approved, err = s.approve(tx, actor, old, w, draft)
	if err != nil {
		return w, err
	}
	if err := s.refuseTakenPrefix(tx, old, w); err != nil {
		return w, err
	}
	w, err = s.seal(tx, old, w, draft)
	if err != nil {
		return w, err
	}
	if !w.sharesPlaceWith(old) {
		w.State, err = s.move(tx, actor, old, w, draft)
		if err != nil {
			return w, err
		}
	}
	if w.Address != old.Address {
		w.SetUpBy = actor.Person.ID
	}
	w.State, err = s.nextState(tx, actor, old, w, draft)
	return w, err
}

// nextState applies the rules that an edit sets off.
func (s *Service) nextState(tx *db.Tx, actor account.Actor, old, w Webhook, draft Draft) (State, error) {
	if w.Refresh == 0 && old.Refresh > 0 {
		w.State = s.Rules.Unrefreshed(w.State)
	}
	w.State = s.Rules.Revived(w.State, tx.Now, input.Or(draft.Revive, w.Revive))
	state, err := s.switched(tx, actor, w, draft)
	if err != nil {
		return state, err
	}
	if reroutes(old, w) || w.Approved != old.Approved {
		state = s.Rules.Edited(state, tx.Now)
	}
	return state, nil
}

// approve reports whether a webhook's target is approved. Only a new target is put to the
// list, so that an admin who renames a webhook does not approve a removed one again.
func (s *Service) approve(tx *db.Tx, actor account.Actor, old, w Webhook, draft Draft) (bool, error) {
	switch {
	case draft.Ask:
		return s.Targets.Ask(tx, actor, "url", w.Need())
	case old.ID == 0 || w.Need().String() != old.Need().String():
		return true, s.Targets.Require(tx, actor, "url", w.Need())
	case w.Address == old.Address:
		return old.Approved, nil
	}
	_, err := s.Targets.Permit(tx, actor, "url", w.Need())
	return old.Approved, err
}

// seal stores path and login if they have changed, and leaves no login in the kind's settings.
func (s *Service) seal(tx *db.Tx, old, w Webhook, draft Draft) (_ Webhook, err error) {
	if w.Address != old.Address {
		w.pathID, err = s.Vault.Replace(tx, old.pathID, w.Path())
		if err != nil {
			return w, err
		}
	}
	var login string
	w.settings, login = field.Store(w.kind)
	if err := field.SetCredential(w.kind, ""); err != nil {
		return w, err
	}
	if !draft.givesLogin(w.kind) && w.Origin == old.Origin { // a login never follows the address to another origin
		return w, nil
	}
	if stored, err := s.Vault.Open(tx, old.loginID); err == nil && stored == login {
		return w, nil
	}
	w.loginID, err = s.Vault.Replace(tx, old.loginID, login)
	return w, err
}

// move returns the state of a webhook that delivers to another place than before.
func (s *Service) move(tx *db.Tx, actor account.Actor, old, w Webhook, draft Draft) (State, error) {
	if err := keepLock(tx, actor.Person, old); err != nil {
		return w.State, err
	}
	state, err := s.obeyLocks(tx, actor.Person, w)
	if err != nil || !draft.WarnOfTwin || w.kind.Traits().Path == nil {
		return state, err
	}
	others, err := s.loadAll(tx, `origin = ? AND receiver = ? AND id IS NOT ?`, w.Origin, w.Receiver, w.ID)
	if slices.ContainsFunc(others, w.sharesPlaceWith) {
		return state, ErrTwin
	}
	return state, err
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
			if err := s.turn(tx, actor.Person.Name, w, s.Rules.Restarted(w.State, tx.Now)); err != nil {
				return err
			}
		}
		w.secretID, err = s.Vault.Replace(tx, w.secretID, string(secret))
		if err != nil {
			return err
		}
		if err := tx.Exec(`UPDATE webhooks SET secret_id = ? WHERE id = ?`, w.secretID, id); err != nil {
			return err
		}
		return audit.Record(tx, actor.Person.Name, actionNewSecret, w.subject())
	})
}
