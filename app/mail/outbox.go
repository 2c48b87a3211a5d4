// Package mail sends mail through an outbox in the database. A letter commits
// with what it reports, and a dead mail server delays nothing else.
package mail

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"github.com/google/uuid"

	"zaehlwerk/app/db"
	"zaehlwerk/app/dispatch"
	"zaehlwerk/app/fault"
	"zaehlwerk/app/i18n"
	"zaehlwerk/app/vault"
)

// sideBySide is how many connections a mail server has to put up with.
const sideBySide = 2

var ladder = dispatch.Ladder{time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 6 * time.Hour, 12 * time.Hour, 24 * time.Hour}

// Recipient is a user who gets a letter.
type Recipient struct {
	UserID   db.ID
	Name     string
	Address  string
	Language i18n.Language
}

// Letter is a plain-text mail whose language is still open.
type Letter struct {
	Subject    i18n.Message
	Paragraphs []i18n.Message
	// Path is the page that the letter ends on, such as "/profil".
	Path string
}

// Outbox is the queue of mails.
type Outbox struct {
	server Server
	vault  *vault.Vault
	link   func(path string) i18n.Message
	log    *slog.Logger
	lane   *dispatch.Lane
}

// NewOutbox makes the outbox. link words a page's address for a reader outside.
func NewOutbox(server Server, secrets *vault.Vault, dispatcher *dispatch.Dispatcher, link func(string) i18n.Message, log *slog.Logger) *Outbox {
	o := &Outbox{server: server, vault: secrets, link: link, log: log}
	o.lane = dispatcher.Add("mail", o)
	return o
}

// Enabled reports whether a mail server is set up.
func (o *Outbox) Enabled() bool { return o.server.Host != "" }

// Send queues a letter. Without a mail server or an address it does nothing.
func (o *Outbox) Send(tx *db.Tx, to Recipient, letter Letter) error {
	if !o.Enabled() || to.Address == "" {
		return nil
	}
	e := o.compose(to, letter)
	textID, err := o.vault.Seal(tx, e.text)
	if err != nil {
		return err
	}
	tx.AfterCommit(o.lane.Wake)
	return tx.Exec(`INSERT INTO outbox (user_id, address, subject, text_id, message_id, due_at) VALUES (?, ?, ?, ?, ?, ?)`,
		to.UserID, e.address, e.subject, textID, e.messageID, tx.Now)
}

// Failing counts the mails that wait for another try.
func (o *Outbox) Failing(q db.Querier) (int, error) {
	return db.Value[int](q, `SELECT count(*) FROM outbox WHERE failures > 0`)
}

// Test sends a test mail at once, past the outbox. A failure is a fault that
// names cause and next step.
func (o *Outbox) Test(ctx context.Context, to Recipient) error {
	switch {
	case !o.Enabled():
		return fault.New(fault.Conflict, "mail.not_set_up")
	case to.Address == "":
		return fault.New(fault.Conflict, "mail.no_address")
	}
	return o.server.send(ctx, o.compose(to, Letter{
		Subject: i18n.M("mail.test.subject"), Paragraphs: []i18n.Message{i18n.M("mail.test")}, Path: "/",
	}))
}

func (o *Outbox) compose(to Recipient, letter Letter) envelope {
	paragraphs := []string{i18n.M("mail.greeting", to.Name).In(to.Language)}
	for _, paragraph := range letter.Paragraphs {
		paragraphs = append(paragraphs, paragraph.In(to.Language))
	}
	paragraphs = append(paragraphs, o.link(letter.Path).In(to.Language))
	return envelope{
		address:   to.Address,
		subject:   "Zählwerk: " + letter.Subject.In(to.Language),
		text:      strings.Join(paragraphs, "\n\n") + "\n",
		messageID: uuid.NewString() + "@zaehlwerk.invalid",
	}
}

type queued struct {
	envelope
	id, textID db.ID
	failures   int
}

func (q *queued) fields() []any {
	return []any{&q.id, &q.address, &q.subject, &q.textID, &q.messageID, &q.failures}
}

// Recover implements [dispatch.Queue]. A start is a good moment to try again:
// the admin may just have mended the settings.
func (o *Outbox) Recover(tx *db.Tx) error { return tx.Exec(`UPDATE outbox SET due_at = ?`, tx.Now) }

// Shift implements [dispatch.Queue].
func (o *Outbox) Shift(tx *db.Tx, by time.Duration) error {
	return tx.Exec(`UPDATE outbox SET due_at = due_at + ?`, by.Microseconds())
}

// Claim implements [dispatch.Queue].
func (o *Outbox) Claim(tx *db.Tx, _ int) (attempts []dispatch.Attempt, next time.Time, err error) {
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
			return o.record(q, o.server.send(ctx, q.envelope))
		})
	}
	next, err = db.Value[time.Time](tx, `SELECT min(due_at) FROM outbox`)
	return attempts, next, err
}

func (o *Outbox) record(q queued, failure error) dispatch.Record {
	delay, again := ladder.After(q.failures + 1)
	if failure != nil && (q.failures == 0 || !again) {
		o.log.Warn("a mail could not be sent", "error", failure, "retrying", again)
	}
	return func(tx *db.Tx) error {
		if failure == nil || !again {
			return tx.Exec(`DELETE FROM outbox WHERE id = ?`, q.id)
		}
		return tx.Exec(`UPDATE outbox SET failures = failures + 1, due_at = ? WHERE id = ?`, tx.Now.Add(delay), q.id)
	}
}
