package approval

import (
	"errors"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/account"
)

// MissingError refuses a place that an admin could approve.
type MissingError struct{ Refusal *fault.Error }

func (e *MissingError) Error() string { return e.Refusal.Error() }
func (e *MissingError) Unwrap() error { return e.Refusal }

// IsMissing reports whether asking an admin could overcome a refusal.
func IsMissing(refusal error) bool {
	_, missing := errors.AsType[*MissingError](refusal)
	return missing
}

// Permit returns the line under which actor may use need. For an admin that is
// need itself if no other covers it. field is where a refusal belongs.
func (l *List) Permit(q db.Querier, actor account.Actor, field string, need Line) (Line, error) {
	line, _, err := l.permit(q, actor, field, need)
	return line, err
}

// Require is Permit while saving a new place: what an admin needs is approved.
func (l *List) Require(tx *db.Tx, actor account.Actor, field string, need Line) error {
	_, isNew, err := l.permit(tx, actor, field, need)
	if err != nil || !isNew {
		return err
	}
	return l.approve(tx, actor.Person.Name, actor.Owner, need)
}

func (l *List) permit(q db.Querier, actor account.Actor, field string, need Line) (line Line, isNew bool, err error) {
	usable, err := l.For(q, actor.Owner.ID)
	if err != nil {
		return Line{}, false, err
	}
	if line, ok := usable.Covering(need); ok {
		return line, false, nil
	}
	// Asking an admin makes sense only for a line that the list would take.
	if _, err := l.parseLine(need.Place); err != nil {
		return Line{}, false, fault.At(field, fault.Of(err).Message)
	}
	if !actor.Person.Admin {
		return Line{}, false, &MissingError{fault.Field(field, l.refusal, need.String())}
	}
	return need, true, nil
}

// approve allows a folder to its owner alone, and an origin to everybody.
func (l *List) approve(tx *db.Tx, admin string, owner account.User, need Line) error {
	if need.IsFolder() {
		return l.approvePrivately(tx, admin, owner, need.Place)
	}
	return l.approveForAll(tx, admin, need)
}

func (l *List) approveForAll(tx *db.Tx, admin string, need Line) error {
	lines, err := l.Read(tx)
	if err != nil {
		return err
	}
	grown := lines.with(need)
	if len(grown) > maxLines {
		return errFull
	}
	return l.store(tx, admin, grown)
}
