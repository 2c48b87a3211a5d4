package webhook

import (
	"context"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/reminder"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/dispatch"
	"zaehlwerk/app/webhook/receiver"
)

// claimable is the condition for a webhook that has no request under way. Its parameter lists the refreshes that are.
const claimable = `flight = 0 AND id NOT IN (SELECT value FROM json_each(?))`

// queue is the service as the dispatcher sees it.
type queue struct{ *Service }

func (q queue) Recover(tx *db.Tx) error {
	if err := q.planFirstRefreshes(tx); err != nil {
		return err
	}
	return apply(tx, func(state State) State { return q.Rules.Recovered(state, tx.Now) },
		`flight != 0 OR due_at > ?1 OR last_start > ?1 OR setup_until > ?1 OR trouble_since > ?1 OR lapse_since > ?1`,
		tx.Now)
}

func (queue) Shift(tx *db.Tx, by time.Duration) error {
	return tx.Exec(`UPDATE webhooks SET due_at = due_at + ?1, last_start = last_start + ?1,
		revive_until = revive_until + ?1, setup_until = setup_until + ?1,
		trouble_since = trouble_since + ?1, lapse_since = lapse_since + ?1`, by.Microseconds())
}

func (q queue) Claim(tx *db.Tx, room int) (attempts []dispatch.Attempt, next time.Time, err error) {
	tx.AfterCommit(q.brokers.Wake) // whatever changes a webhook wakes this lane
	pauseEnd, err := q.endPauses(tx)
	if err != nil {
		return nil, next, err
	}
	refreshing := q.refreshes.allFlying()
	messages, err := q.claimMessages(tx, room, refreshing)
	if err != nil {
		return nil, next, err
	}
	refreshes, err := q.claimRefreshes(tx, room-len(messages))
	if err != nil {
		return nil, next, err
	}
	next, _, err = db.Find(tx, db.Column[time.Time],
		`SELECT due_at FROM webhooks WHERE due_at IS NOT NULL AND `+claimable+` ORDER BY due_at LIMIT 1`,
		db.JSON(&refreshing))
	if refresh := q.refreshes.next(); !refresh.IsZero() {
		next = calendar.Sooner(next, tx.When(refresh.Add(time.Microsecond-1))) // stored times are rounded down
	}
	return append(messages, refreshes...), calendar.Sooner(next, pauseEnd), err
}

func (q queue) claimMessages(tx *db.Tx, room int, refreshing []db.ID) (attempts []dispatch.Attempt, err error) {
	// With a bare parameter as its limit, SQLite would plan the query anew each time.
	due, err := q.loadAll(tx, `due_at <= ? AND `+claimable+` ORDER BY due_at LIMIT ? + 0`,
		tx.Now, db.JSON(&refreshing), room)
	if err != nil {
		return nil, err
	}
	var user owner
	for _, w := range due {
		if user.ID != w.UserID { // an account's webhooks tend to be due together
			user, err = q.loadOwner(tx, w.UserID)
			if err != nil {
				return nil, err
			}
		}
		var speech reminder.Speech
		w.State, speech, err = q.fire(tx, w, user)
		if err != nil {
			return nil, err
		}
		if err := saveState(tx, w.ID, w.State); err != nil {
			return nil, err
		}
		if w.Flight != Sending {
			continue
		}
		send, err := q.attempt(tx, w, user, speech)
		if err != nil {
			return nil, err
		}
		attempts = append(attempts, send)
	}
	return attempts, nil
}

// fire follows a webhook's due time. Only a phone has a speech.
func (q queue) fire(tx *db.Tx, w Webhook, user owner) (State, reminder.Speech, error) {
	if w.IsPhone() {
		return q.speak(tx, w, user)
	}
	return q.Rules.Fired(w.State, tx.Now, user.counters), reminder.Speech{}, nil
}

// attempt sends the waiting message, whose counters are the current ones.
func (q queue) attempt(tx *db.Tx, w Webhook, user owner, speech reminder.Speech) (dispatch.Attempt, error) {
	message := receiver.Message{
		Kind: receiver.KindOf(speech), ID: w.Waiting.ID, Counters: user.counters, Body: w.Waiting.Body, Speech: speech,
	}
	send, err := q.prepare(tx, w, user, message, w.Failures+1)
	if err != nil {
		return nil, err
	}
	if w.Refresh > 0 {
		q.refreshes.plan(w.ID, w.Refresh)
	}
	// Thousands of results may wait to be recorded, so each holds on to no more than it needs.
	id, sent := w.ID, Sent{ID: message.ID, Body: message.Body, Numbers: user.counters.Numbers}
	var spoken *reminder.Speech
	if !speech.IsSilent() {
		spoken = new(speech)
	}
	return func(ctx context.Context) dispatch.Record {
		started := time.Now()
		made, outcome := send(ctx)
		ended, cause, refusal := time.Now(), outcome.Discreet(), outcome.Refusal
		return func(tx *db.Tx) error {
			if made.OK() && spoken != nil {
				if err := heard(tx, id, *spoken); err != nil {
					return err
				}
			}
			return q.finish(tx, id, made, cause, func(state State) State {
				if refusal != 0 && state.Waiting.ID == sent.ID {
					return q.Rules.Refused(state, tx.When(ended), refusal)
				}
				return q.Rules.Finished(state, tx.When(started), tx.When(ended), sent, made.OK())
			})
		}
	}, nil
}

func (q queue) finish(tx *db.Tx, id db.ID, made attempt.Attempt, cause i18n.Message, rule func(State) State) error {
	before, found, err := findState(tx, id)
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
	return q.report(tx, id, before.Switch, cause)
}
