package webhook

import (
	"context"
	"fmt"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/transport/dispatch"
	"zaehlwerk/app/webhook/receiver"
)

const (
	usualRefresh = time.Minute
	maxRefresh   = 24 * time.Hour
	// busyDelay is how long a refresh gives way to another request of its webhook.
	busyDelay = time.Second
)

// UsualRefresh is the interval for receivers that are known to forget.
func (r Rules) UsualRefresh() time.Duration { return max(usualRefresh, r.Spacing) }

// planFirstRefreshes follows a start: the receivers may have been restarted along with this machine.
func (s *Service) planFirstRefreshes(tx *db.Tx) error {
	ids, err := db.All(tx, db.Column[db.ID], `SELECT id FROM webhooks WHERE refresh > 0`)
	for _, id := range ids {
		s.refreshes.plan(id, s.Rules.Wait)
	}
	return err
}

func (s *Service) claimRefreshes(tx *db.Tx, room int) (attempts []dispatch.Attempt, err error) {
	for _, id := range s.refreshes.due(room) {
		w, err := s.load(tx, id)
		if err != nil && !fault.Is(err, fault.NotFound) {
			return nil, err
		}
		if !s.planNextRefresh(id, w, tx.Now) {
			continue
		}
		user, err := s.loadOwner(tx, w.UserID)
		if err != nil {
			return nil, err
		}
		if !w.Repeatable(user.counters.Numbers) {
			if err := saveState(tx, id, s.Rules.Forgotten(w.State, tx.Now)); err != nil {
				return nil, err
			}
			continue
		}
		repeat, err := s.refresh(tx, w, user)
		if err != nil {
			return nil, err
		}
		attempts = append(attempts, repeat)
	}
	return attempts, nil
}

// planNextRefresh follows a refresh that has come due, and reports whether that one goes out.
// w is zero for a webhook that is deleted.
func (s *Service) planNextRefresh(id db.ID, w Webhook, now time.Time) (goesOut bool) {
	switch {
	case w.Flight != Idle || s.refreshes.flying(id): // that request may switch a given-up webhook on again
		s.refreshes.plan(id, busyDelay)
	case !w.Live() || w.Refresh == 0: // whatever changes that plans a refresh anew
		s.refreshes.drop(id)
	case !w.Due.IsZero():
		s.refreshes.plan(id, max(w.Due.Sub(now), busyDelay))
	default:
		s.refreshes.plan(id, w.Refresh)
		return true
	}
	return false
}

// refresh repeats the last confirmed message. It writes only when it begins or ceases to fail.
func (s *Service) refresh(tx *db.Tx, w Webhook, user owner) (dispatch.Attempt, error) {
	message, err := receiver.Repeated(w.Repeat.ID, w.Repeat.Body)
	if err != nil {
		return nil, fmt.Errorf("read the last message of webhook %s: %w", w.ID, err)
	}
	send, err := s.prepare(tx, w, user, message, 1)
	if err != nil {
		return nil, err
	}
	tx.AfterCommit(func() { s.refreshes.fly(w.ID, true) })
	return func(ctx context.Context) dispatch.Record {
		defer s.refreshes.fly(w.ID, false)
		made, _ := send(ctx)
		if made.OK() {
			s.refreshes.succeeded(w.ID, made.At)
		}
		return func(tx *db.Tx) error {
			state, found, err := findState(tx, w.ID)
			if err != nil || !found || state.Repeat.ID != message.ID || state.Refresh == 0 {
				return err // what was sent no longer counts
			}
			return s.noteLapse(tx, w.ID, made.Cause)
		}
	}, nil
}

// noteLapse notes why a live webhook's receiver cannot be kept up to date between messages, or
// with a zero cause that it can again. The card shows it, and after the grace time so does the "!".
func (s *Service) noteLapse(tx *db.Tx, id db.ID, cause i18n.Message) error {
	if cause.IsZero() {
		return tx.Exec(`UPDATE webhooks SET lapse_since = NULL WHERE id = ? AND lapse_since IS NOT NULL`, id)
	}
	return tx.Exec(`UPDATE webhooks SET lapse_since = coalesce(lapse_since, ?1), lapse_cause = ?2
		WHERE id = ?3 AND switch = 'aktiv' AND approval = 'approved'
			AND (lapse_since IS NULL OR lapse_cause IS NOT ?2)`,
		tx.Now, db.JSON(&cause), id)
}
