package backup

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/transport/mail"
)

const (
	actionRestored audit.Action = "sicherung.eingespielt"

	keptSafetyCopies = 3
)

var errRestoring = &fault.Error{Kind: fault.Unavailable, Message: ErrBusy.Message}

// Restore replaces all data with an unpacked backup's, and ends all sessions.
// With resend, every active webhook then sends the current numbers.
//
// It returns the path of the safety copy: a backup of what was replaced, which
// the same secret opens. An instance without accounts needs none.
//
// The key file is never touched, as the backup's secrets are sealed to the key
// in it. So the one transaction that replaces the database is the whole change.
func (s *Service) Restore(ctx context.Context, actor string, u *Unpacked, resend bool) (safetyCopy string, err error) {
	err = s.atStandstill(func(work string) error {
		if safetyCopy, err = s.keepSafetyCopy(ctx, work, u.secret); err != nil {
			return err
		}
		// From here on it is changed, and good for one try. Moving it claims it.
		claimed := filepath.Join(work, "restored")
		if os.Rename(u.folder, claimed) != nil {
			return errNotStaged
		}
		return s.replace(actor, u, filepath.Join(claimed, databaseMember), resend)
	})
	if err != nil {
		return "", err
	}
	s.Log.Info("a backup was restored", "made", u.Created, "safety_copy", safetyCopy)
	if safetyCopy != "" {
		s.prune(s.safetyCopies(), safetyCopy, keptSafetyCopies)
	}
	return safetyCopy, nil
}

// atStandstill runs fn while nothing is sent or written. A write between the
// safety copy and the replacing would be acknowledged, and then be in neither.
func (s *Service) atStandstill(fn func(work string) error) error {
	return exclusively(s.Config.Data, func(work string) error {
		return s.Suspend(func() error {
			return s.DB.Freeze(errRestoring, func() error { return fn(work) })
		})
	})
}

func (s *Service) keepSafetyCopy(ctx context.Context, work string, secret Secret) (string, error) {
	if empty, err := s.Accounts.Empty(); empty || err != nil {
		return "", err
	}
	return s.safetyCopies().add(s.DB.Now(), func(w io.Writer) error { return s.write(ctx, work, w, secret.recipient) })
}

func (s *Service) replace(actor string, u *Unpacked, database string, resend bool) error {
	s.Log.Debug("restore: sealing the secrets to this instance's key")
	restored, err := db.Open(database, s.DB.Now)
	if err != nil {
		return err
	}
	defer restored.Close() //nolint:errcheck // it is discarded
	if err := restored.Write(inOrder(
		account.Restored,
		mail.Discard,
		func(tx *db.Tx) error { return vault.New(restored, u.key).Reseal(tx, s.Vault.Key()) },
		s.Maintenance.CarryOver,
		s.carryOverPlan,
		func(tx *db.Tx) error { return s.ResumeWebhooks(tx, resend) },
		func(tx *db.Tx) error {
			return audit.Record(tx, actor, actionRestored, u.Created.Format("2006-01-02 15:04 MST"))
		},
	)); err != nil {
		return err
	}
	s.Log.Debug("restore: replacing the database")
	if err := s.DB.Replace(restored); err != nil {
		return err
	}
	s.Log.Debug("restore: replaced")
	return nil
}

// inOrder makes one write of several. It ends at the first that fails.
func inOrder(steps ...func(*db.Tx) error) func(*db.Tx) error {
	return func(tx *db.Tx) error {
		for _, step := range steps {
			if err := step(tx); err != nil {
				return err
			}
		}
		return nil
	}
}
