package backup

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/transport/dispatch"
)

const (
	// nightHour is when the nightly backup runs, in the instance's time zone.
	nightHour  = 3
	retryAfter = time.Hour
	// busyPause is how often it asks while another backup, a restore or a key change runs.
	busyPause = time.Second
)

var errUnchanged = errors.New("nothing has changed since the last backup")

// schedule is the nightly backup as the dispatcher sees it. What it holds stays
// in memory, so that a night without changes writes nothing.
type schedule struct {
	*Service
	running atomic.Bool
	// unchangedAt is when an automatic backup last found nothing to do. Only writes touch it.
	unchangedAt time.Time
}

// lastNight is the latest time for a nightly backup that is not after t.
func lastNight(t time.Time, zone *time.Location) time.Time {
	year, month, day := t.In(zone).Date()
	if night := time.Date(year, month, day, nightHour, 0, 0, 0, zone); !night.After(t) {
		return night
	}
	return time.Date(year, month, day-1, nightHour, 0, 0, 0, zone)
}

// due follows from the last try alone, so a night that was missed is made up
// for at the next start.
func (s *schedule) due(p plan, now time.Time) time.Time {
	last := p.LastTry
	if p.kind() == Automatic && !s.unchangedAt.IsZero() {
		last = s.unchangedAt
	}
	switch {
	case last.IsZero() || last.After(now.Add(24*time.Hour)): // or the clock was far ahead
		return now
	case !p.Cause.IsZero() && last.Equal(p.LastTry):
		return last.Add(retryAfter)
	}
	return lastNight(lastNight(last, s.Config.Zone).Add(36*time.Hour), s.Config.Zone)
}

// Recover has a start make up for a first backup, once there is an account.
func (s *schedule) Recover(tx *db.Tx) error {
	s.running.Store(false)
	s.unchangedAt = time.Time{}
	empty, err := s.Accounts.Empty()
	if err != nil {
		return err
	}
	if empty {
		s.unchangedAt = tx.Now
		return nil
	}
	p, err := loadPlan(tx)
	if err != nil || p.Last.Name != "" || p.LastTry.IsZero() {
		return err
	}
	p.LastTry = time.Time{}
	return p.save(tx)
}

// Shift has nothing to move: the night comes by the wall clock.
func (*schedule) Shift(*db.Tx, time.Duration) error { return nil }

func (s *schedule) Claim(tx *db.Tx, _ int) (attempts []dispatch.Attempt, next time.Time, err error) {
	p, err := loadPlan(tx)
	if err != nil || s.running.Load() || !calendar.Plausible(tx.Now) {
		return nil, next, err
	}
	if due := s.due(p, tx.Now); due.After(tx.Now) {
		return nil, due, nil
	}
	tx.AfterCommit(func() { s.running.Store(true) })
	attempt := func(ctx context.Context) dispatch.Record { return s.attempt(ctx, p) }
	return []dispatch.Attempt{attempt}, next, nil
}

func (s *schedule) attempt(ctx context.Context, p plan) dispatch.Record {
	made, failure := s.backUp(ctx, p)
	if errors.Is(failure, ErrBusy) {
		_ = pause(ctx, busyPause) // it stays due either way
	}
	return func(tx *db.Tx) error {
		tx.AfterCommit(func() {
			s.running.Store(false)
			s.lane.Wake()
		})
		switch {
		case errors.Is(failure, ErrBusy):
			return nil
		case errors.Is(failure, errUnchanged):
			s.unchangedAt = tx.Now
			return nil
		}
		return s.record(tx, audit.System, p, made, failure)
	}
}

func (s *schedule) backUp(ctx context.Context, p plan) (made stored, err error) {
	if p.kind() == Automatic && s.isUnchanged(ctx, p) {
		return made, errUnchanged
	}
	err = asNightlyBackup(s.Config.Data, func(work string) error {
		made, err = s.store(ctx, work, p)
		return err
	})
	return made, err
}

// isUnchanged reports whether a backup would hold nothing new, and both the
// database and the last backup are still sound. In doubt it says no, and the backup then reports what is wrong.
func (s *schedule) isUnchanged(ctx context.Context, p plan) bool {
	if empty, err := s.Accounts.Empty(); empty || err != nil {
		return empty
	}
	last, err := s.File(p.Last.Name)
	if err != nil || !p.Cause.IsZero() {
		return false
	}
	now, err := s.fingerprint(ctx)
	if err != nil || now != p.Last.Fingerprint {
		return false
	}
	return s.DB.CheckIntegrity(ctx) == nil && s.CheckFile(ctx, last) == nil
}
