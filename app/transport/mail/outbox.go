// Package mail sends mail through an outbox in the database. A letter commits
// with what it reports, and a dead mail server delays nothing else.
package mail

import (
	"context"
	"log/slog"
	"strings"

	"github.com/google/uuid"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/transport/dispatch"
)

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
func NewOutbox(
	server Server, secrets *vault.Vault, dispatcher *dispatch.Dispatcher, link func(string) i18n.Message,
	log *slog.Logger,
) *Outbox {
	o := &Outbox{server: server, vault: secrets, link: link, log: log}
	o.lane = dispatcher.Add("mail", queue{o})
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
	return tx.Exec(`INSERT INTO outbox (user_id, address, subject, text_id, message_id, due_at)
		VALUES (?, ?, ?, ?, ?, ?)`,
		to.UserID, e.address, e.subject, textID, e.messageID, tx.Now)
}

// Discard drops the mails that wait. Those in a backup are old news, and their
// links no longer work.
func Discard(tx *db.Tx) error { return tx.Exec(`DELETE FROM outbox`) }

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
	return o.SendNow(ctx, to, Letter{
		Subject: i18n.M("mail.test.subject"), Paragraphs: []i18n.Message{i18n.M("mail.test")}, Path: "/",
	})
}

// SendNow is [Outbox.Send] without the queue, and so needs no database.
func (o *Outbox) SendNow(ctx context.Context, to Recipient, letter Letter) error {
	if !o.Enabled() || to.Address == "" {
		return nil
	}
	return o.server.send(ctx, o.compose(to, letter))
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
