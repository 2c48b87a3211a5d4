package webhook

import (
	"crypto/rand"
	"errors"
	"slices"
	"strconv"
	"strings"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/approval"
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
		w.ID, err = s.insert(tx, actor, w, secret)
		if err != nil || w.Approved() {
			return w.ID, err
		}
		return w.ID, s.Targets.AskWhileSaving(tx, actor, w.ID)
	})
	return id, secret, err
}

func (s *Service) insert(tx *db.Tx, actor account.Actor, w Webhook, secret signature.Secret) (db.ID, error) {
	secretID, err := s.Vault.Seal(tx, string(secret))
	if err != nil {
		return 0, err
	}
	id, err := tx.Insert(`INSERT INTO webhooks
		(user_id, name, set_up_by, origin, path_id, receiver, settings, secret_id, login_id, switch, device)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		w.UserID, w.Name, w.SetUpBy, w.Origin, w.pathID, w.Receiver, w.settings, secretID, w.loginID,
		string(w.Switch), newUniqueID())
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
	return id, w.record(tx, actor.Person.Name, actionCreated)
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
		if err := s.setState(tx, actor.Person.Name, old, w.State); err != nil {
			return err
		}
		if err := s.update(tx, actor, old, w); err != nil {
			return err
		}
		if repoints(old, w) && w.Approval == approval.Unasked {
			return s.Targets.AskWhileSaving(tx, actor, id)
		}
		if w.Switch != old.Switch && (old.Switch == Locked || !w.Approved()) { // a lock may have ceased to apply
			return s.Targets.Review(tx)
		}
		return nil
	})
}

func (s *Service) update(tx *db.Tx, actor account.Actor, old, w Webhook) error {
	retimed := w.Refresh != old.Refresh || w.Revive != old.Revive
	relabelled := w.Name != old.Name || w.site != old.site || w.maker != old.maker
	if !reroutes(old, w) && !retimed && !relabelled && len(field.Changed(old.kind, w.kind)) == 0 {
		return nil
	}
	err := tx.Exec(`UPDATE webhooks SET name = ?, set_up_by = iif(?, ?, set_up_by),
		origin = ?, path_id = ?, receiver = ?, settings = ?, login_id = ?,
		approval_at = iif(approval = 'waiting', approval_at, NULL) WHERE id = ?`,
		w.Name, repoints(old, w), w.SetUpBy, w.Origin, w.pathID, w.Receiver, w.settings, w.loginID, w.ID)
	if err != nil {
		return err
	}
	if err := s.phoneSaved(tx, w, old.kind); err != nil {
		return err
	}
	if reroutes(old, w) {
		if err := forgetUnconfirmed(tx, w.ID); err != nil {
			return err
		}
	}
	if w.Refresh != old.Refresh {
		s.refreshes.plan(w.ID, max(w.LastStart.Add(w.Refresh).Sub(tx.Now), 0))
	}
	tx.AfterCommit(s.lane.Wake)
	return w.record(tx, actor.Person.Name, actionEdited)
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
	if repoints(old, w) {
		to, err := s.approvalAfter(tx, actor, old, w, draft.Ask)
		if err != nil {
			return w, err
		}
		w.State, w.SetUpBy = s.Rules.Decided(w.State, tx.Now, to), actor.Person.ID
	}
	if err := s.refuseTakenPrefix(tx, old, w); err != nil {
		return w, err
	}
	w, err = s.seal(tx, old, w, draft)
	if err != nil {
		return w, err
	}
	if draft.WarnOfTwin && w.flowAddress() != old.flowAddress() {
		if err := s.refuseTwin(tx, w); err != nil {
			return w, err
		}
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
	if reroutes(old, w) {
		state = s.Rules.Edited(state, tx.Now)
	}
	return state, nil
}

// seal stores path and login if they have changed, and leaves no login in the kind's settings.
func (s *Service) seal(tx *db.Tx, old, w Webhook, draft Draft) (_ Webhook, err error) {
	if w.Address != old.Address {
		w.pathID, err = s.Vault.Replace(tx, old.pathID, w.Path())
		if err != nil {
			return w, err
		}
	}
	if err := s.keepPassword(tx, old, w, draft); err != nil {
		return w, err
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

// flowAddress is the same for the spellings of an address that Node-RED takes for one.
func (r Route) flowAddress() string {
	plain, _, _ := strings.Cut(r.Path(), "?")
	return r.Origin + strings.ToLower(strings.TrimRight(plain, "/"))
}

func (s *Service) refuseTwin(tx *db.Tx, w Webhook) error {
	if w.kind.Traits().Path == nil {
		return nil
	}
	others, err := s.loadAll(tx, `origin = ? AND receiver = ? AND id IS NOT ?`, w.Origin, w.Receiver, w.ID)
	if slices.ContainsFunc(others, func(other Webhook) bool { return other.flowAddress() == w.flowAddress() }) {
		return ErrTwin
	}
	return err
}

// keepPassword adds the stored password to a user's name that was typed without one.
func (s *Service) keepPassword(tx *db.Tx, old, w Webhook, draft Draft) error {
	typed := w.kind.Access()
	if !draft.KeepPassword || !old.HasLogin() || typed.User == "" || typed.Password != "" {
		return nil
	}
	kind, err := s.unsealed(tx, old)
	if err != nil {
		return err
	}
	stored := kind.Access()
	if stored.Password != "" && w.Origin != old.Origin {
		return fault.Field("zugang", "login.password_again")
	}
	typed.Password = stored.Password
	return nil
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
			if err := s.setState(tx, actor.Person.Name, w, s.Rules.Restarted(w.State, tx.Now)); err != nil {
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
		return w.record(tx, actor.Person.Name, actionNewSecret)
	})
}

// newUniqueID makes a webhook's name among all others anywhere. Its id would repeat on another instance, and after a
// restore. Home Assistant knows its sensors by this, and a restore the devices that have ended.
func newUniqueID() string { return strings.ToLower(rand.Text()[:10]) }
