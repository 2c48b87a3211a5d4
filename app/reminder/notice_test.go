package reminder_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/config"
	"zaehlwerk/views"
)

func TestAnAlertReachesThePhoneWithoutMailAndWithoutItsName(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		phone, deaf := ben.Phone(Suggested), ben.Phone(`"zahlen":[],"hinweise":false`)
		ben.Do("POST ich/alarme", `{"name":"Scheidung","zaehler":"neuePost","schwelle":3}`).Want(201)
		for range 100 {
			ben.Push(0)
			ben.Push(3)
		}
		told := phone.Says("Alarm: „Neue Post“ hat die Schwelle 3 erreicht. 3 neue Dokumente.")[0]
		Equal(t, "kind", told.Header.Get("X-DMS-Art"), "hinweis")
		Equal(t, "link", told.Header.Get("Click"), "http://zaehlwerk.lan:8420/?zahl=neuePost")
		w.Sleep(13 * time.Minute)
		phone.Want(0)
		w.Sleep(time.Minute)
		phone.Says("Alarm: „Neue Post“ hat die Schwelle 3 erreicht. Du hast 3 neue Dokumente.")
		deaf.Says()
	}, publicAddress)
}

func TestANoticeOfTheNightComesOnlyIfItStillHolds(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		phone := ben.Phone(`"zahlen":[],"ruhezeit":{"von":"22:00","bis":"07:00"},"uebersicht":"07:00"`)
		ben.Do("POST ich/alarme", `{"zaehler":"neuePost","schwelle":3}`).Want(201)
		goTo(w, "2027-01-12 23:00")
		ben.Push(3)
		phone.Says()
		ben.Push(0)
		w.Sleep(20 * time.Minute)
		liveThrough(w, "2027-01-13", "07:00", berlin)
		phone.Says()

		goTo(w, "2027-01-13 23:00")
		ben.Push(4)
		phone.Says()
		liveThrough(w, "2027-01-14", "07:00", berlin)
		both := phone.Says("Alarm: „Neue Post“ hat die Schwelle 3 erreicht. 4 Dokumente warten.")[0]
		Equal(t, "kind", both.Header.Get("X-DMS-Art"), "hinweis")
	})
}

func TestAFailingSourceIsToldAndMarksTheSummary(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.Admin("anna")
		phone := anna.Phone(Suggested)
		dms := w.Receiver("http://dms.lan/zaehler")
		dms.Answer(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write([]byte(`{"neuePost":0,"zuErledigen":0,"anstehend":0,"ueberfaellig":0}`))
		})
		anna.Do("POST ich/quellen", `{"art":"dms","name":"Büro","url":"http://dms.lan/zaehler","token":"abc"}`).
			Want(201)
		dms.Answer(Status(http.StatusBadGateway))
		w.Sleep(70 * time.Minute)
		told := phone.Says("Eine Quelle ist seit über einer Stunde gestört, deine Zahlen sind vielleicht veraltet.")[0]
		Equal(t, "link", told.Header.Get("Click"), "http://zaehlwerk.lan:8420/profil/quellen")
		liveThrough(w, "2027-01-13", "07:30", berlin)
		phone.Says("Deine Zahlen sind vielleicht veraltet, weil eine Quelle gestört ist.")
	}, publicAddress)
}

func TestOwnerAndAdminsHearOfAWebhookThatWasGivenUp(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, lamp, _ := w.MoveIn()
		ben, cleo := w.User("ben"), w.User("cleo")
		annas, bens, cleos := anna.Phone(""), ben.Phone(""), cleo.Phone("")
		lamp.Answer(Status(http.StatusBadGateway))
		ben.Webhook(lamp.URL + "/ben")
		w.Sleep(time.Minute)
		const sentence = "Ein Webhook wurde abgeschaltet, weil sein Empfänger nichts mehr annimmt."
		Equal(t, "the owner's link", bens.Says(sentence)[0].Header.Get("Click"), w.Base+"/profil/benachrichtigungen")
		Equal(t, "the admin's link", annas.Says(sentence)[0].Header.Get("Click"), w.Base+"/werkbank/webhooks")
		cleos.Says()
	}, publicAddress, func(flags *config.Flags) { flags.RetryDelays = "30s" })
}

