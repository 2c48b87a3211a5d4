package webhook

import (
	"context"
	"slices"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/webhook/receiver"
)

// MaxHistory is how many attempts a webhook keeps.
const MaxHistory = 500

// History returns up to limit of a webhook's attempts of the last 30 days, newest first.
func (s *Service) History(w Webhook, limit int) ([]attempt.Attempt, error) {
	attempts, err := attempt.Newest(s.DB, attempt.Webhook, w.ID, min(limit, MaxHistory))
	oldest := s.DB.Now().Add(-attempt.Retention)
	return slices.DeleteFunc(attempts, func(a attempt.Attempt) bool { return a.At.Before(oldest) }), err
}

// Prune drops attempts past the history's age or length. A webhook's last
// delivery stays, since it says why the webhook is in its state.
func (s *Service) Prune(ctx context.Context, now time.Time) error {
	oldest := now.Add(-attempt.Retention)
	ids, err := db.All(s.DB, db.Column[db.ID], `SELECT webhook_id FROM attempts WHERE webhook_id IS NOT NULL
		GROUP BY webhook_id HAVING count(*) > ? OR count(*) > 1 AND min(at) < ?`, MaxHistory, oldest)
	if err != nil {
		return err
	}
	for _, id := range ids {
		err := s.DB.Prune(ctx, `DELETE FROM attempts WHERE id IN (SELECT id FROM attempts WHERE webhook_id = ?1
			AND (at < ?2 OR id <= (SELECT id FROM attempts WHERE webhook_id = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?3))
			AND id IS NOT (SELECT id FROM attempts WHERE webhook_id = ?1 AND kind != ?4 ORDER BY id DESC LIMIT 1)
			LIMIT ?5)`, id, oldest, MaxHistory, string(receiver.Probe))
		if err != nil {
			return err
		}
	}
	return nil
}
