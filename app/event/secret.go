package event

import (
	"errors"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/transport/signature"
)

const (
	// rotationWindow is how long the previous secret signs alongside a new one.
	rotationWindow = 24 * time.Hour

	actionShown   audit.Action = "ereignis_webhook.geheimnis_angezeigt"
	actionRotated audit.Action = "ereignis_webhook.geheimnis_erneuert"
)

// Reveal returns a webhook's secret, once the audit log says so.
func (s *Service) Reveal(admin account.User, id db.ID) (signature.Secret, error) {
	return db.WriteAndReturn(s.DB, func(tx *db.Tx) (signature.Secret, error) {
		w, err := load(tx, id)
		if err != nil {
			return "", err
		}
		secret, err := s.Vault.Open(tx, w.secretID)
		if err != nil {
			return "", err
		}
		return signature.Secret(secret), audit.Record(tx, admin.Name, actionShown, w.subject())
	})
}

// Rotate gives a webhook a new secret. The present one goes on signing for a
// day, and any older one ends at once.
func (s *Service) Rotate(admin account.User, id db.ID) (signature.Secret, error) {
	secret := signature.NewSecret()
	return secret, s.DB.Write(func(tx *db.Tx) error {
		w, err := load(tx, id)
		if err != nil {
			return err
		}
		end := tx.Now.Add(rotationWindow)
		if _, err := s.Vault.Open(tx, w.secretID); errors.Is(err, vault.ErrLost) {
			end = tx.Now
		}
		next, err := s.Vault.Replace(tx, w.oldSecretID, string(secret))
		if err != nil {
			return err
		}
		err = tx.Exec(`UPDATE event_webhooks SET secret_id = ?, old_secret_id = secret_id, rotation_end = ?
			WHERE id = ?`, next, end, id)
		if err != nil {
			return err
		}
		return audit.Record(tx, admin.Name, actionRotated, w.subject())
	})
}

// secrets returns what signs now, the newest first.
func (s *Service) secrets(tx *db.Tx, to target) ([]signature.Secret, error) {
	ids := []db.ID{to.secretID}
	if tx.Now.Before(to.RotationEnd) {
		ids = append(ids, to.oldSecretID)
	}
	secrets := make([]signature.Secret, len(ids))
	for i, id := range ids {
		secret, err := s.Vault.Open(tx, id)
		if err != nil {
			return nil, err
		}
		secrets[i] = signature.Secret(secret)
	}
	return secrets, nil
}

// dropOldSecrets deletes the secrets that no longer sign.
func dropOldSecrets(tx *db.Tx) error {
	err := tx.Exec(`DELETE FROM secrets
		WHERE id IN (SELECT old_secret_id FROM event_webhooks WHERE rotation_end <= ?)`, tx.Now)
	if err != nil {
		return err
	}
	return tx.Exec(`UPDATE event_webhooks SET old_secret_id = NULL, rotation_end = NULL WHERE rotation_end <= ?`,
		tx.Now)
}