func TestALinkThatSetsAPasswordGoesByMailOnly(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		box, ben := w.Mailbox(), w.User("ben").WithEmail("en")
		phone := ben.Phone("")
		ben.Browser()
		w.Browser().Post("/passwort-vergessen", "name", "ben").Want(200)
		box.Want(1)
		phone.Says()
	}, publicAddress)
}

func TestOnlyAdminsHearOfAFailedBackup(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		annas, bens := w.Admin("anna").Phone(""), w.User("ben").Phone("")
		stick := filepath.Join(t.TempDir(), "stick")
		w.Check(os.WriteFile(stick, nil, 0o600))
		w.Flags.BackupDir = filepath.Join(stick, "backups")
		w.Restart()
		liveThrough(w, "2027-01-13", "03:00", berlin)
		told := annas.Says("Die tägliche Sicherung ist fehlgeschlagen.")[0]
		Equal(t, "link", told.Header.Get("Click"), w.Base+"/werkbank/wartung")
		bens.Says()
	}, publicAddress)
}

func TestAdminsHearOfARequestAndTheAskerOfItsAnswer(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben").WithEmail("en")
		annas, bens := anna.Phone(""), ben.Phone("")
		lamp := w.Receiver("http://lamp.lan/hall")
		ben.Browser().Post(notifications+"/neu", "url", lamp.URL, views.AskField, "1").Want(200, "Awaits approval")
		annas.Says("Jemand bittet dich um eine Freigabe.")
		bens.Says()
		anna.Browser().Post("/werkbank/webhooks/anfragen/3/freigeben", "fuer", "http://lamp.lan").Want(200)
		bens.Says("Your request was approved.")
		annas.Says()
	})
}

func TestAPhoneThatAwaitedApprovalHearsOfIt(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben").WithEmail("en")
		server := w.Receiver("http://ntfy.lan/post")
		server.Answer(ConfirmAsNtfy)
		ben.Browser().Post(notifications+"/neu", "empfaenger", "ntfy", "url", server.URL, "hinweise", "1",
			views.AskField, "1").Want(200, "Awaits approval")
		ben.Push(2)
		anna.Browser().Post("/werkbank/webhooks/anfragen/1/freigeben", "fuer", "http://ntfy.lan ntfy").Want(200)
		w.Sleep(time.Minute)
		Equal(t, "words", server.One().Body, "Your request was approved. You have 2 new documents.")
	})
}

func TestAGroupsTroubleIsToldOnceAndLeadsToItsPages(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		box := w.Mailbox()
		anna, lamp, _ := w.MoveIn()
		group := w.Group("Haushalt", anna.WithEmail("en"))
		home := w.Base + group.User.Home()
		broken := w.Receiver("http://broken.lan/flur")
		broken.Answer(Status(http.StatusBadGateway))
		anna.Do("PUT werkbank/ziele", `["`+lamp.URL+`","`+broken.URL+`"]`).Want(200)
		group.Webhook(broken.URL)
		w.Sleep(time.Minute)
		Equal(t, "the link to a webhook", box.One().Link(), home+"/benachrichtigungen")

		group.Do("PUT ich/zahlen/scanner", `{"neuePost":1,"gueltig":60}`).Want(200)
		w.Sleep(70 * time.Minute)
		Equal(t, "the link to a source", box.One().Link(), home+"/quellen")
	}, publicAddress, func(flags *config.Flags) { flags.RetryDelays = "30s" })
}

func TestAnAlertDoesNotRingForWhoeverTypedTheEntry(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		home := w.Group("Haushalt", anna, ben)
		annas, bens := anna.Phone(`"zahlen":[]`), ben.Phone(`"zahlen":[]`)
		b := ben.Browser()
		ben.Do("POST ich/alarme", `{"zaehler":"zuErledigen","schwelle":1}`).Want(201)
		b.Post("/eintraege", "titel", "Selbst getippt").Want(200)
		bens.Says()

		home.Do("POST ich/alarme", `{"zaehler":"zuErledigen","schwelle":1}`).Want(201)
		b.Post("/eintraege", "titel", "Für alle", "gruppe", home.User.ID.String()).Want(200)
		annas.Says("Alarm: „Zu erledigen“ hat die Schwelle 1 erreicht. Du hast 1 offene Aufgabe.")
		bens.Says()
	})
}
