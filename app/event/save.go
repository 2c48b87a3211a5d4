package event

import (
	"context"
	"slices"
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/transport/signature"
)

const (
	actionCreated audit.Action = "ereignis_webhook.angelegt"
	actionEdited  audit.Action = "ereignis_webhook.geaendert"
)

// Create adds a webhook, which gets the events published from now on.
func (s *Service) Create(ctx context.Context, admin account.User, draft Draft) (db.ID, signature.Secret, error) {
	if err := s.admit(ctx, draft, ""); err != nil {
		return 0, "", err
	}
	w, err := draft.over(Webhook{Switch: switchFor(input.Or(draft.Active, true))})
	if err != nil {
		return 0, "", err
	}
	secret := signature.NewSecret()
	err = s.DB.Write(func(tx *db.Tx) error {
		count, err := db.Value[int](tx, `SELECT count(*) FROM event_webhooks`)
		if err != nil {
			return err
		}
		if count >= maxWebhooks {
			return fault.New(fault.Conflict, "event.limit", strconv.Itoa(maxWebhooks))
		}
		w.secretID, err = s.Vault.Seal(tx, string(secret))
		if err != nil {
			return err
		}
		w.pathID, err = s.Vault.Seal(tx, w.Path())
		if err != nil {
			return err
		}
		w.ID, err = tx.Insert(`INSERT INTO event_webhooks (origin, path_id, types, surveys, switch, secret_id)
			VALUES (?, ?, ?, ?, ?, ?)`,
			w.Origin, w.pathID, db.JSON(&w.Types), db.JSON(&w.Surveys), string(w.Switch), w.secretID)
		if err != nil {
			return err
		}
		return audit.Record(tx, admin.Name, actionCreated, w.subject())
	})
	return w.ID, secret, err
}

// Update changes the given fields. Pending deliveries follow a new address.
func (s *Service) Update(ctx context.Context, admin account.User, id db.ID, draft Draft) error {
	stored, err := s.loadWhole(s.DB, id)
	if err != nil {
		return err
	}
	if err := s.admit(ctx, draft, stored.URL); err != nil {
		return err
	}
	err = s.DB.Write(func(tx *db.Tx) error {
		w, err := s.edit(tx, admin, id, draft)
		if err != nil || draft.Active == nil {
			return err
		}
		return setSwitch(tx, admin.Name, w, switchFor(*draft.Active))
	})
	if err != nil {
		return err
	}
	return s.DB.Prune(context.Background(), failStranded, id)
}

func (s *Service) edit(tx *db.Tx, admin account.User, id db.ID, draft Draft) (Webhook, error) {
	old, err := s.loadWhole(tx, id)
	if err != nil {
		return old, err
	}
	w, err := draft.over(old)
	sameFilters := slices.Equal(w.Types, old.Types) && slices.Equal(w.Surveys, old.Surveys)
	if err != nil || w.Address == old.Address && sameFilters {
		return w, err
	}
	if err := draft.Seen.Check(old.Version(), w.Version()); err != nil {
		return w, err
	}
	if w.Address != old.Address {
		w.pathID, err = s.Vault.Replace(tx, old.pathID, w.Path())
		if err != nil {
			return w, err
		}
		// How another address did says nothing of this one.
		err := tx.Exec(`UPDATE event_webhooks SET failures = 0, last_delivery = NULL WHERE id = ?`, id)
		if err != nil {
			return w, err
		}
	}
	if err := tx.Exec(`UPDATE event_webhooks SET path_id = ?, origin = ?, types = ?, surveys = ? WHERE id = ?`,
		w.pathID, w.Origin, db.JSON(&w.Types), db.JSON(&w.Surveys), id); err != nil {
		return w, err
	}
	return w, audit.Record(tx, admin.Name, actionEdited, w.subject())
}
