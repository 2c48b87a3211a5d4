package backup

import (
	"bytes"
	"context"
	"os"
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/transport/mail"
)

const (
	actionKeyChanged audit.Action = "instanzschluessel.gewechselt"
	actionKeyLost    audit.Action = "instanzschluessel.aufgegeben"
)

// ChangeKey seals every secret to a new instance key. At each step the key
// file opens the database and the automatic backups: it gains the new key, they
// move over, and only then does it lose the old one.
func (s *Service) ChangeKey(actor string) error {
	return exclusively(context.Background(), s.Config.Data, func(string) error {
		if err := s.checkAutomaticInReach(); err != nil {
			return &fault.Error{Kind: fault.Conflict, Message: fault.Of(err).Message.Then(i18n.M("backup.key_waits"))}
		}
		key, err := vault.NewKey()
		if err != nil {
			return err
		}
		s.Log.Debug("key change: adding the new key to the key file")
		old := s.instanceKeys()
		if err := slices.Concat(old, key).Save(s.Config.KeyFile); err != nil {
			return fault.New(fault.Conflict, "backup.key_file_fixed", s.Config.KeyFile, err.Error())
		}
		return s.moveTo(actor, old, key)
	})
}

// FinishKeyChange completes a key change that was interrupted. A file of
// several keys that the admin wrote is not one, and stays as it is.
func (s *Service) FinishKeyChange(ctx context.Context) error {
	if !s.keyChangeIsOpen() {
		return nil
	}
	return exclusively(ctx, s.Config.Data, func(string) error {
		if !s.keyChangeIsOpen() { // it was only under way
			return nil
		}
		if err := s.checkAutomaticInReach(); err != nil {
			return err
		}
		keys := s.Vault.Key()
		newest := len(keys) - 1
		return s.moveTo(audit.System, keys[:newest], keys[newest:])
	})
}

func (s *Service) keyChangeIsOpen() bool {
	keys := s.Vault.Key()
	if len(keys) == 1 {
		return false
	}
	text, err := os.ReadFile(s.Config.KeyFile)
	return err == nil && bytes.Equal(text, keys.Text())
}

func (s *Service) moveTo(actor string, old, key vault.Key) error {
	s.Log.Debug("key change: sealing the secrets to the new key")
	err := s.DB.Write(inOrder(
		func(tx *db.Tx) error { return s.Vault.Reseal(tx, key) },
		func(tx *db.Tx) error { return audit.Record(tx, actor, actionKeyChanged, "") },
	))
	if err != nil {
		return err
	}
	err = s.moveFilesTo(old, key)
	if err == nil {
		s.Log.Debug("key change: dropping the old key from the key file")
		err = key.Save(s.Config.KeyFile)
	}
	if err != nil {
		return fault.New(fault.Unavailable, "backup.old_key_left", s.Config.KeyFile, err.Error())
	}
	return nil
}

// GiveUpSecrets ties the database to a key that does not open it. Every
// webhook then tries at once, and so shows that it needs a new secret.
func (s *Service) GiveUpSecrets(actor string) error {
	return exclusively(context.Background(), s.Config.Data, func(string) error {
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
