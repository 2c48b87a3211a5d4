package event

import (
	"encoding/json"
	"time"

	"zaehlwerk/app/db"
)

// Publish returns the event's id once the event and its deliveries are on disk.
func (s *Service) Publish(p Publication) (id string, err error) {
	e, err := p.check(s.DB.Now())
	if err != nil {
		return "", err
	}
	return e.id, s.DB.Write(func(tx *db.Tx) error { return s.publish(tx, e) })
}

// Raise publishes an event of Zählwerk's own, with the write that caused it.
func (s *Service) Raise(tx *db.Tx, kind Type, data json.RawMessage) error {
	e, err := Publication{Type: string(kind), Data: Data(data)}.check(tx.Now)
	if err != nil {
		return err
	}
	return s.publish(tx, e)
}

type subscriber struct {
	id db.ID
	on bool
}

func (s *Service) publish(tx *db.Tx, e envelope) error {
	if e.givenID {
		if seen, err := db.Value[bool](tx, `SELECT EXISTS (SELECT 1 FROM events WHERE uuid = ?)`, e.id); err != nil || seen {
			return err
		}
	}
	subscribers, err := db.All(tx, func(w *subscriber) []any { return []any{&w.id, &w.on} },
		`SELECT id, switch = 'aktiv' FROM event_webhooks WHERE switch != 'aus'
			AND EXISTS (SELECT 1 FROM json_each(types) WHERE value = ?)
			AND (surveys = '[]' OR EXISTS (SELECT 1 FROM json_each(surveys) WHERE value = ?))`, string(e.kind), e.survey)
	if err != nil {
		return err
	}
	var body string
	if len(subscribers) > 0 {
		if body, err = e.body(tx); err != nil {
			return err
		}
	}
	event, err := store(tx, e, body)
	if err != nil {
		return err
	}
	for _, w := range subscribers {
		d := newDelivery{uuid: newUUID(), webhook: w.id, event: event, state: Pending}
		if !w.on { // it was given up, and may want the event later
			d.state = Failed
		}
		if _, err := s.add(tx, d); err != nil {
			return err
		}
	}
	return nil
}

func store(tx *db.Tx, e envelope, body string) (db.ID, error) {
	return tx.Insert(`INSERT INTO events (uuid, type, queued_at, body) VALUES (?, ?, ?, ?)`, e.id, string(e.kind), tx.Now, body)
}

type newDelivery struct {
	uuid           string
	webhook, event db.ID
	state          State
	attempts       int
	test           bool
}

func (s *Service) add(tx *db.Tx, d newDelivery) (db.ID, error) {
	var due time.Time
	if d.state == Pending {
		due = tx.Now
		tx.AfterCommit(s.lane.Wake)
	}
	return tx.Insert(`INSERT INTO deliveries (uuid, webhook_id, event_id, created_at, state, attempts, due_at, test) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		d.uuid, d.webhook, d.event, tx.Now, string(d.state), d.attempts, due, d.test)
}
