package backup

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/dispatch"
	"zaehlwerk/app/transport/mail"
)

const (
	// nightHour is when the daily backup runs, in the instance's time zone.
	nightHour  = 3
	retryAfter = time.Hour
	// busyPause is how often it asks while another backup, a restore or a key change runs.
	busyPause = time.Second

	actionDailyFailed audit.Action = "sicherung.fehlgeschlagen"
)

// schedule is the daily backup as the dispatcher sees it.
type schedule struct{ *Service }

// due follows from the last try alone, so a night that was missed is made up
// for at the next start.
func (p plan) due(now time.Time, zone *time.Location) time.Time {
	switch {
	case p.LastTry.IsZero() || p.LastTry.After(now.Add(24*time.Hour)): // or the clock was far ahead
		return now
	case !p.Cause.IsZero():
		return p.LastTry.Add(retryAfter)
	}
	year, month, day := p.LastTry.In(zone).Date()
	if night := time.Date(year, month, day, nightHour, 0, 0, 0, zone); night.After(p.LastTry) {
		return night
	}
	return time.Date(year, month, day+1, nightHour, 0, 0, 0, zone)
}

func (schedule) Recover(tx *db.Tx) error {
	if p, err := loadPlan(tx); err != nil || !p.Running {
		return err
	}
	return changePlan(tx, func(p *plan) { p.Running = false })
}

// Shift has nothing to move: the night comes by the wall clock.
func (schedule) Shift(*db.Tx, time.Duration) error { return nil }

func (s schedule) Claim(tx *db.Tx, _ int) (attempts []dispatch.Attempt, next time.Time, err error) {
	p, err := loadPlan(tx)
	if err != nil || p.Recipient == "" || p.Running || !calendar.Plausible(tx.Now) {
		return nil, next, err
	}
	if due := p.due(tx.Now, s.Config.Zone); due.After(tx.Now) {
		return nil, due, nil
	}
	attempt := func(ctx context.Context) dispatch.Record {
		name, err := s.backUp(ctx, p)
		if errors.Is(err, ErrBusy) {
			return s.later(ctx)
		}
		return func(tx *db.Tx) error { return s.record(tx, p, name, err) }
	}
	return []dispatch.Attempt{attempt}, next, changePlan(tx, func(p *plan) { p.Running = true })
}

func (s schedule) backUp(ctx context.Context, p plan) (name string, err error) {
	recipient, err := ParseRecipient("", p.Recipient)
	if err != nil {
		return "", err
	}
	err = exclusively(s.Config.Data, func(work string) error {
		s.prune(s.dailyBackups(), "", p.Keep+1) // so that keeping fewer frees a full disk
		path, err := s.dailyBackups().add(s.DB.Now(), func(w io.Writer) error { return s.write(ctx, work, w, recipient) })
		if err == nil {
			s.Log.Debug("backup: removing old ones")
			s.prune(s.dailyBackups(), path, p.Keep)
		}
		name = filepath.Base(path)
		return err
	})
	return name, err
}

// later leaves the backup due, after a pause.
func (s schedule) later(ctx context.Context) dispatch.Record {
	select {
	case <-ctx.Done():
	case <-time.After(busyPause):
	}
	return s.Recover
}

// record stores a result. The admins hear of the first failure in a row.
func (s schedule) record(tx *db.Tx, ran plan, name string, failure error) error {
	var cause i18n.Message
	if failure != nil {
		cause = fault.Of(failure).Message
	}
	err := changePlan(tx, func(p *plan) {
		if p.Running = false; p.Recipient == ran.Recipient { // else the new recipient still waits for its first
			p.LastTry, p.Cause = tx.Now, cause
		}
		if failure == nil {
			p.LastSuccess = tx.Now
		}
	})
	switch {
	case err != nil:
		return err
	case failure == nil:
		return audit.Record(tx, audit.System, actionCreated, name)
	case !ran.Cause.IsZero():
		return nil
	}
	s.Log.Error("the daily backup failed", "error", failure)
	if err := audit.Record(tx, audit.System, actionDailyFailed, ""); err != nil {
		return err
	}
	return s.Notices.TellAdmins(tx, 0, notice.Notice{Kind: notice.BackupFailed, Letter: mail.Letter{
		Subject: i18n.M("backup.mail.subject"), Path: "/werkbank/wartung",
		Paragraphs: []i18n.Message{i18n.M("backup.mail.failed"), cause, i18n.M("backup.mail.advice")},
	}})
}
