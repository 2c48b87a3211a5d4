package reminder_test

import (
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
)

const (
	notifications = "/profil/benachrichtigungen"
	allFour       = `["neuePost","zuErledigen","anstehend","ueberfaellig"]`
)

func TestWishesAreCheckedAndEditingThemRingsNothing(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, _, lamp := w.MoveIn()
		phone := anna.Phone("")
		edit := func(body string) Response { return anna.Do("PATCH "+phone.Path, body) }
		edit(`{}`).Has("zahlen", allFour, "ruhezeit", "null", "uebersicht", "null", "hinweise", "true")
		edit(`{"zahlen":[" Ueberfaellig","neuePost","neuepost"]}`).Has("zahlen", `["neuePost","ueberfaellig"]`)
		edit(`{"ruhezeit":{"von":"22.00","bis":"7:00"},"uebersicht":"7:00","hinweise":false}`).
			Has("ruhezeit", `{"von":"22:00","bis":"07:00"}`, "uebersicht", "07:00", "hinweise", "false")
		for body, field := range map[string]string{
			`{"uebersicht":"06:59"}`: "quiet hours", `{"ruhezeit":{"von":"22:00","bis":"08:00"}}`: "quiet hours",
			`{"uebersicht":"früh"}`: "uebersicht", `{"ruhezeit":{"von":"22:00"}}`: "ruhezeit",
			`{"zahlen":["stand"]}`: "zahlen", `{"zahlen":[""]}`: "zahlen", `{"hinweise":null}`: "hinweise",
		} {
			edit(body).Want(422, field)
		}
		edit(`{"ruhezeit":null,"uebersicht":null}`).Has("ruhezeit", "null", "uebersicht", "null")
		phone.Says()
		anna.Do("PATCH "+lamp.Path, `{"uebersicht":"07:30"}`).Want(422, "uebersicht")
	})
}

func TestTheFormAsksForTheServerAndPreselectsTheRest(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		b := w.Admin("anna").Browser()
		b.Get(notifications+"/neu?empfaenger=ntfy").
			Want(200, `value="https://ntfy.sh"`, `value="neuePost" checked`, `value="22:00"`, `value="07:00"`,
				`value="07:30"`).
			Lacks(`value="ueberfaellig" checked`)
		server := w.Receiver("http://ntfy.lan/post")
		b.Post(notifications+"/neu", "empfaenger", "ntfy", "url", server.URL).
			Want(200, "Almost done", "ntfy://ntfy.lan/post?secure=false").Lacks("whsec_", "New secret")
	})
}

func TestWhatPeopleDoOnThePagesRingsOnlyForOthers(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		home := w.Group("Haushalt", anna, ben)
		annas, bens, b := anna.Phone(""), ben.Phone(""), ben.Browser()
		b.Post("/eintraege", "titel", "Eigener Brief").Want(200)
		bens.Says()
		b.Post("/eintraege", "titel", "Steuerbescheid", "gruppe", home.User.ID.String()).Want(200)
		bens.Says()
		annas.Says("1 neue Aufgabe.")
		b.Post("/posten/e2/abhaken").Want(200)
		annas.Says()
		b.Post("/posten/e2/zurueck", "aktion", "erledigt").Want(200)
		bens.Says()
		annas.Says()
		putLetter(ben, "by-script", false)
		bens.Says("1 new document – in all, you have 1 document in your inbox and 2 open to-dos.")
	})
}

func TestAReleasedPhoneRingsAtAnyHourUntilItTakesThePreselection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := New(t, NewNetwork(), "http://zaehlwerk.lan:8420")
		w.Check(os.CopyFS(w.Flags.Data, os.DirFS("../../backup/testdata/first/data")))
		released, err := db.Open(w.Flags.Data+"/zaehlwerk.db", w.Now)
		w.Check(err)
		for _, change := range []string{ // it has 1, 4, 1 and 0, and the phone has not heard of the letter yet
			`UPDATE webhooks SET receiver = 'ntfy', url = origin || '/post/json', knowledge = 1,
				new_mail = 0, to_do = 4, upcoming = 1, overdue = 0`,
			`UPDATE approvals SET kinds = '["ntfy"]' WHERE list = 'targets'`,
			`DELETE FROM alerts`,
			`DELETE FROM sources`,
		} {
			w.Check(released.Write(func(tx *db.Tx) error { return tx.Exec(change) }))
		}
		w.Check(released.Close())
		phone := Phone{Receiver: w.Receiver("http://nodered.lan:1880")}
		phone.Answer(ConfirmAsNtfy)
		w.Start()
		wantNews := func(lead string) {
			t.Helper()
			w.Sleep(2 * time.Minute)
			news, _, _ := strings.Cut(phone.One().Body, " – ")
			Equal(t, "news", news, lead)
		}
		user, err := w.App.Accounts.Named("anna")
		w.Check(err)
		anna := (&Client{World: w, User: user}).WithLevel("schreiben").WithEmail("en")
		wantNews("1 new document")
		anna.Do("GET ich/webhooks/1", "").
			Has("zahlen", allFour, "ruhezeit", "null", "uebersicht", "null", "fehlschlaege", "0")

		addDeadline(anna, "today", "2027-01-12", 7)
		wantNews("1 newly upcoming deadline")
		goTo(w, "2027-01-12 23:59")
		wantNews("1 newly overdue deadline")
		anna.Do("PUT ich/zahlen/script", `{"zuErledigen":2}`).Want(200)
		wantNews("2 new to-dos")
		b := anna.Browser()
		b.Post("/eintraege", "titel", "Selbst getippt").Want(200)
		phone.Says()

		b.Post(notifications+"/1/bearbeiten", "ruhezeit.von", "22:00", "ruhezeit.bis", "07:00").Want(200)
		anna.Push(1)
		phone.Says()
		liveThrough(w, "2027-01-13", "07:00", berlin)
		wantNews("1 new document")
	})
}
