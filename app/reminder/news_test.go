package reminder_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/config"
)

func publicAddress(flags *config.Flags) { flags.URL = "http://zaehlwerk.lan:8420" }

func putLetter(c *Client, id string, done bool) {
	c.World.T.Helper()
	body := fmt.Sprintf(`{"art":"post","titel":"Finanzamt","erledigt":%t}`, done)
	c.Do("PUT ich/eintraege/"+id, body).Has("id", id)
}

func TestTwoScannedAfterThreeFiledAreTwoNew(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		phone := ben.Phone(Suggested)
		ben.Push(15)
		w.Sleep(3 * time.Second)
		Equal(t, "the first letters", phone.One().Body, "15 neue Dokumente.")
		ben.Push(12)
		w.Sleep(5 * time.Second)
		ben.Push(14)
		news := phone.Says("2 neue Dokumente – insgesamt hast du 14 Dokumente im Eingang.")[0]
		Equal(t, "kind", news.Header.Get("X-DMS-Art"), "zaehler.geaendert")
		Equal(t, "link", news.Header.Get("Click"), "http://zaehlwerk.lan:8420/?zahl=neuePost")
		Equal(t, "priority", news.Header.Get("Priority"), "")
		ben.Do("GET "+phone.Path+"/zustellungen", "").Has("0.rumpf", news.Body)
		ben.Push(11)
		phone.Says()
	}, publicAddress)
}

func TestAnArrivalRingsThoughTheNumberIsTheSame(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, lamp, _ := w.MoveIn()
		putLetter(anna, "a", false)
		phone := anna.Phone(Suggested)
		lamp.One()
		putLetter(anna, "a", true)
		putLetter(anna, "b", false)
		link := phone.Says("1 neues Dokument.")[0].Header.Get("Click")
		Equal(t, "the link without a public address", link, w.Base+"/?zahl=neuePost")
		lamp.Want(0)
	})
}

func TestOnlyTheChosenNumbersRing(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben").WithEmail("en")
		phone, never := ben.Phone(`"zahlen":["ueberfaellig"]`), ben.Phone(`"zahlen":[]`)
		ben.Push(4)
		phone.Says()
		ben.Do("PUT ich/zahlen/test", `{"neuePost":5,"ueberfaellig":1}`).Want(200)
		phone.Says("1 newly overdue deadline – in all, you have 5 documents in your inbox and 1 overdue deadline.")
		never.Says()
	})
}

func TestTheNightComesAsOneMessageOfWhatStillHolds(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben").WithEmail("en")
		putLetter(ben, "old", false)
		phone := ben.Phone(`"ruhezeit":{"von":"22:00","bis":"7:00"}`)
		goTo(w, "2027-01-12 22:00")
		for _, id := range []string{"a", "b", "c"} {
			putLetter(ben, id, false)
			phone.Says()
		}
		putLetter(ben, "b", true)
		ben.Do("POST "+phone.Path+"/probe", "").Has("ok", "true")
		phone.Says("You have 3 new documents.")
		ben.Browser().Get("/profil/benachrichtigungen").Want(200, "A message is waiting")
		w.Crash()
		w.Start()

		goTo(w, "2027-01-13 06:58")
		phone.Says()
		morning := phone.Says("2 new documents – in all, you have 3 documents in your inbox.")[0]
		Equal(t, "time", morning.At.In(berlin).Format(time.TimeOnly), "07:00:00")

		goTo(w, "2027-01-13 23:00")
		putLetter(ben, "d", false)
		phone.Says()
		putLetter(ben, "d", true)
		goTo(w, "2027-01-14 06:59")
		w.Sleep(time.Minute)
		phone.Says()
	})
}

func TestQuietHoursHoldTheFirstMessageAndUseUpNoAttempts(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben").WithEmail("en")
		goTo(w, "2027-01-13 06:00")
		phone := ben.Phone(Suggested)
		ben.Do("GET "+phone.Path+"/zustellungen", "").Has("#", "0")
		ben.Browser().Get("/profil/benachrichtigungen").Want(200, "A message is waiting").Lacks("on its way")
		goTo(w, "2027-01-13 06:59")
		w.Sleep(time.Minute)
		phone.Says("You have nothing open.")

		goTo(w, "2027-01-13 21:59")
		phone.Answer(Status(http.StatusBadGateway))
		ben.Push(1)
		w.Sleep(time.Hour)
		phone.Want(2)
		ben.Do("GET "+phone.Path, "").Has("fehlschlaege", "2")
		phone.Answer(ConfirmAsNtfy)
		goTo(w, "2027-01-14 06:59")
		w.Sleep(time.Minute)
		Equal(t, "its place on the ladder", phone.Says("1 new document.")[0].Header.Get("X-DMS-Versuch"), "3")
	})
}

func TestARetryKeepsItsIDForAsLongAsItsWords(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		phone := ben.Phone(Suggested)
		phone.Answer(Reset)
		ben.Push(1)
		w.Sleep(40 * time.Second)
		ben.Push(3)
		w.Sleep(time.Minute)
		tries := phone.Take()
		first, last := tries[0], tries[len(tries)-1]
		second := tries[slices.IndexFunc(tries, func(try Arrival) bool {
			return try.Header.Get("X-DMS-Versuch") == "2"
		})]
		id := func(try Arrival) string { return try.Header.Get("X-DMS-Ereignis") }
		Equal(t, "the second attempt", id(second)+second.Body, id(first)+"1 neues Dokument.")
		Equal(t, "the third", last.Header.Get("X-DMS-Versuch")+": "+last.Body, "3: 3 neue Dokumente.")
		if id(last) == id(first) {
			t.Errorf("the id %s has two wordings", id(last))
		}
	})
}

func TestHavingNothingToSayClearsNoFailure(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		phone := ben.Phone("")
		phone.Answer(Status(http.StatusBadGateway))
		ben.Push(1)
		w.Sleep(5 * time.Second)
		phone.One()
		ben.Push(0)
		w.Sleep(time.Hour)
		phone.Says()
		ben.Do("GET "+phone.Path, "").
			Has("fehlschlaege", "1", "letzteZustellung.ok", "false", "naechsterVersuch", "null")
		ben.Do("GET ich/zustand", "").Want(http.StatusServiceUnavailable)
		b := ben.Browser()
		b.Get("/profil/benachrichtigungen").Want(200, "502", "nothing to tell").Lacks("on its way")

		phone.Answer(ConfirmAsNtfy)
		ben.Do("POST "+phone.Path+"/probe", "").Has("ok", "true")
		ben.Do("GET ich/zustand", "").Want(http.StatusOK)
		b.Get("/profil/benachrichtigungen").Lacks("on its way")
	})
}

func TestSwitchingOffDropsWhatWaited(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		phone := ben.Phone(Suggested)
		ben.Push(2)
		ben.Do("PATCH "+phone.Path, `{"aktiv":false}`).Want(200)
		ben.Push(3)
		phone.Says()
		ben.Do("PATCH "+phone.Path, `{"aktiv":true}`).Want(200)
		phone.Says("Du hast 3 neue Dokumente.")
	})
}
