package backup

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"time"

	"filippo.io/age"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/mail"
)

const (
	actionDailyFailed    audit.Action = "sicherung.fehlgeschlagen"
	actionFolderAccepted audit.Action = "sicherung.ordner_bestaetigt"
)

// stored is what the plan remembers of a nightly backup.
type stored struct {
	Name string `json:"name"`
	// Fingerprint is that of the data just before the backup.
	Fingerprint string `json:"fingerprint"`
	OnOtherDisk bool   `json:"on_other_disk,omitzero"`
}

// BackUpNow makes a nightly backup out of turn, and returns its file.
func (s *Service) BackUpNow(ctx context.Context, actor string) (File, error) {
	var made stored
	err := exclusively(ctx, s.Config.Data, func(work string) error {
		p, err := loadPlan(s.DB)
		if err != nil {
			return err
		}
		var failure error
		made, failure = s.store(ctx, work, p)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		err = s.DB.Write(func(tx *db.Tx) error { return s.record(tx, actor, p, made, explain(failure)) })
		return errors.Join(failure, err)
	})
	if err != nil {
		return File{}, err
	}
	return s.File(made.Name)
}

// AcceptFolder takes the disk on which the backup folder lies now as the right one.
func (s *Service) AcceptFolder(ctx context.Context, actor string) error {
	return exclusively(ctx, s.Config.Data, func(string) error {
		own := loadInstance(s.Config.Data)
		if err := s.pinFolder(&own); err != nil {
			return err
		}
		if err := own.save(s.Config.Data); err != nil {
			return err
		}
		s.note(actor, actionFolderAccepted, s.Folder())
		return nil
	})
}

// store writes a backup to the backup folder, and removes those that it pushes out.
func (s *Service) store(ctx context.Context, work string, p plan) (stored, error) {
	kind, days := p.kind(), p.days()
	// This comes first: it is the nightly check too, whatever else fails, and nothing may be pruned before it.
	if err := s.DB.CheckIntegrity(ctx); err != nil {
		return stored{}, err
	}
	if hold := s.hold(); hold.Left {
		return stored{}, fault.New(fault.Conflict, "backup.disk_left", hold.Disk)
	}
	own := loadInstance(s.Config.Data)
	if err := s.checkFolder(own); err != nil {
		return stored{}, err
	}
	if err := s.pinFolder(&own); err != nil {
		return stored{}, err
	}
	if err := removePartials(own.Folder, own.wrote); err != nil {
		s.Log.Warn("the rest of an interrupted backup could not be removed", "error", err)
	}
	s.prune(&own, kind, days) // so that keeping fewer frees a full disk
	if err := s.checkRoom(kind, own.BesideData); err != nil {
		return stored{}, err
	}
	recipient, err := s.recipientOf(p)
	if err != nil {
		return stored{}, err
	}
	made := stored{Name: newName(kind, s.DB.Now(), s.Files()), OnOtherDisk: kind == Daily && !own.BesideData}
	made.Fingerprint, err = s.fingerprint(ctx)
	if err != nil {
		return stored{}, err
	}
	// The name goes to disk before the file, so that no crash leaves one without an owner.
	own.Written = append(own.Written, made.Name)
	if err := own.save(s.Config.Data); err != nil {
		return stored{}, err
	}
	fill := func(w io.Writer) error { return s.write(ctx, work, w, recipient) }
	if err := own.writeChecked(ctx, s.Config.Data, filepath.Join(own.Folder, made.Name), fill); err != nil {
		return stored{}, err
	}
	s.Log.Debug("backup: removing old ones")
	s.prune(&own, kind, days) // the next backup saves the shorter list
	return made, nil
}

func (s *Service) recipientOf(p plan) (age.Recipient, error) {
	if p.kind() == Automatic {
		return secretOf(s.Vault.Key()).recipient, nil
	}
	return ParseRecipient("", p.Recipient)
}

// record stores the result of a backup that ran by a plan.
func (s *Service) record(tx *db.Tx, actor string, ran plan, made stored, failure error) error {
	p, err := loadPlan(tx)
	if err != nil {
		return err
	}
	s.schedule.unchangedAt = time.Time{}
	tx.AfterCommit(s.lane.Wake)
	if p.Revision == ran.Revision { // else the new plan still waits for its first
		p.LastTry = tx.Now
	}
	if failure != nil {
		return s.recordFailure(tx, p, failure)
	}
	p.LastSuccess, p.Last = tx.Now, made
	p.clearFailure()
	if err := p.save(tx); err != nil {
		return err
	}
	if ran.kind() == Automatic && actor == audit.System {
		return nil // a line in the audit log would be the change that the next night backs up
	}
	return audit.Record(tx, actor, actionCreated, made.Name)
}

// recordFailure tells the admins of the first failure in a row.
func (s *Service) recordFailure(tx *db.Tx, p plan, failure error) error {
	isFirst := p.Cause.IsZero()
	p.Cause = fault.Of(failure).Message
	if !isFirst {
		return p.save(tx)
	}
	p.FailingSince = tx.Now
	if err := p.save(tx); err != nil {
		return err
	}
	s.Log.Error("the nightly backup failed", "error", failure)
	if err := audit.Record(tx, audit.System, actionDailyFailed, ""); err != nil {
		return err
	}
	return s.Notices.TellAdmins(tx, 0, notice.Notice{Kind: notice.BackupFailed, Letter: mail.Letter{
		Subject: i18n.M("backup.mail.subject"), Path: notice.UpkeepPage,
		Paragraphs: []i18n.Message{i18n.M("backup.mail.failed"), p.Cause, i18n.M("backup.mail.advice")},
	}})
}
