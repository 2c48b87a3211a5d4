package webhook

import (
	"slices"

	"zaehlwerk/app/db"
)

// Progress says how far a user has come: whether they have a webhook, and
// whether anything has ever arrived at one.
func (s *Service) Progress(user db.ID) (created, delivered bool, err error) {
	arrived, err := db.All(s.DB, db.Column[bool], `SELECT knowledge != ? OR EXISTS (
		SELECT 1 FROM attempts WHERE webhook_id = webhooks.id AND cause IS NULL) FROM webhooks WHERE user_id = ?`, int64(Unknown), user)
	return len(arrived) > 0, slices.Contains(arrived, true), err
}
