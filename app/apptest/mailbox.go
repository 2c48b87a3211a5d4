package apptest

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	netmail "net/mail"
	"net/textproto"
	"strings"
	"sync"
	"time"

	"zaehlwerk/app/household/account"
)

// Mailbox is a mail server that keeps every mail.
type Mailbox struct {
	world *World

	mu          sync.Mutex
	replies     map[string]string
	connections []time.Time
	mails       []Mail
}

// Mail is a mail that the server has taken.
type Mail struct {
	// To is the envelope's recipients, joined by commas.
	To      string
	Header  netmail.Header
	Subject string
	Text    string
}

// Link is the address that the mail ends on.
func (m Mail) Link() string { return strings.Fields(m.Text[strings.LastIndex(m.Text, "\nhttp"):])[0] }

// Silence is the reply of a server that hangs.
const Silence = "silence"

// Mailbox starts a mail server and sets the app up for it, which restarts a running app.
func (w *World) Mailbox() *Mailbox {
	box := &Mailbox{world: w, replies: map[string]string{}}
	listener := w.Net.Listen("http://mail.lan:25")
	w.Net.own(listener)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go box.serve(conn)
		}
	}()
	w.Flags.SMTPHost, w.Flags.SMTPTLS, w.Flags.MailFrom = "mail.lan", "none", "zaehlwerk@example.org"
	if w.App != nil {
		w.Restart()
	}
	return box
}

// WithEmail gives the user the address <name>@example.org and a language, "de" or "en".
func (c *Client) WithEmail(language string) *Client {
	c.World.T.Helper()
	profile := account.Profile{Email: c.User.Name + "@example.org", Language: language}
	c.World.Check(c.World.App.Accounts.SetProfile(c.User.ID, profile))
	var err error
	c.User, err = account.Get(c.World.App.DB, c.User.ID)
	c.World.Check(err)
	return c
}

// Answer sets the reply to a command such as "RCPT", or with "" to a new
// connection. An empty reply brings back the usual one.
func (b *Mailbox) Answer(command, reply string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.replies[command] = reply
}

// Connections returns the times of all connections so far.
func (b *Mailbox) Connections() []time.Time {
	b.mu.Lock()
	defer b.mu.Unlock()
	return append([]time.Time(nil), b.connections...)
}

// Want returns the mails since the last call, and ends the test unless there are just n.
func (b *Mailbox) Want(n int) []Mail {
	b.world.T.Helper()
	b.world.Sleep(0)
	b.mu.Lock()
	mails := b.mails
	b.mails = nil
	b.mu.Unlock()
	if len(mails) != n {
		b.world.T.Fatalf("%d mails arrived, want %d: %+v", len(mails), n, mails)
	}
	return mails
}

// One is Want for a single mail.
func (b *Mailbox) One() Mail {
	b.world.T.Helper()
	return b.Want(1)[0]
}

var usualReplies = map[string]string{
	"": "220 mail.lan", "EHLO": "250-mail.lan\r\n250 AUTH PLAIN", "AUTH": "235 welcome", "DATA": "354 go on",
	"QUIT": "221 bye",
	"MAIL": "250 ok", "RCPT": "250 ok", "NOOP": "250 ok", "RSET": "250 ok",
}

func (b *Mailbox) serve(conn net.Conn) {
	defer conn.Close() //nolint:errcheck // a pipe always closes
	b.mu.Lock()
	b.connections = append(b.connections, b.world.Now())
	b.mu.Unlock()
	text := textproto.NewConn(conn)
	var to []string
	for line, err := "", error(nil); err == nil; line, err = text.ReadLine() {
		command, rest, _ := strings.Cut(line, " ")
		reply := b.reply(command)
		if reply == Silence {
			continue
		}
		_ = text.PrintfLine("%s", reply) // the next read fails too
		if command == "RCPT" {
			to = append(to, strings.Trim(strings.TrimPrefix(rest, "TO:"), "<>"))
		}
		if strings.HasPrefix(reply, "354") && b.take(text, to) == nil {
			_ = text.PrintfLine("250 taken") // as above
		}
	}
}

func (b *Mailbox) reply(command string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return cmp.Or(b.replies[command], usualReplies[command], "500 unknown")
}

func (b *Mailbox) take(text *textproto.Conn, to []string) error {
	data, err := text.ReadDotBytes()
	if err != nil {
		return err
	}
	message, err := netmail.ReadMessage(bytes.NewReader(data))
	if err != nil {
		return err
	}
	subject, subjectErr := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	body, bodyErr := io.ReadAll(quotedprintable.NewReader(message.Body))
	b.mu.Lock()
	defer b.mu.Unlock()
	b.mails = append(b.mails, Mail{
		To: strings.Join(to, ","), Header: message.Header, Subject: subject, Text: string(body),
	})
	return cmp.Or(subjectErr, bodyErr)
}
