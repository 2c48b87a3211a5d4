package approval

import (
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
)

// State is how a webhook or source stands with its approval. It is stored in
// that thing's own row, so a request cannot outlive what it was made for.
type State string

// The states. Only an Approved thing is sent to or read.
const (
	Approved State = "approved"
	Waiting  State = "waiting"  // the admins have been asked
	Declined State = "declined" // an admin said no
	Unasked  State = "unasked"  // the request was withdrawn, or its asker has left
	Revoked  State = "revoked"  // it was approved until the list changed
)

// Badge names a state other than Approved in a word or two.
func (s State) Badge() i18n.Message { return i18n.M("request.badge." + string(s)) }

// Sentence explains a state other than Approved. Webhooks and sources each have their own key for Revoked.
func (s State) Sentence(ifRevoked string) i18n.Message {
	if s == Revoked {
		return i18n.M(ifRevoked)
	}
	return i18n.M("request.is." + string(s))
}

// Use is a webhook or source, as far as its approval goes.
type Use struct {
	ID, OwnerID db.ID
	Name        string
	Need        Line
	// Locked says that an admin's lock holds it back, even if the list covers its need.
	Locked bool

	State   State
	AskedBy db.ID
	// Since is when the admins were asked, or when they answered. It is zero once there is nothing to tell the asker.
	Since time.Time
}

// Columns are those that the tables of webhooks and sources have alike. [Use.Fields] lists their targets.
const Columns = `id, user_id, name, approval, asked_by, approval_at`

// Fields lists the targets for [Columns].
func (u *Use) Fields() []any {
	return []any{&u.ID, &u.OwnerID, &u.Name, &u.State, &u.AskedBy, db.Time(&u.Since)}
}

// Things are the webhooks, or the sources.
type Things interface {
	// Uses returns those that meet a condition on [Columns].
	Uses(q db.Querier, condition string, args ...any) ([]Use, error)
	// SetApproval stores State, AskedBy and Since, and starts or stops the thing accordingly.
	SetApproval(*db.Tx, Use) error
}

// Governs names the things that depend on the list.
func (l *List) Governs(things Things) { l.things = things }

// Review follows a change of the list or of a lock. It stops what is no longer
// covered, and starts what lacks nothing any more, whether or not an admin has seen its request.
func (l *List) Review(tx *db.Tx) error {
	uses, err := l.things.Uses(tx, `true`)
	if err != nil {
		return err
	}
	usable := map[db.ID]Lines{}
	for _, use := range uses {
		if _, known := usable[use.OwnerID]; !known {
			usable[use.OwnerID], err = l.For(tx, use.OwnerID)
			if err != nil {
				return err
			}
		}
		switch _, covered := usable[use.OwnerID].Covering(use.Need); {
		case use.State == Approved && !covered:
			err = l.decide(tx, use, Revoked)
		case use.State != Approved && covered && !use.Locked:
			err = l.decide(tx, use, Approved)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
