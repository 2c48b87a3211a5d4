package backup

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/durable"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/config"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/maintenance"
	"zaehlwerk/app/source"
	"zaehlwerk/app/transport/mail"
	"zaehlwerk/app/webhook"
)

const (
	actionRestored audit.Action = "sicherung.eingespielt"

	// staleState is set from a restore until the sources have been read.
	staleState = "restored_numbers"
)

var errRestoring = &fault.Error{Kind: fault.Unavailable, Message: ErrBusy.Message}

// Choices are what the admin decides about a restore.
type Choices struct {
	// Resend has every active webhook send the current numbers.
	Resend bool
	// Drill makes a copy that starts in maintenance mode, and so sends nothing.
	Drill bool
}

// Restore replaces all data with an unpacked backup's, and ends all sessions.
//
// It returns the path of the safety copy: a backup of what was replaced, which
// the same secret opens. An instance without accounts needs none. Of a damaged
// database no backup can be made, so the path is then that of a folder with its files.
//
// The key file is never touched, as the backup's secrets are sealed to the key
// in it. So the one transaction that replaces the database is the whole change.
func (s *Service) Restore(ctx context.Context, actor string, u *Unpacked, how Choices) (safetyCopy string, err error) {
	err = s.atStandstill(ctx, func(work string) error {
		safetyCopy, err = s.keepSafetyCopy(ctx, work, u.secret)
		if s.DB.Damage() != nil {
			safetyCopy, err = KeepFiles(s.Config, s.DB.Now(), s.DB.CopyFiles)
		}
		if err != nil {
			return err
		}
		// From here on it is changed, and good for one try. Moving it claims it.
		claimed := filepath.Join(work, "restored")
		if err := os.Rename(u.folder, claimed); err != nil {
			return errNotStaged
		}
		return s.replace(actor, u, filepath.Join(claimed, databaseMember), how)
	})
	if err != nil {
		return "", err
	}
	s.Log.Info("a backup was restored", "made", u.Created, "drill", how.Drill, "safety_copy", safetyCopy)
	return safetyCopy, nil
}

// atStandstill runs fn while nothing is sent or written. A write between the
// safety copy and the replacing would be acknowledged, and then be in neither.
func (s *Service) atStandstill(ctx context.Context, fn func(work string) error) error {
	return exclusively(ctx, s.Config.Data, func(work string) error {
		return s.Suspend(func() error {
			return s.DB.Freeze(errRestoring, func() error { return fn(work) })
		})
	})
}

func (s *Service) keepSafetyCopy(ctx context.Context, work string, secret Secret) (string, error) {
	if empty, err := s.Accounts.Empty(); empty || err != nil {
		return "", err
	}
	folder := s.safetyFolder()
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	durable.Adopt(folder, s.Config.Data)
	if err := removePartials(folder, func(string) bool { return true }); err != nil {
		return "", err
	}
	to := secret.recipient
	if secret.isInstanceKey { // which may have been changed since the backup was unpacked
		to = secretOf(s.Vault.Key()).recipient
	}
	path := filepath.Join(folder, newName(Safety, s.DB.Now(), s.Files()))
	own := loadInstance(s.Config.Data)
	fill := func(w io.Writer) error { return s.write(ctx, work, w, to) }
	return path, own.writeChecked(ctx, s.Config.Data, path, fill)
}

// KeepFiles makes a folder among the safety copies for a database that cannot be
// backed up. copyDatabase fills it, and the key file is put beside that.
func KeepFiles(cfg config.Config, now time.Time, copyDatabase func(folder string) error) (folder string, err error) {
	parent := filepath.Join(cfg.Data, SafetyFolder)
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	durable.Adopt(parent, cfg.Data)
	folder, err = os.MkdirTemp(parent, "files-"+now.Format(time.DateOnly)+"-")
	if err != nil {
		return "", err
	}
	err = copyDatabase(folder)
	if err == nil {
		err = durable.Copy(cfg.KeyFile, filepath.Join(folder, filepath.Base(cfg.KeyFile)))
	}
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(folder))
	}
	return folder, nil
}

func (s *Service) replace(actor string, u *Unpacked, database string, how Choices) error {
	s.Log.Debug("restore: sealing the secrets to this instance's key")
	restored, err := db.Open(database, s.DB.Now)
	if err != nil {
		return err
	}
	defer restored.Close() //nolint:errcheck // it is discarded
	err = restored.Write(inOrder(
		account.Restored,
		source.Restored,
		mail.Discard,
		u.noteProof,
		func(tx *db.Tx) error { return vault.New(restored, u.key).Reseal(tx, s.Vault.Key()) },
		func(tx *db.Tx) error { return CarryOver(s.DB, tx, s.Log) },
		func(tx *db.Tx) error { return s.ResumeWebhooks(tx, how.Resend) },
		func(tx *db.Tx) error { return db.SetState(tx, staleState, true) },
		func(tx *db.Tx) error {
			if !how.Drill {
				return nil
			}
			return maintenance.BeginDrill(tx)
		},
		func(tx *db.Tx) error {
			return audit.Record(tx, actor, actionRestored, u.Created.Format("2006-01-02 15:04 MST"))
		},
	))
	if err != nil {
		return err
	}
	s.Log.Debug("restore: replacing the database")
	if err := s.DB.Replace(restored); err != nil {
		return err
	}
	s.Log.Debug("restore: replaced")
	return nil
}

// CarryOver gives the database that replaces the one here what no restore
// changes: maintenance mode, the nightly backup, and which API keys and devices are revoked.
// What damage has made unreadable here is left as the other database has it.
func CarryOver(here db.Querier, next *db.Tx, log *slog.Logger) error {
	for what, carry := range map[string]func(db.Querier, *db.Tx) error{
		"maintenance mode": maintenance.CarryOver, "the nightly backup": carryOverPlan,
		"revoked API keys": carryOverRevocations, "ended devices": webhook.CarryOver,
	} {
		err := carry(here, next)
		if db.IsDamage(err) {
			log.Warn("this cannot be read from the damaged database, and is now as in the backup", "what", what)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// NumbersAreStale reports whether the numbers are still a restored backup's.
// They must not go out before the sources have been read, or have failed.
func (s *Service) NumbersAreStale() (bool, error) { return db.State[bool](s.DB, staleState) }

// SourcesWereRead ends [Service.NumbersAreStale].
func (s *Service) SourcesWereRead() error {
	return s.DB.Write(func(tx *db.Tx) error { return db.SetState(tx, staleState, false) })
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
