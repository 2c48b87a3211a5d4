package webhook

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
)

// CountersChanged marks a user's webhooks as due, in the transaction of the change.
// News that leaves the numbers as they were concerns only the phones.
func (s *Service) CountersChanged(tx *db.Tx, change counter.Change) error {
	if err := s.markNews(tx, change); err != nil || change.Before == change.After {
		return err
	}
	tx.AfterCommit(s.lane.Wake)
	return apply(tx, func(state State) State { return s.Rules.Changed(state, tx.Now, change.Waited) },
		`user_id = ?`, change.UserID)
}

// Restored readies the webhooks of a database that is being restored. See [Rules.Restored].
// The API keys that were revoked since the backup must be gone from it already, and their devices follow them.
func (s *Service) Restored(tx *db.Tx, resend bool) error {
	err := tx.Exec(`DELETE FROM webhooks WHERE key_id IS NOT NULL AND key_id NOT IN (SELECT id FROM api_keys)`)
	if err != nil {
		return err
	}
	return apply(tx, func(state State) State { return s.Rules.Restored(state, tx.Now, resend) }, `true`)
}
