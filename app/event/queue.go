package event

import (
	"context"
	"errors"
	"slices"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/transport/dispatch"
)

// A webhook's window is what it may have in flight. That spares the receiver,
// bounds memory, and leaves room for the others when it hangs.
const (
	windowCount = 32
	windowBytes = MaxSize
)

// errEnough ends the reading of due deliveries.
var errEnough = errors.New("enough deliveries are claimed")

// queue is the service as the dispatcher sees it.
type queue struct{ *Service }

func (q queue) Recover(tx *db.Tx) error {
	if err := q.clock.load(tx); err != nil {
		return err
	}
	err := tx.Exec(`UPDATE event_webhooks SET rotation_end = ?1 WHERE rotation_end > ?1`, tx.Now.Add(rotationWindow))
	if err != nil {
		return err
	}
	return tx.Exec(`UPDATE deliveries INDEXED BY deliveries_by_due SET due_at = iif(due_at IS NULL, ?1, ?1 + delay)
		WHERE state = 'ausstehend' AND (due_at IS NULL OR due_at > ?1 + delay)`, tx.Now)
}

func (queue) Shift(tx *db.Tx, by time.Duration) error {
	err := tx.Exec(`UPDATE event_webhooks SET rotation_end = rotation_end + ? WHERE rotation_end IS NOT NULL`,
		by.Microseconds())
	if err != nil {
		return err
	}
	return tx.Exec(`UPDATE deliveries INDEXED BY deliveries_by_due SET due_at = due_at + ?
		WHERE state = 'ausstehend'`, by.Microseconds())
}

// backlog is a webhook with pending deliveries.
type backlog struct {
	target
	on       bool
	due      time.Time // zero if all are in flight
	inFlight int
	bytes    int // in flight
}

func (b *backlog) fields() []any {
	return append(b.target.fields(), &b.on, db.Time(&b.due), &b.inFlight, &b.bytes)
}

// backlogs reads only the front of each webhook's queue. Those with the least in flight come first.
const backlogs = `SELECT ` + targetColumns + `, switch = 'aktiv',
	(SELECT min(due_at) FROM deliveries INDEXED BY deliveries_by_due
		WHERE webhook_id = w.id AND state = 'ausstehend' AND due_at IS NOT NULL),
	(SELECT count(*) FROM deliveries INDEXED BY deliveries_by_due
		WHERE webhook_id = w.id AND state = 'ausstehend' AND due_at IS NULL) AS in_flight,
	(SELECT coalesce(sum(octet_length(body)), 0)
		FROM deliveries INDEXED BY deliveries_by_due JOIN events ON events.id = event_id
		WHERE webhook_id = w.id AND state = 'ausstehend' AND due_at IS NULL)
	FROM event_webhooks w WHERE EXISTS (SELECT 1 FROM deliveries WHERE webhook_id = w.id AND state = 'ausstehend')
	ORDER BY in_flight`

// Claim shares the room among the webhooks. For one that has something due it
// names no next time, since the end of an attempt wakes the lane.
func (q queue) Claim(tx *db.Tx, room int) (attempts []dispatch.Attempt, next time.Time, err error) {
	q.clock.tick()
	all, err := db.All(tx, (*backlog).fields, backlogs)
	if err != nil {
		return nil, next, err
	}
	var ready []backlog
	var later []time.Time
	for _, b := range all {
		switch {
		case !b.on:
			if err := tx.Exec(failStranded, b.ID, batch); err != nil {
				return nil, next, err
			}
			later = append(later, tx.Now)
		case b.due.After(tx.Now):
			later = append(later, b.due)
		case !b.due.IsZero() && b.inFlight < windowCount && b.bytes < windowBytes:
			ready = append(ready, b)
		}
	}
	for i, b := range ready {
		left := room - len(attempts)
		if left == 0 {
			break
		}
		claimed, err := q.claim(tx, b, min(max(left/(len(ready)-i), 1), windowCount-b.inFlight))
		if err != nil {
			return nil, next, err
		}
		attempts = append(attempts, claimed...)
	}
	if len(later) > 0 {
		next = slices.MinFunc(later, time.Time.Compare)
	}
	return attempts, next, nil
}

// claim takes up to limit of a webhook's due deliveries, oldest first, as far as its window holds them.
func (q queue) claim(tx *db.Tx, b backlog, limit int) (attempts []dispatch.Attempt, err error) {
	var taken []db.ID
	send, err := q.sender(tx, b.target)
	if err != nil {
		return nil, err
	}
	take := func(o outgoing) error {
		taken, attempts = append(taken, o.seq), append(attempts, q.attempt(b.target, o, send))
		b.bytes += len(o.body)
		if b.bytes >= windowBytes || len(taken) == limit {
			return errEnough
		}
		return nil
	}
	// The index gives the order, so only the rows that are taken are read.
	err = db.Each(tx, (*outgoing).fields, take, `SELECT d.id, d.uuid, attempts, events.uuid, type, body
		FROM deliveries d INDEXED BY deliveries_by_due CROSS JOIN events ON events.id = event_id
		WHERE webhook_id = ? AND state = 'ausstehend' AND due_at <= ? ORDER BY due_at, d.id`, b.ID, tx.Now)
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	err = tx.Exec(`UPDATE deliveries SET due_at = NULL WHERE id IN (SELECT value FROM json_each(?))`, db.JSON(&taken))
	return attempts, err
}

func (q queue) attempt(to target, o outgoing, send sendFunc) dispatch.Attempt {
	return func(ctx context.Context) dispatch.Record {
		made, outcome := send(ctx, o)
		ended, cause := time.Now(), outcome.Discreet()
		return func(tx *db.Tx) error { return q.finish(tx, to, o, made, ended, cause) }
	}
}
