package event

import (
	"errors"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/attempt"
)

// maxWebhooks is how many event webhooks an instance may have.
const maxWebhooks = 20

// Switch says whether a webhook delivers, as the API and the database spell it.
// While it is not on, its events are logged as failed.
type Switch string

// The positions of the switch.
const (
	On  Switch = "aktiv"
	Off Switch = "aus"
	// GivenUp is off because it kept failing.
	GivenUp Switch = "abgeschaltet"
)

// Webhook is one event webhook.
type Webhook struct {
	target
	Types   []Type
	Surveys []string // empty for any event
	Switch  Switch
	// Failures counts the failed attempts since the last success.
	Failures int
	// Pending counts its pending deliveries, and Missed the events that have not arrived and are not on their way.
	Pending, Missed int
	// Lost says that its secret or address went with a lost instance key.
	Lost bool
	// Last is the latest attempt that tells how the webhook is doing, if there is one.
	Last *attempt.Attempt
}

// target is what it takes to send to a webhook.
type target struct {
	ID db.ID
	attempt.Address
	// RotationEnd is when the previous secret stops signing.
	RotationEnd time.Time

	secretID, oldSecretID, pathID db.ID
}

const (
	targetColumns  = `id, origin, path_id, rotation_end, secret_id, old_secret_id`
	webhookColumns = targetColumns + `, types, surveys, switch, failures`

	// These count one index each, for the webhook of the query around them.
	countPending = `(SELECT count(*) FROM deliveries INDEXED BY deliveries_by_due
		WHERE webhook_id = event_webhooks.id AND state = 'ausstehend')`
	countMissed = `(SELECT count(*) FROM deliveries INDEXED BY deliveries_missed
		WHERE webhook_id = event_webhooks.id AND missed = 1)`
)

func (t *target) fields() []any {
	return []any{&t.ID, &t.Origin, &t.pathID, db.Time(&t.RotationEnd), &t.secretID, &t.oldSecretID}
}

func (w *Webhook) fields() []any {
	return append(w.target.fields(), db.JSON(&w.Types), db.JSON(&w.Surveys), &w.Switch, &w.Failures)
}

// subject names the webhook in the audit log, without path or query.
func (w Webhook) subject() string { return "#" + w.ID.String() + " (" + w.Origin + ")" }

// load leaves out what only [Service.Get] and [Service.List] tell, since a write must not wait for a count.
func load(q db.Querier, id db.ID) (Webhook, error) {
	return db.One(q, (*Webhook).fields, `SELECT `+webhookColumns+` FROM event_webhooks WHERE id = ?`, id)
}

// loadWhole is load with the whole address.
func (s *Service) loadWhole(q db.Querier, id db.ID) (Webhook, error) {
	w, err := load(q, id)
	if err != nil {
		return w, err
	}
	err = s.open(q, &w.target)
	return w, err
}

func (s *Service) open(q db.Querier, t *target) error { return t.Open(q, s.Vault, t.pathID) }

const selectCounted = `SELECT ` + webhookColumns + `, ` + countPending + `, ` + countMissed + ` FROM event_webhooks `

func (w *Webhook) countedFields() []any { return append(w.fields(), &w.Pending, &w.Missed) }

// Get returns one webhook.
func (s *Service) Get(id db.ID) (Webhook, error) {
	w, err := db.One(s.DB, (*Webhook).countedFields, selectCounted+`WHERE id = ?`, id)
	if err == nil {
		err = s.complete(&w)
	}
	return w, err
}

// List returns all webhooks, oldest first.
func (s *Service) List() ([]Webhook, error) {
	webhooks, err := db.All(s.DB, (*Webhook).countedFields, selectCounted+`ORDER BY id`)
	if err != nil {
		return nil, err
	}
	for i := range webhooks {
		if err := s.complete(&webhooks[i]); err != nil {
			return nil, err
		}
	}
	return webhooks, nil
}

// complete adds what the row does not tell.
func (s *Service) complete(w *Webhook) error {
	if err := s.open(s.DB, &w.target); err != nil {
		return err
	}
	_, err := s.Vault.Open(s.DB, w.secretID)
	w.Lost = w.PathLost || errors.Is(err, vault.ErrLost)
	if !s.DB.Now().Before(w.RotationEnd) {
		w.RotationEnd = time.Time{}
	}
	last, found, err := db.Find(s.DB, (*attempt.Attempt).Fields, `SELECT `+attempt.Columns+` FROM attempts WHERE id =
		(SELECT max(id) FROM attempts WHERE delivery_id = (
			SELECT deliveries.id FROM event_webhooks JOIN deliveries ON uuid = last_delivery
			WHERE event_webhooks.id = ?))`, w.ID)
	if found {
		w.Last = &last
	}
	return err
}

// Trouble counts the webhooks that are failing or were given up.
func (s *Service) Trouble(q db.Querier) (notice.Trouble, error) {
	return db.One(q, (*notice.Trouble).Fields,
		`SELECT count(*), min(first_failure_at) FROM event_webhooks
		WHERE switch = 'abgeschaltet' OR switch = 'aktiv' AND failures > 0`)
}

// Figures are what monitoring may know of a webhook.
type Figures struct {
	ID       db.ID
	Origin   string
	Active   bool
	Failures int // in a row
	Pending  int
}

// Figures returns those of every webhook.
func (s *Service) Figures() ([]Figures, error) {
	fields := func(f *Figures) []any { return []any{&f.ID, &f.Origin, &f.Active, &f.Failures, &f.Pending} }
	return db.All(s.DB, fields,
		`SELECT id, origin, switch = 'aktiv', failures, `+countPending+` FROM event_webhooks ORDER BY id`)
}
