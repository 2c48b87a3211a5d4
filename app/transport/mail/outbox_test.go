package mail_test

import (
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/transport/mail"
)

func invite(w *World, name string) account.Link {
	w.T.Helper()
	link, err := w.App.Accounts.Invite(audit.CommandLine, account.Draft{Name: name, Email: name + "@example.org"})
	w.Check(err)
	w.Sleep(0)
	return link
}

func waiting(w *World) int {
	w.T.Helper()
	n, err := db.Value[int](w.App.DB, `SELECT count(*) FROM outbox`)
	w.Check(err)
	return n
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from: %s", part, text)
		}
	}
}

func TestAnInvitationHoldsALinkThatSetsThePassword(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		w.Flags.URL = "https://nas.example.org/zw"
		box := w.Mailbox()
		link := invite(w, "ben")
		got := box.One()
		Equal(t, "mailed", link.Mailed, true)
		Equal(t, "recipient", got.To, "ben@example.org")
		Equal(t, "subject", got.Subject, "Zählwerk: Deine Einladung")
		Equal(t, "link", got.Link(), "https://nas.example.org/zw"+link.Path)
		Equal(t, "Auto-Submitted", got.Header.Get("Auto-Submitted"), "auto-generated")
		_, err := w.App.Accounts.Redeem(strings.TrimPrefix(link.Path, account.LinkPage), "a long password", "")
		w.Check(err)
		Equal(t, "waiting", waiting(w), 0)
	})
}

func TestAResetIsMailedOnceAMinuteAndTellsNoStrangerAnything(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		box := w.Mailbox()
		w.User("ben").WithEmail("en")
		for _, typed := range []string{"nobody", "", " BEN@example.org ", "Ben"} {
			w.Check(w.App.Accounts.RequestReset(typed))
		}
		got := box.One()
		Equal(t, "subject", got.Subject, "Zählwerk: Forgot your password?")
		_, token, _ := strings.Cut(got.Link(), account.LinkPage)
		_, err := w.App.Accounts.LinkOwner(token)
		w.Check(err)

		w.Sleep(time.Hour)
		_, err = w.App.Accounts.LinkOwner(token)
		Equal(t, "expired after an hour", fault.Is(err, fault.NotFound), true)
		w.Check(w.App.Accounts.RequestReset("Ben"))
		box.One()
	})
}

func TestWithoutAServerNothingIsQueued(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		Equal(t, "mailed", invite(w, "ben").Mailed, false)
		Equal(t, "waiting", waiting(w), 0)
	})
}

func TestAMailOutlivesACrashAndWaitsSealed(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		box := w.Mailbox()
		box.Answer("DATA", Silence)
		link := invite(w, "ben")
		w.Crash()
		Equal(t, "the token is in the files", w.DataHolds(strings.TrimPrefix(link.Path, account.LinkPage)), false)
		box.Answer("DATA", "")
		w.Start()
		contains(t, box.One().Text, link.Path)
		w.Restart()
		box.Want(0)
	})
}

func TestTheLadderOfAMail(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		box := w.Mailbox()
		box.Answer("RCPT", "451 try later")
		invite(w, "ben")
		w.Sleep(72 * time.Hour)
		delays := []time.Duration{
			time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 6 * time.Hour, 12 * time.Hour,
			24 * time.Hour,
		}
		tries := box.Connections()
		if len(tries) != len(delays)+1 {
			t.Fatalf("tries: %v", tries)
		}
		for i, delay := range delays {
			Equal(t, "delay", tries[i+1].Sub(tries[i]), delay)
		}
		Equal(t, "waiting", waiting(w), 0)
		Equal(t, "log lines: the first failure and the last", strings.Count(w.Log(), "try later"), 2)
	})
}

func TestAMailThatWasTakenIsNotRepeatedAfterABadGoodbye(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		box := w.Mailbox()
		box.Answer("QUIT", Silence)
		invite(w, "ben")
		w.Sleep(time.Hour)
		box.One()
	})
}

func TestAHangingServerDelaysNeitherWebhooksNorAStop(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		box := w.Mailbox()
		box.Answer("", Silence)
		anna, receiver := w.Admin("anna"), w.Receiver("http://nodered.lan")
		start := w.Now()
		for _, name := range []string{"ben", "carla", "dora"} {
			invite(w, name)
		}
		anna.Webhook(receiver.URL)
		Equal(t, "the message's time", receiver.One().At, start)
		Equal(t, "connections at once", len(box.Connections()), 2)

		w.Stop()
		if took := w.Now().Sub(start); took >= 6*time.Second {
			t.Errorf("the stop took %v on the fake clock", took)
		}
		box.Answer("", "")
		w.Start()
		box.Want(3)
	})
}

func TestMailRestsInMaintenanceAndCatchesUp(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		box := w.Mailbox()
		w.Check(w.App.Maintenance.Set("anna", true))
		invite(w, "ben")
		w.Sleep(time.Hour)
		box.Want(0)
		w.Check(w.App.Maintenance.Set("anna", false))
		box.One()
	})
}

func TestUserTextStaysText(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		box := w.Mailbox()
		to := w.User("ben").WithEmail("en").User.Recipient()
		text := i18n.M("mail.link", "x\r\nBcc: eve@example.org\r\n.\r\nRCPT TO:<eve@example.org>\r\n{0} <b>")
		w.Check(w.App.DB.Write(func(tx *db.Tx) error {
			return w.App.Outbox.Send(tx, to, mail.Letter{Subject: text, Paragraphs: []i18n.Message{text}})
		}))
		got := box.One()
		Equal(t, "recipients", got.To, "ben@example.org")
		Equal(t, "Bcc", got.Header.Get("Bcc"), "")
		contains(t, got.Header.Get("Content-Type"), "text/plain")
		contains(t, got.Text, "\n.\nRCPT TO:<eve@example.org>\n{0} <b>")
	})
}

func TestGivingUpMailsOwnerAndAdminsOnceEach(t *testing.T) {
	for owner, want := range map[string]int{"ben": 3, "anna": 2} {
		Run(t, func(t *testing.T, w *World) {
			box := w.Mailbox()
			people := map[string]*Client{
				"anna": w.Admin("anna").WithEmail("de"), "carla": w.Admin("carla").WithEmail("en"),
				"ben": w.User("ben").WithEmail("en"), "dora": w.User("dora").WithEmail("de"), "emil": w.Admin("emil"),
			}
			people["anna"].Do("PUT werkbank/ziele", `["http://dead.lan"]`).Want(200)
			people[owner].Webhook("http://dead.lan/hook")
			w.Sleep(21 * time.Hour)
			box.Want(0)
			w.Sleep(24 * time.Hour)
			got := map[string]Mail{}
			for _, m := range box.Want(want) {
				got[strings.TrimSuffix(m.To, "@example.org")] = m
			}
			contains(t, got[owner].Link(), "/profil/benachrichtigungen")
			contains(t, got["carla"].Link(), "/werkbank/webhooks")
			contains(t, got["carla"].Text, "Hello carla,", "“Flur” of "+owner, "http://dead.lan", "12 times",
				"was not found")
			contains(t, got["anna"].Text, "Hallo anna,", "nicht gefunden")
		})
	}
}
