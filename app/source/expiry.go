package source

import (
	"fmt"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
)

// validity is how long pushed numbers hold, or 0 for ever.
func (s Source) validity() time.Duration {
	if settings, isPushed := s.Settings.(*PushedSettings); isPushed {
		return time.Duration(settings.Valid) * time.Second
	}
	return 0
}

// awaitPush takes the place of a read for pushed numbers, which fail if the next push is late.
func (p *poller) awaitPush() error {
	left, err := db.WriteAndReturn(p.DB, func(tx *db.Tx) (time.Duration, error) { return p.checkExpiry(tx, p.id) })
	if err != nil {
		return fmt.Errorf("checking its validity: %w", err)
	}
	if left > 0 {
		p.readWithin(left)
	}
	return nil
}

// checkExpiry starts or ends the failure of pushed numbers, and returns how long they still hold.
func (s *Service) checkExpiry(tx *db.Tx, id db.ID) (time.Duration, error) {
	source, err := s.load(tx, id)
	if err != nil {
		return 0, err
	}
	var left time.Duration
	if source.validity() > 0 {
		since, err := s.waitingSince(tx, source)
		if err != nil {
			return 0, err
		}
		left = since.Add(source.validity()).Sub(tx.Now)
		if left <= 0 {
			return 0, s.fail(tx, source, i18n.M("source.push_missing"))
		}
	}
	return left, tx.Exec(`UPDATE sources SET `+notFailing+` WHERE id = ? AND cause IS NOT NULL`, id)
}

// waitingSince returns the time from which the validity runs. That is the last push, or a later restart: the
// script may have tried while this server was down. The memo keeps the first such restart until the next push.
// If every restart counted, a server that restarts each night would never notice a dead script.
func (s *Service) waitingSince(tx *db.Tx, source Source) (time.Time, error) {
	since := source.Read
	restarted, notRestarted := time.Parse(time.RFC3339Nano, source.memo)
	if notRestarted == nil {
		since = restarted
	}
	resumed := tx.Now.Add(-s.pollers.sinceResumed())
	endedWhileDown := since.Add(source.validity()).Before(resumed)
	if source.Cause.IsZero() && since.Before(resumed) && (source.memo == "" || endedWhileDown) {
		return resumed, tx.Exec(`UPDATE sources SET memo = ? WHERE id = ?`, resumed.Format(time.RFC3339Nano), source.ID)
	}
	return since, nil
}
