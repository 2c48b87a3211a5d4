package reminder_test

import (
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

// bodyOf is a mail's paragraph after the greeting.
func bodyOf(mail Mail) string {
	return strings.Split(strings.ReplaceAll(mail.Text, "\r", ""), "\n\n")[1]
}

func TestTheDailyMailComesOnceOnDaysWithSomethingToSay(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		box, ben := w.Mailbox(), w.User("ben").WithEmail("de")
		ben.Do("POST ich/eintraege", `{"art":"frist","titel":"Kfz-Steuer","faellig":"2027-01-14"}`).Want(201)
		ben.Do("GET ich/tagesmail", "").Has("zeit", "null")
		ben.Do("PUT ich/tagesmail", `{"zeit":"7:15"}`).Has("zeit", "07:15")
		w.Sleep(time.Minute)
		box.Want(0) // it is 07:30, so the time first counts tomorrow

		goTo(w, "2027-01-13 07:14")
		w.Sleep(59 * time.Second)
		box.Want(0)
		w.Sleep(time.Second)
		mail := box.Want(1)[0]
		Equal(t, "subject", mail.Subject, "Zählwerk: Deine Tagesübersicht")
		Equal(t, "text", bodyOf(mail), "so steht es heute: 1 Frist ist morgen fällig.")

		w.Crash()
		w.Start()
		ben.Do("PUT ich/tagesmail", `{"zeit":null}`).Has("zeit", "null")
		ben.Do("PUT ich/tagesmail", `{"zeit":"07.20"}`).Has("zeit", "07:20")
		w.Sleep(10 * time.Minute)
		box.Want(0)

		w.Stop()
		goTo(w, "2027-01-14 15:00")
		w.Start()
		w.Sleep(20 * time.Second)
		Equal(t, "a missed one", bodyOf(box.Want(1)[0]), "so steht es heute: 1 Frist ist heute fällig.")

		ben.Do("DELETE ich/eintraege/"+ben.Do("GET ich/eintraege", "").Get("0.id"), "").Want(204)
		goTo(w, "2027-01-15 07:19")
		w.Sleep(5 * time.Minute)
		ben.Push(3)
		w.Sleep(5 * time.Minute)
		box.Want(0) // there was nothing to say at its time
	})
}

func TestAGroupsDailyMailGoesToEachMemberInTheirLanguage(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		box := w.Mailbox()
		home := w.Group("Haushalt", w.Admin("anna").WithEmail("de"), w.User("ben").WithEmail("en"))
		home.Push(2)
		home.Do("PUT ich/tagesmail", `{"zeit":"07:31"}`).Want(200)
		w.Sleep(time.Minute)
		texts := map[string]string{}
		for _, mail := range box.Want(2) {
			texts[mail.To] = bodyOf(mail)
		}
		Equal(t, "Anna's", texts["anna@example.org"], "so steht es heute: 2 Dokumente warten.")
		Equal(t, "Ben's", texts["ben@example.org"], "This is how things stand today: 2 documents are waiting.")
	})
}

func TestTheDailyMailsTimeIsCheckedOnPageAndAPI(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		const page = "/profil/benachrichtigungen"
		ben := w.User("ben")
		for _, body := range []string{`{}`, `{"zeit":"25:00"}`, `{"zeit":"morgens"}`, `{"zeit":true}`} {
			ben.Do("PUT ich/tagesmail", body).Want(422, "zeit")
		}
		b := ben.Browser()
		b.Get("/profil/erinnerungen").Lacks("Daily summary by mail")
		w.Mailbox()
		b.Get("/profil/erinnerungen").Want(200, "Daily summary by mail", "need your e-mail address", `value="07:30"`)
		b.Post(page+"/tagesmail", "zeit", "7:60").Want(422, `value="7:60"`)
		b.Post(page+"/tagesmail", "zeit", "7:00").Want(200, "first counts tomorrow")
		b.Post(page+"/tagesmail", "zeit", " 8 Uhr").Want(200, "Daily at 08:00").Lacks("first counts tomorrow")
		b.Post(page+"/tagesmail/ausschalten").Want(200, "The daily mail is off.")
		ben.Do("GET ich/tagesmail", "").Has("zeit", "null")
	})
}

func TestAMemberGetsTheGroupsDailyMailOnlyIfItDiffersFromTheirOwn(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		box, ben := w.Mailbox(), w.User("ben").WithEmail("en")
		home := w.Group("Haushalt", ben)
		home.Push(2)
		home.Do("PUT ich/tagesmail", `{"zeit":"07:31"}`).Want(200)
		ben.Do("PUT ich/tagesmail", `{"zeit":"07:35"}`).Want(200)
		w.Sleep(10 * time.Minute)
		Equal(t, "the one mail", box.One().Subject, "Zählwerk: Your daily summary")

		ben.CountIn(home, false)
		ben.Push(1)
		goTo(w, "2027-01-13 07:30")
		w.Sleep(10 * time.Minute)
		mails := box.Want(2)
		Equal(t, "the group's", mails[0].Subject, "Zählwerk: Daily summary for “Haushalt”")
		Equal(t, "his own", bodyOf(mails[1]), "This is how things stand today: 3 documents are waiting.")
	})
}
