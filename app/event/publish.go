package event

import (
	"encoding/json"
	"slices"
	"time"

	"zaehlwerk/app/base/db"
)

// Publish returns the event's id once the event and its deliveries are on disk.
func (s *Service) Publish(p Publication) (id string, err error) {
	e, err := p.check(s.DB.Now())
	if err != nil {
		return "", err
	}
	return e.id, s.publications.Write(e)
}

func (s *Service) accept(tx *db.Tx, events []envelope) error {
	if err := s.room.require(tx); err != nil {
		return err
	}
	return s.publish(tx, events)
}

// Raise publishes an event of Zählwerk's own, with the write that caused it.
// It never fails for want of room, as that would refuse the counter's change.
func (s *Service) Raise(tx *db.Tx, kind Type, data json.RawMessage) error {
	e, err := Publication{Type: string(kind), Data: Data(data)}.check(tx.Now)
	if err != nil {
		return err
	}
	return s.publish(tx, []envelope{e})
}

// subscriber is a webhook that takes events, if only to log them.
type subscriber struct {
	id      db.ID
	on      bool
	types   []Type
	surveys []string
}

func (w *subscriber) fields() []any {
	return []any{&w.id, &w.on, db.JSON(&w.types), db.JSON(&w.surveys)}
}

func (w subscriber) wants(e envelope) bool {
	return slices.Contains(w.types, e.kind) && (len(w.surveys) == 0 || slices.Contains(w.surveys, e.survey))
}

func (s *Service) publish(tx *db.Tx, events []envelope) error {
	organization, err := organizationID(tx)
	if err != nil {
		return err
	}
	subscribers, err := db.All(tx, (*subscriber).fields,
		`SELECT id, switch = 'aktiv', types, surveys FROM event_webhooks`)
	if err != nil {
		return err
	}
	for _, e := range events {
		if err := s.fanOut(tx, e, organization, subscribers); err != nil {
			return err
		}
	}
	return nil
}

// fanOut stores an event, with a delivery for each subscriber that wants it.
func (s *Service) fanOut(tx *db.Tx, e envelope, organization string, subscribers []subscriber) error {
	if e.givenID {
		seen, err := db.Value[bool](tx, `SELECT EXISTS (SELECT 1 FROM events WHERE uuid = ?)`, e.id)
		if err != nil || seen {
			return err
		}
	}
	subscribers = slices.DeleteFunc(slices.Clone(subscribers), func(w subscriber) bool { return !w.wants(e) })
	var body string
	if len(subscribers) > 0 {
		body = e.body(organization)
	}
	event, err := store(tx, e, body)
	if err != nil {
		return err
	}
	for _, w := range subscribers {
		d := newDelivery{uuid: newUUID(), webhook: w.id, event: event, state: Pending}
		if !w.on { // it may want the event later
			d.state = Failed
		}
		if _, err := s.add(tx, d); err != nil {
			return err
		}
	}
	return nil
}

func store(tx *db.Tx, e envelope, body string) (db.ID, error) {
	return tx.Insert(`INSERT INTO events (uuid, type, kept_since, body) VALUES (?, ?, ?, ?)`,
		e.id, string(e.kind), tx.Now, body)
}

type newDelivery struct {
	uuid           string
	webhook, event db.ID
	state          State
	attempts       int
	test           bool
	origin         string
}

func (s *Service) add(tx *db.Tx, d newDelivery) (db.ID, error) {
	var due time.Time
	if d.state == Pending {
		due = tx.Now
		s.room.allowance--
		tx.AfterCommit(s.lane.Wake)
	}
	return tx.Insert(`INSERT INTO deliveries
		(uuid, webhook_id, event_id, created_at, state, attempts, due_at, test, origin)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		d.uuid, d.webhook, d.event, tx.Now, string(d.state), d.attempts, due, d.test, d.origin)
}
