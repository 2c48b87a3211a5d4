package backup

import (
	"bytes"
	"os"
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/transport/mail"
)

const (
	actionKeyChanged audit.Action = "instanzschluessel.gewechselt"
	actionKeyLost    audit.Action = "instanzschluessel.aufgegeben"
)

// ChangeKey seals every secret to a new instance key. At each step the key
// file opens the database: it gains the new key, the secrets move over in one
// transaction, and only then does it lose the old one.
func (s *Service) ChangeKey(actor string) error {
	return exclusively(s.Config.Data, func(string) error {
		key, err := vault.NewKey()
		if err != nil {
			return err
		}
		s.Log.Debug("key change: adding the new key to the key file")
		if err := slices.Concat(s.Vault.Key(), key).Save(s.Config.KeyFile); err != nil {
			return fault.New(fault.Conflict, "backup.key_file_fixed", s.Config.KeyFile, err.Error())
		}
		return s.moveTo(actor, key)
	})
}

// FinishKeyChange completes a key change that was interrupted. A file of
// several keys that the admin wrote is not one, and stays as it is.
func (s *Service) FinishKeyChange() error {
	key := s.Vault.Key()
	if len(key) == 1 {
		return nil
	}
	return exclusively(s.Config.Data, func(string) error {
		if text, err := os.ReadFile(s.Config.KeyFile); err != nil || !bytes.Equal(text, key.Text()) {
			return err
		}
		return s.moveTo(audit.System, key[len(key)-1:])
	})
}

func (s *Service) moveTo(actor string, key vault.Key) error {
	s.Log.Debug("key change: sealing the secrets to the new key")
	if err := s.DB.Write(inOrder(
		func(tx *db.Tx) error { return s.Vault.Reseal(tx, key) },
		func(tx *db.Tx) error { return audit.Record(tx, actor, actionKeyChanged, "") },
	)); err != nil {
		return err
	}
	s.Log.Debug("key change: dropping the old key from the key file")
	if err := key.Save(s.Config.KeyFile); err != nil {
		return fault.New(fault.Unavailable, "backup.old_key_left", s.Config.KeyFile, err.Error())
	}
	return nil
}

// GiveUpSecrets ties the database to a key that does not open it. Every
// webhook then tries at once, and so shows that it needs a new secret.
func (s *Service) GiveUpSecrets(actor string) error {
	return exclusively(s.Config.Data, func(string) error {
		return s.DB.Write(inOrder(
			mail.Discard,
			func(tx *db.Tx) error { return s.Vault.Reseal(tx, s.Vault.Key()) },
			func(tx *db.Tx) error { return s.ResumeWebhooks(tx, true) },
			func(tx *db.Tx) error { return audit.Record(tx, actor, actionKeyLost, "") },
		))
	})
}

// LostSecrets counts the secrets that were given up and are still to be replaced.
func (s *Service) LostSecrets() (int, error) { return vault.Lost(s.DB) }
