package webhook

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/approval"
)

// CountersChanged marks a user's webhooks as due, in the transaction of the change.
func (s *Service) CountersChanged(tx *db.Tx, change counter.Change) error {
	tx.AfterCommit(s.lane.Wake)
	return apply(tx, func(state State) State { return s.Rules.Changed(state, tx.Now, change.Waited) }, `user_id = ?`, change.UserID)
}

// TargetsChanged stops the webhooks that lost their approval, and restarts those that got it back.
func (s *Service) TargetsChanged(tx *db.Tx, lines approval.Lines) error {
	routes, err := db.All(tx, func(r *Route) []any { return []any{&r.Origin, &r.Receiver} }, `SELECT DISTINCT origin, receiver FROM webhooks`)
	if err != nil {
		return err
	}
	tx.AfterCommit(s.lane.Wake)
	for _, route := range routes {
		_, approved := lines.Covering(route.Need())
		if err := apply(tx, func(state State) State {
			state.Approved = approved
			return s.Rules.Restarted(state, tx.Now)
		}, `origin = ? AND receiver = ? AND approved != ?`, route.Origin, route.Receiver, approved); err != nil {
			return err
		}
	}
	return nil
}

// Restored readies the webhooks of a database that is being restored. See [Rules.Restored].
func (s *Service) Restored(tx *db.Tx, resend bool) error {
	return apply(tx, func(state State) State { return s.Rules.Restored(state, tx.Now, resend) }, `true`)
}
