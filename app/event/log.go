package event

import (
	"cmp"
	"math"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/transport/attempt"
)

// State is how far a delivery has come, as the API and the database spell it.
type State string

// The states of a delivery.
const (
	Pending   State = "ausstehend"
	Delivered State = "zugestellt"
	Failed    State = "fehlgeschlagen"
)

// States lists them all.
var States = []State{Pending, Delivered, Failed}

// Filter narrows the log. What is empty narrows nothing.
type Filter struct {
	State State
	// ID is an event's or a delivery's.
	ID string
}

// ParseFilter reads a filter as it was typed.
func ParseFilter(state, id string) (f Filter, err error) {
	f.ID = input.Fold(input.Unquote(id))
	if input.Trim(state) != "" {
		f.State, err = input.Choice("zustand", state, States...)
	}
	return f, err
}

// Delivery is one event on its way to one webhook.
type Delivery struct {
	// ID is the UUID that the receiver sees, and Seq the place in the log.
	ID        string
	Seq       db.ID
	WebhookID db.ID
	EventID   string
	Type      Type
	CreatedAt time.Time
	State     State
	Attempts  int
	// Due is the time of the next attempt. It is zero while one is in flight.
	Due time.Time
	// Resent says that a later delivery has taken its place.
	Resent bool

	// These are the last attempt's.
	Origin   string
	Status   int
	Duration time.Duration
	cause    i18n.Message
}

// Cause says why the delivery has not arrived, if that is known.
func (d Delivery) Cause() i18n.Message {
	switch {
	case d.State == Failed && d.Attempts == 0:
		return i18n.M("event.never_tried")
	case d.State != Delivered && d.Attempts > 0 && d.cause.IsZero():
		return i18n.M("event.not_logged")
	}
	return d.cause
}

const selectDeliveries = `SELECT d.uuid, d.id, d.webhook_id, events.uuid, type, created_at, state, d.attempts,
		due_at, resent, origin, coalesce(status, 0), coalesce(duration, 0), cause
	FROM deliveries d CROSS JOIN events ON events.id = event_id
	LEFT JOIN attempts ON attempts.id = (SELECT max(id) FROM attempts WHERE delivery_id = d.id) `

func (d *Delivery) fields() []any {
	return []any{
		&d.ID, &d.Seq, &d.WebhookID, &d.EventID, &d.Type, db.Time(&d.CreatedAt), &d.State, &d.Attempts,
		db.Time(&d.Due), &d.Resent, &d.Origin, &d.Status, &d.Duration, db.JSON(&d.cause),
	}
}

// Deliveries returns up to limit of a webhook's deliveries, newest first, below
// the Seq before unless that is zero.
func (s *Service) Deliveries(webhook db.ID, filter Filter, before db.ID, limit int) ([]Delivery, error) {
	if _, err := load(s.DB, webhook); err != nil {
		return nil, err
	}
	states := States
	if filter.State != "" {
		states = []State{filter.State}
	}
	before = cmp.Or(before, math.MaxInt64)
	if filter.ID != "" {
		return db.All(s.DB, (*Delivery).fields, selectDeliveries+`WHERE d.id IN (
				SELECT id FROM deliveries WHERE uuid = ?1 UNION
				SELECT id FROM deliveries WHERE event_id = (SELECT id FROM events WHERE uuid = ?1))
			AND +d.webhook_id = ?2 AND +state IN (SELECT value FROM json_each(?3)) AND d.id < ?4
			ORDER BY d.id DESC LIMIT ?5`, filter.ID, webhook, db.JSON(&states), before, limit)
	}
	// The index has a run per state. Each gives its newest, so no more than those are sorted.
	return db.All(s.DB, (*Delivery).fields, selectDeliveries+`WHERE d.id IN (
		SELECT deliveries.id FROM json_each(?1) wanted CROSS JOIN deliveries ON deliveries.id IN (
			SELECT id FROM deliveries INDEXED BY deliveries_by_state
			WHERE webhook_id = ?2 AND state = wanted.value AND id < ?3 ORDER BY id DESC LIMIT ?4))
		ORDER BY d.id DESC LIMIT ?4`, db.JSON(&states), webhook, before, limit)
}

// Delivery returns one delivery.
func (s *Service) Delivery(id string) (Delivery, error) { return loadDelivery(s.DB, id) }

func loadDelivery(q db.Querier, id string) (Delivery, error) {
	return db.One(q, (*Delivery).fields, selectDeliveries+`WHERE d.uuid = ?`, input.Fold(id))
}

// Detail returns the body that a delivery sends, and its attempts, newest first.
func (s *Service) Detail(d Delivery) (body string, attempts []attempt.Attempt, err error) {
	body, err = db.Value[string](s.DB, `SELECT body FROM events WHERE uuid = ?`, d.EventID)
	if err != nil {
		return "", nil, err
	}
	attempts, err = attempt.Newest(s.DB, attempt.Delivery, d.Seq, d.Attempts)
	return body, attempts, err
}
