package webhook

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/webhook/receiver"
)

// CountersChanged marks a user's webhooks as due, in the transaction of the change.
func (s *Service) CountersChanged(tx *db.Tx, change counter.Change) error {
	if err := s.markNews(tx, change); err != nil {
		return err
	}
	tx.AfterCommit(s.lane.Wake)
	return apply(tx, func(state State) State { return s.Rules.Changed(state, tx.Now, change.Waited) },
		`user_id = ?`, change.UserID)
}

// TargetsChanged stops the webhooks that lost their approval, and restarts those that got it back.
func (s *Service) TargetsChanged(tx *db.Tx, lines approval.Lines) error {
	routes, err := db.All(tx, func(r *Route) []any { return []any{&r.Origin, &r.Receiver} },
		`SELECT DISTINCT origin, receiver FROM webhooks`)
	if err != nil {
		return err
	}
	tx.AfterCommit(s.lane.Wake)
	for _, route := range routes {
		kind, err := receiver.Named(route.Receiver)
		if err != nil {
			return err
		}
		_, approved := lines.Covering(Need(route.Origin, kind))
		err = apply(tx, func(state State) State { return s.Rules.Approved(state, tx.Now, approved) },
			`origin = ? AND receiver = ? AND approved != ?`, route.Origin, route.Receiver, approved)
		if err != nil {
			return err
		}
	}
	return nil
}

// TargetDeclined ends the wait of the webhooks that asked for a target.
func (s *Service) TargetDeclined(tx *db.Tx, request approval.Request) error {
	return apply(tx, func(state State) State { return s.Rules.Approved(state, tx.Now, false) },
		`user_id = ? AND origin = ? AND NOT approved`, request.OwnerID, request.Need.Place)
}

// Restored readies the webhooks of a database that is being restored. See [Rules.Restored].
func (s *Service) Restored(tx *db.Tx, resend bool) error {
	return apply(tx, func(state State) State { return s.Rules.Restored(state, tx.Now, resend) }, `true`)
}
