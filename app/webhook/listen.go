package webhook

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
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

// Restored readies the webhooks of a database that is being restored. See [Rules.Restored].
func (s *Service) Restored(tx *db.Tx, resend bool) error {
	return apply(tx, func(state State) State { return s.Rules.Restored(state, tx.Now, resend) }, `true`)
}
