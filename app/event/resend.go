package event

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
)

// original is a delivery whose event is to be sent again.
type original struct {
	webhook, event db.ID
	test           bool
}

const selectOriginals = `SELECT webhook_id, event_id, test FROM deliveries `

func (o *original) fields() []any { return []any{&o.webhook, &o.event, &o.test} }

// Resend queues a delivery's event again, and returns the new delivery. So that it
// arrives once, that takes the place of one that waits for a retry. One that is in flight,
// or still waits for its first attempt, is the answer itself.
func (s *Service) Resend(d Delivery) (Delivery, error) {
	return db.WriteAndReturn(s.DB, func(tx *db.Tx) (Delivery, error) {
		o, err := db.One(tx, (*original).fields, selectOriginals+`WHERE uuid = ?`, d.ID)
		if err != nil {
			return Delivery{}, err
		}
		if err := s.mayResend(tx, o.webhook); err != nil {
			return Delivery{}, err
		}
		const pending = `WHERE event_id = ? AND +d.webhook_id = ? AND +state = 'ausstehend'`
		underWay, found, err := db.Find(tx, (*Delivery).fields,
			selectDeliveries+pending+` AND (due_at IS NULL OR d.attempts = 0)`, o.event, o.webhook)
		if err != nil || found {
			return underWay, err
		}
		err = tx.Exec(`UPDATE deliveries AS d SET state = 'fehlgeschlagen', due_at = NULL `+pending, o.event, o.webhook)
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

// ResendMissed queues every event that a webhook has missed,
// oldest first and without test events. It returns how many.
func (s *Service) ResendMissed(webhook db.ID) (count int, err error) {
	newest, err := db.Value[db.ID](s.DB, `SELECT max(id) FROM deliveries`) // what fails from now on is not meant
	if err != nil {
		return 0, err
	}
	for {
		n, err := db.WriteAndReturn(s.DB, func(tx *db.Tx) (int, error) { return s.resendBatch(tx, webhook, newest) })
		count += n
		if err != nil || n < batch {
			return count, err
		}
	}
}

func (s *Service) resendBatch(tx *db.Tx, webhook, newest db.ID) (int, error) {
	if err := s.mayResend(tx, webhook); err != nil {
		return 0, err
	}
	missed, err := db.All(tx, (*original).fields, selectOriginals+`INDEXED BY deliveries_missed
		WHERE webhook_id = ? AND missed = 1 AND id <= ? ORDER BY id LIMIT ?`, webhook, newest, batch)
	if err != nil {
		return 0, err
	}
	for _, o := range missed {
		if _, err := s.resend(tx, o); err != nil {
			return 0, err
		}
	}
	return len(missed), nil
}

func (s *Service) resend(tx *db.Tx, o original) (id string, err error) {
	err = tx.Exec(`UPDATE deliveries SET resent = true WHERE event_id = ? AND +webhook_id = ?`, o.event, o.webhook)
	if err != nil {
		return "", err
	}
	id = newUUID()
	_, err = s.add(tx, newDelivery{uuid: id, webhook: o.webhook, event: o.event, state: Pending, test: o.test})
	if err != nil {
		return "", err
	}
	return id, noteArrival(tx, o.event, o.webhook)
}

// noteArrival keeps an event's other deliveries from counting as missed, if one of them has arrived.
func noteArrival(tx *db.Tx, event, webhook db.ID) error {
	return tx.Exec(`UPDATE deliveries SET arrived_before = true WHERE event_id = ?1 AND +webhook_id = ?2
		AND EXISTS (SELECT 1 FROM deliveries WHERE event_id = ?1 AND +webhook_id = ?2 AND +state = 'zugestellt')`,
		event, webhook)
}

func (s *Service) mayResend(tx *db.Tx, webhook db.ID) error {
	w, err := load(tx, webhook)
	if err != nil {
		return err
	}
	if w.Switch != On {
		return fault.New(fault.Conflict, "event.is_off")
	}
	return s.room.require(tx)
}
