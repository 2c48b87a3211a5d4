package webhook

import (
	"context"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/dispatch"
	"zaehlwerk/app/webhook/receiver"
)

// queue is the service as the dispatcher sees it.
type queue struct{ *Service }

func (q queue) Recover(tx *db.Tx) error {
	return apply(tx, func(state State) State { return q.Rules.Recovered(state, tx.Now) },
		`flight != 0 OR due_at > ?1 OR last_start > ?1`, tx.Now)
}

func (queue) Shift(tx *db.Tx, by time.Duration) error {
	return tx.Exec(`UPDATE webhooks SET due_at = due_at + ?1, last_start = last_start + ?1`, by.Microseconds())
}

func (q queue) Claim(tx *db.Tx, room int) (attempts []dispatch.Attempt, next time.Time, err error) {
	// With a bare parameter as its limit, SQLite would plan the query anew each time.
	due, err := db.All(tx, (*Webhook).fields,
		`SELECT `+columns+` FROM webhooks WHERE due_at <= ? AND flight = 0 ORDER BY due_at LIMIT ? + 0`, tx.Now, room)
	if err != nil {
		return nil, next, err
	}
	var user owner
	for _, w := range due {
		if user.id != w.UserID { // a user's webhooks tend to be due together
			if user, err = loadOwner(tx, w.UserID); err != nil {
				return nil, next, err
			}
		}
		before := w.State
		w.State = q.Rules.Fired(before, tx.Now, user.counters, w.Kind().Traits().OnlyRises)
		if err := saveChange(tx, w.ID, before, w.State); err != nil {
			return nil, next, err
		}
		if w.Flight != Sending {
			continue
		}
		send, err := q.attempt(tx, w, user)
		if err != nil {
			return nil, next, err
		}
		attempts = append(attempts, send)
	}
	next, err = db.Value[time.Time](tx, `SELECT min(due_at) FROM webhooks WHERE due_at IS NOT NULL AND flight = 0`)
	return attempts, next, err
}

// attempt sends the waiting message, whose counters are the current ones.
func (q queue) attempt(tx *db.Tx, w Webhook, user owner) (dispatch.Attempt, error) {
	if err := q.open(tx, &w); err != nil {
		return nil, err
	}
	message := receiver.Message{Kind: receiver.Changed, ID: w.Waiting.ID, Counters: user.counters, Body: w.Waiting.Body}
	send, err := q.prepare(tx, w, user.language, message, w.Failures+1)
	id := w.ID
	return func(ctx context.Context) dispatch.Record {
		started := time.Now()
		made, outcome := send(ctx)
		ended, cause := time.Now(), outcome.Discreet()
		return func(tx *db.Tx) error {
			return q.finish(tx, id, made, cause, func(state State) State {
				return q.Rules.Finished(state, tx.When(started), tx.When(ended), message, made.OK())
			})
		}
	}, err
}

func (q queue) finish(tx *db.Tx, id db.ID, made attempt.Attempt, cause i18n.Message, rule func(State) State) error {
	before, found, err := db.Find(tx, (*State).fields, `SELECT `+stateColumns+` FROM webhooks WHERE id = ?`, id)
	if err != nil || !found { // it was deleted in flight
		return err
	}
	after := rule(before)
	if err := saveState(tx, id, after); err != nil {
		return err
	}
	if err := made.Save(tx, attempt.Webhook, id); err != nil {
		return err
	}
	if after.Switch == before.Switch && (after.Failures > 0) == (before.Failures > 0) {
		return nil
	}
	return q.report(tx, id, cause)
}
