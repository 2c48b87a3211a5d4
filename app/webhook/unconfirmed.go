package webhook

import (
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// A broker may acknowledge numbers and drop them. If they do not come back, nobody can tell whether it does or
// only forbids reading. So no retry follows, but after the grace time the "!" does, until the owner accepts it.

// longUnconfirmed is the condition for that "!". ?2 is the time less the grace time.
const longUnconfirmed = `(unconfirmed_since IS NOT NULL AND unconfirmed_since <= ?2
	AND NOT unconfirmed_accepted AND switch = 'aktiv' AND approval = 'approved')`

// Unconfirmed reports that the numbers at a webhook's broker could not be read back.
func (l Listing) Unconfirmed() bool {
	topics, _ := l.Topics()
	if slices.Contains(l.Connection.Unconfirmed, topics.Prefix) {
		return true
	}
	return !l.Connection.NumbersConfirmed && l.Last != nil && l.Last.Unconfirmed // they may not be out yet
}

// noteReadBack writes only when the answer changes.
func (s *Service) noteReadBack(id db.ID, cameBack bool) error {
	return s.DB.Write(func(tx *db.Tx) error {
		if cameBack {
			return forgetUnconfirmed(tx, id)
		}
		return tx.Exec(`UPDATE webhooks SET unconfirmed_since = ? WHERE id = ? AND unconfirmed_since IS NULL`,
			tx.Now, id)
	})
}

func forgetUnconfirmed(tx *db.Tx, id db.ID) error {
	return tx.Exec(`UPDATE webhooks SET unconfirmed_since = NULL, unconfirmed_accepted = false
		WHERE id = ? AND unconfirmed_since IS NOT NULL`, id)
}

// AcceptUnconfirmed ends the "!" of numbers that do not come back, until they once do or the webhook moves.
func (s *Service) AcceptUnconfirmed(actor account.Actor, id db.ID) error {
	return s.DB.Write(func(tx *db.Tx) error {
		tx.AfterCommit(s.brokers.Wake) // the state that it publishes has changed
		return tx.Change(`UPDATE webhooks SET unconfirmed_accepted = unconfirmed_since IS NOT NULL
			WHERE id = ? AND user_id = ?`, id, actor.Owner.ID)
	})
}
