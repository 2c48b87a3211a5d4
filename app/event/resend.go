package event

import (
	"zaehlwerk/app/db"
	"zaehlwerk/app/fault"
)

// original is a delivery whose event is to be sent again.
type original struct {
	seq, webhook, event db.ID
	test                bool
}

const selectOriginals = `SELECT id, webhook_id, event_id, test FROM deliveries `

func (o *original) fields() []any { return []any{&o.seq, &o.webhook, &o.event, &o.test} }

// Resend queues a delivery's event again, and returns the new delivery.
func (s *Service) Resend(d Delivery) (Delivery, error) {
	return db.Get(s.DB, func(tx *db.Tx) (Delivery, error) {
		o, err := db.One(tx, (*original).fields, selectOriginals+`WHERE uuid = ?`, d.ID)
		if err == nil {
			err = requireOn(tx, o.webhook)
		}
		if err != nil {
			return Delivery{}, err
		}
		id, err := s.resend(tx, o)
		if err != nil {
			return Delivery{}, err
		}
		return loadDelivery(tx, id)
	})
}

// ResendMissed queues every failed delivery of a webhook that has not been
// resent yet, oldest first and without test events. It returns how many.
func (s *Service) ResendMissed(webhook db.ID) (count int, err error) {
	newest, err := db.Value[db.ID](s.DB, `SELECT max(id) FROM deliveries`) // what fails from now on is not meant
	for after, more := int64(0), true; more && err == nil; {
		// The search may pass many that were resent before, so it holds up no writer.
		var missed []original
		if missed, err = db.All(s.DB, (*original).fields, selectOriginals+`INDEXED BY deliveries_by_state
			WHERE webhook_id = ? AND state = 'fehlgeschlagen' AND id > ? AND id <= ? AND missed ORDER BY id LIMIT ?`, webhook, after, newest, batch); err != nil {
			break
		}
		var n int
		n, err = db.Get(s.DB, func(tx *db.Tx) (int, error) { return s.resendBatch(tx, webhook, missed) })
		count += n
		if more = len(missed) == batch; more {
			after = int64(missed[batch-1].seq)
		}
	}
	return count, err
}

func (s *Service) resendBatch(tx *db.Tx, webhook db.ID, missed []original) (count int, err error) {
	if err := requireOn(tx, webhook); err != nil {
		return 0, err
	}
	for _, o := range missed {
		still, err := db.Value[bool](tx, `SELECT EXISTS (SELECT 1 FROM deliveries WHERE id = ? AND missed)`, o.seq)
		if still { // else a second click was quicker
			_, err = s.resend(tx, o)
			count++
		}
		if err != nil {
			return 0, err
		}
	}
	return count, nil
}

func (s *Service) resend(tx *db.Tx, o original) (id string, err error) {
	if err := tx.Exec(`UPDATE deliveries SET resent = true WHERE id = ?`, o.seq); err != nil {
		return "", err
	}
	if err := tx.Exec(`UPDATE events SET queued_at = ? WHERE id = ?`, tx.Now, o.event); err != nil {
		return "", err
	}
	id = newUUID()
	_, err = s.add(tx, newDelivery{uuid: id, webhook: o.webhook, event: o.event, state: Pending, test: o.test})
	return id, err
}

func requireOn(tx *db.Tx, webhook db.ID) error {
	w, err := load(tx, webhook)
	if err == nil && w.Switch != On {
		return fault.New(fault.Conflict, "event.is_off")
	}
	return err
}
