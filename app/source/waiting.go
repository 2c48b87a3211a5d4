package source

import (
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/household/audit"
)

// Waits reports whether the source was saved before its place was approved, and has not been read yet.
// It counts nothing so far, so nothing of it can be stale.
func (s Source) Waits() bool { return s.Read.IsZero() && s.FailingSince.IsZero() }

// saveWaiting asks the admins, and saves a new source that starts once they agree.
func (s *Service) saveWaiting(e edit) (db.ID, error) {
	return db.WriteAndReturn(s.DB, func(tx *db.Tx) (_ db.ID, err error) {
		if err := e.actor.Check(tx); err != nil {
			return 0, err
		}
		source := e.source
		if _, err := s.Approvals.Ask(tx, e.actor, source.placeField(), source.need()); err != nil {
			return 0, err
		}
		source.ID, err = insert(tx, source)
		if err != nil {
			return 0, err
		}
		err = tx.Exec(`UPDATE sources SET read_at = NULL, asked_by = ? WHERE id = ?`, e.actor.Hand(), source.ID)
		if err != nil {
			return 0, err
		}
		tx.AfterCommit(func() { s.poll(source, Reading{}, time.Now()) })
		return source.ID, audit.Record(tx, e.actor.Person.Name, actionCreated, source.subject())
	})
}

func (s *Service) waitingNote(source Source) (i18n.Message, error) {
	asked, err := s.Approvals.Asked(s.DB, source.UserID, source.need())
	if asked {
		return i18n.M("source.waits"), err
	}
	return i18n.M("source.waits_unasked"), err
}

func (s Source) need() approval.Line { return approval.Line{Place: s.Place} }
