package event

import (
	"context"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/transport/attempt"
)

// pruneBytes bounds the bodies that one transaction drops. Their zeroed pages pass through the log.
const pruneBytes = MaxSize

// Prune drops each event, with its deliveries and their attempts, 30 days after
// the last work on it. So one that fails after a long stop can still be resent.
func (s *Service) Prune(ctx context.Context, now time.Time) error {
	if err := s.DB.Write(dropOldSecrets); err != nil {
		return err
	}
	for ctx.Err() == nil {
		n, err := db.WriteAndReturn(s.DB, func(tx *db.Tx) (int, error) { return review(tx, now) })
		if err != nil || n == 0 {
			return err
		}
	}
	return ctx.Err()
}

// aged is an event that has been kept for 30 days.
type aged struct {
	id      db.ID
	size    int
	since   time.Time
	pending bool
	worked  time.Time // when it was last queued or tried
}

func (e *aged) fields() []any {
	return []any{&e.id, &e.size, db.Time(&e.since), &e.pending, db.Time(&e.worked)}
}

// review drops a batch of aged events, or gives them a later date, so that none
// is looked at twice. It returns how many it has found.
func review(tx *db.Tx, now time.Time) (int, error) {
	oldest := now.Add(-attempt.Retention)
	events, err := db.All(tx, (*aged).fields, `SELECT id, octet_length(body), kept_since,
			EXISTS (SELECT 1 FROM deliveries WHERE event_id = events.id AND +state = 'ausstehend'),
			(SELECT max(coalesce(at, created_at)) FROM deliveries LEFT JOIN attempts ON delivery_id = deliveries.id
				WHERE event_id = events.id)
		FROM events WHERE kept_since < ? ORDER BY kept_since LIMIT ?`, oldest, batch)
	if err != nil {
		return 0, err
	}
	bytes := 0
	for _, e := range events {
		if e.pending || !calendar.Plausible(e.since) { // the clock was not set yet
			e.worked = now
		}
		if e.worked.Before(oldest) {
			err = tx.Exec(`DELETE FROM events WHERE id = ?`, e.id)
		} else {
			err = tx.Exec(`UPDATE events SET kept_since = ? WHERE id = ?`, e.worked, e.id)
		}
		bytes += e.size
		if err != nil || bytes >= pruneBytes {
			break
		}
	}
	return len(events), err
}
