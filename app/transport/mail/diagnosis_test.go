package mail_test

import (
	"os"
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/config"
)

func TestTheTestMailGoesOutAtOnceEvenInMaintenance(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		w.Flags.SMTPUser, w.Flags.SMTPPassword = "anna", "hunter2hunter2"
		box := w.Mailbox()
		anna := w.Admin("anna").WithEmail("en")
		w.Check(w.App.Maintenance.Set("anna", true))
		w.Check(w.App.Outbox.Test(t.Context(), anna.User.Recipient()))
		Equal(t, "subject", box.One().Subject, "Zählwerk: Test mail")
		contains(t, w.App.Outbox.Test(t.Context(), w.User("ben").User.Recipient()).Error(), "address in your profile")
	})
}

func TestAFailedTestMailNamesCauseAndNextStep(t *testing.T) {
	const password = "hunter2hunter2"
	for name, c := range map[string]struct {
		flags          func(*config.Flags)
		command, reply string
		want           string
	}{
		"no server":    {flags: func(f *config.Flags) { f.SMTPHost = "" }, want: "Set ZAEHLWERK_SMTP_HOST"},
		"unknown name": {flags: func(f *config.Flags) { f.SMTPHost = "typo.lan" }, want: "typo.lan was not found"},
		"wrong port": {flags: func(f *config.Flags) {
			f.SMTPPort = "26"
		}, want: "port 26, failed. mail.lan refused"},
		"no STARTTLS": {flags: func(f *config.Flags) {
			f.SMTPTLS, f.SMTPPort = "starttls", "25"
		}, want: "not support STARTTLS"},
		"no greeting": {reply: Silence, want: "port 465 takes tls"},
		"wrong password": {command: "AUTH", reply: "535 bad password " + password,
			want: "(SMTP 535). Check ZAEHLWERK_SMTP_USER"},
		"quoted password": {command: "AUTH", reply: "535 no", want: "The password stands in quotes",
			flags: func(f *config.Flags) { f.SMTPPassword = `"` + password + `"` }},
		"empty password file": {command: "AUTH", reply: "535 no", want: "the password is empty",
			flags: func(f *config.Flags) { f.SMTPPassword, f.SMTPPasswordFile = "", os.DevNull }},
		"no login":        {command: "EHLO", reply: "250 mail.lan", want: "ZAEHLWERK_SMTP_USER"},
		"foreign sender":  {command: "MAIL", reply: "553 not yours, " + password, want: "553"},
		"unknown address": {command: "RCPT", reply: "550 no such mailbox", want: "no such mailbox"},
	} {
		t.Run(name, func(t *testing.T) {
			Run(t, func(t *testing.T, w *World) {
				box := w.Mailbox()
				box.Answer(c.command, c.reply)
				w.Flags.SMTPUser, w.Flags.SMTPPassword = "anna", password
				if c.flags != nil {
					c.flags(&w.Flags)
				}
				w.Restart()
				err := w.App.Outbox.Test(t.Context(), w.Admin("anna").WithEmail("en").User.Recipient())
				if err == nil || fault.Is(err, fault.Internal) || strings.Contains(err.Error(), password) {
					t.Fatalf("got %v, want a fault without the password", err)
				}
				contains(t, err.Error(), c.want)
				Equal(t, "waiting", waiting(w), 0)
			})
		})
	}
}
