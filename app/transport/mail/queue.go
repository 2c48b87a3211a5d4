package mail

import (
	"context"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/transport/dispatch"
)

// sideBySide is how many connections a mail server has to put up with.
const sideBySide = 2

var ladder = dispatch.Ladder{
	time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 6 * time.Hour, 12 * time.Hour, 24 * time.Hour,
}

// queue is the outbox as the dispatcher sees it.
type queue struct{ *Outbox }

type queued struct {
	envelope
	id, textID db.ID
	failures   int
}

func (q *queued) fields() []any {
	return []any{&q.id, &q.address, &q.subject, &q.textID, &q.messageID, &q.failures}
}

// Recover tries every mail again: the admin may just have mended the settings.
func (queue) Recover(tx *db.Tx) error { return tx.Exec(`UPDATE outbox SET due_at = ?`, tx.Now) }

func (queue) Shift(tx *db.Tx, by time.Duration) error {
	return tx.Exec(`UPDATE outbox SET due_at = due_at + ?`, by.Microseconds())
}

func (o queue) Claim(tx *db.Tx, _ int) (attempts []dispatch.Attempt, next time.Time, err error) {
	sending, err := db.Value[int](tx, `SELECT count(*) FROM outbox WHERE due_at IS NULL`)
	if err != nil || !o.Enabled() || sending >= sideBySide {
		return nil, next, err
	}
	due, err := db.All(tx, (*queued).fields, `SELECT id, address, subject, text_id, message_id, failures
		FROM outbox WHERE due_at <= ? ORDER BY id LIMIT ?`, tx.Now, sideBySide-sending)
	if err != nil {
		return nil, next, err
	}
	for _, q := range due {
		if err := tx.Exec(`UPDATE outbox SET due_at = NULL WHERE id = ?`, q.id); err != nil {
			return nil, next, err
		}
		var lost error
		q.text, lost = o.vault.Open(tx, q.textID)
		attempts = append(attempts, func(ctx context.Context) dispatch.Record {
			if lost != nil {
				return o.record(q, lost)
			}
			return o.record(q, fault.Catch(func() error { return o.server.send(ctx, q.envelope) }))
		})
	}
	next, err = db.Value[time.Time](tx, `SELECT min(due_at) FROM outbox`)
	return attempts, next, err
}

func (o queue) record(q queued, failure error) dispatch.Record {
	ended := time.Now()
	delay, again := ladder.After(q.failures + 1)
	if failure != nil && (q.failures == 0 || !again) {
		o.log.Warn("a mail could not be sent", "error", failure, "retrying", again)
	}
	return func(tx *db.Tx) error {
		if err := remember(tx, q.id, failure); err != nil {
			return err
		}
		if failure == nil || !again {
			return tx.Exec(`DELETE FROM outbox WHERE id = ?`, q.id)
		}
		due := tx.When(ended).Add(delay)
		return tx.Exec(`UPDATE outbox SET failures = failures + 1, due_at = ? WHERE id = ?`, due, q.id)
	}
}
