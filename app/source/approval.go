package source

import (
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/approval"
)

// Condition is how a source is doing. Its card, the overview and the admin's list all word this.
type Condition int

// The conditions, of which the first that applies counts.
const (
	Unapproved Condition = iota // [Source.Approval] says why
	Unfinished                  // approved since it was saved, and its form has a step to go
	Unreadable                  // [Source.Cause] says why
	Unread                      // approved a moment ago
	Outdated                    // it is read, but its numbers are stale
	Readable
)

// Condition says how the source is doing.
func (s Source) Condition() Condition {
	_, asksItsServer := s.Settings.(Completer)
	switch {
	case s.Approval != approval.Approved:
		return Unapproved
	case !s.Started() && asksItsServer:
		return Unfinished
	case !s.Cause.IsZero():
		return Unreadable
	case !s.Started():
		return Unread
	case !s.Stale.IsZero():
		return Outdated
	}
	return Readable
}

// Started is false for a source that was saved to wait for approval, and has not been read since.
func (s Source) Started() bool { return !s.Read.IsZero() }

// heldBack reports whether a source waits for approval or for its form's last step, and is not polled until then.
// One that has numbers already is polled anyway: its reads must fail, so that those numbers become stale.
func (s Source) heldBack() bool {
	condition := s.Condition()
	return !s.Started() && (condition == Unapproved || condition == Unfinished)
}

// WhyUnapproved says why a source that is not approved is not read.
func (s Source) WhyUnapproved() i18n.Message { return s.Approval.Sentence(errUnapproved.Message.Key) }

// Need is the approval that the source takes.
func (s Source) Need() approval.Line { return approval.Line{Place: s.Place} }

// Uses is part of [approval.Things].
func (s *Service) Uses(q db.Querier, condition string, args ...any) ([]approval.Use, error) {
	return db.All(q, func(use *approval.Use) []any { return append(use.Fields(), &use.Need.Place) },
		`SELECT `+approval.Columns+`, place FROM sources WHERE kind != '`+Pushed+`' AND `+condition, args...)
}

// SetApproval is part of [approval.Things].
func (s *Service) SetApproval(tx *db.Tx, use approval.Use) error {
	source, err := s.load(tx, use.ID)
	if err != nil {
		return err
	}
	err = tx.Exec(`UPDATE sources SET approval = ?, asked_by = ?, approval_at = ? WHERE id = ?`,
		string(use.State), use.AskedBy, use.Since, use.ID)
	if err != nil || use.State == source.Approval {
		return err
	}
	tx.AfterCommit(func() { s.pollers.with(use.ID, func(p *poller) { p.readAtOnce() }) })
	// Without numbers, nothing is left that could be stale.
	return tx.Exec(`UPDATE sources SET `+notFailing+` WHERE id = ? AND read_at IS NULL`, use.ID)
}

// SaveAndAsk saves a draft that was refused for lack of an approval, without reading it,
// and asks the admins. id is the source that it changes, or zero. Any numbers stay as they are.
func (s *Service) SaveAndAsk(actor account.Actor, id db.ID, draft Draft) error {
	e, err := s.newEdit(actor, id, draft)
	if err != nil {
		return err
	}
	if err := s.takeStoredToken(e); err != nil {
		return err
	}
	return s.DB.Write(func(tx *db.Tx) error {
		source, err := s.store(tx, e)
		if err != nil {
			return err
		}
		if e.moves() {
			err = tx.Exec(`UPDATE sources SET approval = ?, memo = '', read_at = iif(?, NULL, read_at) WHERE id = ?`,
				string(approval.Unasked), id == 0, source.ID)
			if err != nil {
				return err
			}
		}
		tx.AfterCommit(func() { s.poll(source, Reading{}, time.Now()) })
		return s.Approvals.AskWhileSaving(tx, actor, source.ID)
	})
}

// approveMove follows the saving of a source that could be read at a new place. That ends any request for the old one.
func (s *Service) approveMove(tx *db.Tx, actor account.Actor, source Source) error {
	if err := s.Approvals.Require(tx, actor, source.placeField(), source.Need()); err != nil {
		return err
	}
	return tx.Exec(`UPDATE sources SET approval = ?, approval_at = NULL WHERE id = ?`,
		string(approval.Approved), source.ID)
}
