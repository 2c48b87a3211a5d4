// Package attempt measures and records the attempts of counter and event webhooks.
package attempt

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/transport/outbound"
)

// Retention is how long attempts are shown.
const Retention = 30 * 24 * time.Hour

// ProbesPerMinute is how many attempts of one kind of webhook a user may ask for by hand.
const ProbesPerMinute = 30

// Attempt is one try at delivering a message.
type Attempt struct {
	ID        db.ID
	MessageID string
	Kind      string // the message's "art" or the event's type
	Number    int    // its position on the ladder
	Body      string

	At       time.Time
	Duration time.Duration
	Status   int          // 0 without an answer
	Cause    i18n.Message // zero for a success
	Reply    string
	// Unconfirmed marks a success that the receiver would not prove.
	Unconfirmed bool
}

// OK reports a success.
func (a Attempt) OK() bool { return a.Cause.IsZero() }

// Columns selects what [Attempt.Fields] scans.
const Columns = `attempts.id, attempts.message_id, attempts.kind, attempts.number, attempts.body,
	attempts.at, attempts.duration, attempts.status, attempts.cause, attempts.reply, attempts.unconfirmed`

// Fields lists the targets for [Columns].
func (a *Attempt) Fields() []any {
	return []any{
		&a.ID, &a.MessageID, &a.Kind, &a.Number, &a.Body,
		db.Time(&a.At), &a.Duration, &a.Status, db.JSON(&a.Cause), &a.Reply, &a.Unconfirmed,
	}
}

// Run calls send within the time limit and notes how it went. a.At is the time to sign.
func (a *Attempt) Run(
	ctx context.Context, now time.Time, limit time.Duration, send func(context.Context) outbound.Outcome,
) outbound.Outcome {
	ctx, cancel := outbound.Within(ctx, limit)
	defer cancel()
	a.At = now
	start := time.Now()
	var outcome outbound.Outcome
	defect := fault.Catch(func() error {
		outcome = send(ctx)
		return nil
	})
	if defect != nil {
		slog.Error("an attempt failed by a defect", "error", defect)
		outcome.Cause = fault.Of(defect).Message
	}
	a.Duration, a.Status, a.Cause, a.Reply = time.Since(start), outcome.Status, outcome.Cause, excerpt(outcome.Body)
	a.Unconfirmed = outcome.Unconfirmed
	return outcome
}

// excerpt makes the start of any reply storable text, without letting it grow.
func excerpt(reply []byte) string {
	text := strings.ToValidUTF8(string(reply[:min(len(reply), outbound.KeptReply)]), "?")
	return strings.ReplaceAll(text, "\x00", "?")
}

// Owner is the column that ties an attempt to what it was for.
type Owner string

// The owners of attempts.
const (
	Webhook  Owner = "webhook_id"  // a counter webhook
	Delivery Owner = "delivery_id" // one event on its way to one event webhook
)

// Save adds the attempt to the history of its owner.
func (a Attempt) Save(tx *db.Tx, owner Owner, id db.ID) error {
	return tx.Exec(`INSERT INTO attempts
		(`+string(owner)+`, message_id, kind, number, body, at, duration, status, cause, reply, unconfirmed)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		id, a.MessageID, a.Kind, a.Number, a.Body,
		a.At, int64(a.Duration), a.Status, db.JSON(&a.Cause), a.Reply, a.Unconfirmed)
}

// Newest returns up to limit attempts of an owner, newest first.
func Newest(q db.Querier, owner Owner, id db.ID, limit int) ([]Attempt, error) {
	return db.All(q, (*Attempt).Fields,
		`SELECT `+Columns+` FROM attempts WHERE `+string(owner)+` = ? ORDER BY id DESC LIMIT ?`, id, limit)
}
