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
	actionDeleted audit.Action = "ereignis_webhook.geloescht"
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
		if w.secretID, err = s.Vault.Seal(tx, string(secret)); err != nil {
			return err
		}
		if w.pathID, err = s.Vault.Seal(tx, w.Path()); err != nil {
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
		return turn(tx, admin.Name, w, switchFor(*draft.Active))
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
	if err != nil || w.Address == old.Address && slices.Equal(w.Types, old.Types) && slices.Equal(w.Surveys, old.Surveys) {
		return w, err
	}
	if w.Address != old.Address {
		if w.pathID, err = s.Vault.Replace(tx, old.pathID, w.Path()); err != nil {
			return w, err
		}
		// How another address did says nothing of this one.
		if err := tx.Exec(`UPDATE event_webhooks SET failures = 0, last_delivery = NULL WHERE id = ?`, id); err != nil {
			return w, err
		}
	}
	if err := tx.Exec(`UPDATE event_webhooks SET path_id = ?, origin = ?, types = ?, surveys = ? WHERE id = ?`,
		w.pathID, w.Origin, db.JSON(&w.Types), db.JSON(&w.Surveys), id); err != nil {
		return w, err
	}
	return w, audit.Record(tx, admin.Name, actionEdited, w.subject())
}

// Delete removes a webhook with its log. A crash on the way leaves it switched off.
func (s *Service) Delete(admin account.User, id db.ID) error {
	if err := s.DB.Write(func(tx *db.Tx) error {
		return tx.Change(`UPDATE event_webhooks SET switch = 'aus' WHERE id = ?`, id)
	}); err != nil {
		return err
	}
	if err := s.DB.Prune(context.Background(),
		`DELETE FROM deliveries WHERE id IN (SELECT id FROM deliveries WHERE webhook_id = ? LIMIT ?)`, id); err != nil {
		return err
	}
	return s.DB.Write(func(tx *db.Tx) error {
		w, err := load(tx, id)
		if err != nil {
			return err
		}
		if err := tx.Exec(`DELETE FROM event_webhooks WHERE id = ?`, id); err != nil {
			return err
		}
		return audit.Record(tx, admin.Name, actionDeleted, w.subject())
	})
}
