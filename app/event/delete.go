package event

import (
	"context"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
)

const actionDeleted audit.Action = "ereignis_webhook.geloescht"

// Delete removes a webhook with its log, and the bodies that only it wanted.
// A crash on the way leaves it switched off.
func (s *Service) Delete(admin account.User, id db.ID) error {
	err := s.DB.Write(func(tx *db.Tx) error {
		return tx.Change(`UPDATE event_webhooks SET switch = 'aus' WHERE id = ?`, id)
	})
	if err != nil {
		return err
	}
	err = s.DB.Prune(context.Background(),
		`DELETE FROM deliveries WHERE id IN (SELECT id FROM deliveries WHERE webhook_id = ? LIMIT ?)`, id)
	if err != nil {
		return err
	}
	err = s.DB.Write(func(tx *db.Tx) error {
		w, err := load(tx, id)
		if err != nil {
			return err
		}
		if err := tx.Exec(`DELETE FROM event_webhooks WHERE id = ?`, id); err != nil {
			return err
		}
		return audit.Record(tx, admin.Name, actionDeleted, w.subject())
	})
	if err != nil {
		return err
	}
	return s.dropUnwantedBodies()
}

// dropUnwantedBodies goes through all events, a batch in each write.
func (s *Service) dropUnwantedBodies() (err error) {
	for after := db.ID(0); ; {
		after, err = db.WriteAndReturn(s.DB, func(tx *db.Tx) (db.ID, error) { return dropBodiesAfter(tx, after) })
		if err != nil || after == 0 {
			return err
		}
	}
}

// dropBodiesAfter returns the last event that it has looked at, or zero if there was none.
func dropBodiesAfter(tx *db.Tx, after db.ID) (last db.ID, err error) {
	type stored struct {
		id     db.ID
		size   int
		wanted bool
	}
	events, err := db.All(tx, func(e *stored) []any { return []any{&e.id, &e.size, &e.wanted} },
		`SELECT id, octet_length(body), EXISTS (SELECT 1 FROM deliveries WHERE event_id = events.id)
		FROM events WHERE id > ? ORDER BY id LIMIT ?`, int64(after), batch)
	if err != nil {
		return 0, err
	}
	dropped := 0
	for _, e := range events {
		last = e.id
		if e.wanted || e.size == 0 {
			continue
		}
		if err := tx.Exec(`UPDATE events SET body = '' WHERE id = ?`, e.id); err != nil {
			return 0, err
		}
		dropped += e.size
		if dropped >= pruneBytes {
			break
		}
	}
	return last, nil
}
