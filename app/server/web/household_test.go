package web_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func TestEachMemberIsAskedOnceWhetherTheirNumbersCount(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		const question = "Should your numbers count in “Haushalt”?"
		anna, ben := w.Admin("anna"), w.User("ben")
		group := w.Group("Haushalt", anna, ben)
		home, annas, bens := group.User.Home(), anna.Browser(), ben.Browser()
		ben.Push(3)
		annas.Post(home+"/benachrichtigungen/neu", "url", w.Receiver("http://lamp.lan/flur").URL).Want(200)
		pages := []string{
			"/profil/anzeige", home + "/anzeige", home + "/benachrichtigungen", home + "/benachrichtigungen/1",
		}
		for _, page := range pages {
			bens.Get(page).Want(200, "Nobody counts so far", "Count my numbers")
		}

		display := "/anzeige/" + group.WithLevel("zaehler").Key
		w.Browser().Get(display).Want(200, `class="shared-only"`)

		bens.Get("/").Want(200, question)
		Equal(t, "the page after the answer", bens.Post(home+"/mitzaehlen", "mitzaehlen", "1", "weiter", "/").
			Want(200).Lacks(question).URL, w.Base+"/")
		Equal(t, "the group's new mail", group.Counters().NewMail, 3)
		w.Browser().Get(display).Want(200, "ben").Lacks(`class="shared-only"`)
		annas.Get("/").Want(200, question)
		annas.Post(home+"/mitzaehlen", "weiter", "/").Want(200).Lacks(question)
		for _, page := range pages {
			bens.Get(page).Want(200, "own numbers of: ben.", "Not included: anna.").Lacks("Count my numbers")
		}
	})
}

func TestTheUsersPageSaysHowAnInvitationStands(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		const users, question = "/werkbank/benutzer", "ben still has a link that works"
		anna := w.Admin("anna")
		anna.Browser().Post(users, "name", "ben").
			Want(200, ">Invited<", question, `type="checkbox" name="mitglieder" value="ben" checked`).
			Lacks("on this computer only")
		w.SetClock(w.Now().Add(8 * 24 * time.Hour))
		admin := anna.Browser()
		admin.Get(users).Want(200, "Invitation expired").Lacks(">Invited<", question)
		admin.Post(users+"/2/link").Want(200, ">Invited<", question)
	})
}

func TestAnInvitationThatNoOtherDeviceCanOpenSaysSo(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		w.Stop()
		w.Base = "http://127.0.0.1:8420" // on the world's own network, in memory
		w.Start()
		w.Admin("anna").Browser().Post("/werkbank/benutzer", "name", "ben").Want(200, "on this computer only")
	})
}

func TestWhatEndsWithAMemberIsNamedToldAndTakenOver(t *testing.T) {
	for _, how := range []string{"/werkbank/benutzer/2/loeschen", "/werkbank/benutzer/gruppen/4/entfernen"} {
		Run(t, func(t *testing.T, w *World) {
			box, lamp := w.Mailbox(), w.Receiver("http://lamp.lan/flur")
			anna, ben, cleo := w.Admin("anna"), w.User("ben"), w.User("cleo").WithEmail("en")
			group := w.Group("Haushalt", ben, cleo)
			home, admin, bens, cleos := group.User.Home(), anna.Browser(), ben.Browser(), cleo.Browser()
			anna.Do("PUT werkbank/ziele", `["http://lamp.lan"]`).Want(200)
			bens.Post(home+"/anzeige", "name", "Küche").Want(200)
			bens.Post(home+"/benachrichtigungen/neu", "name", "Lampe", "url", lamp.URL).Want(200)
			named := []string{"need a new link: Küche", "takes them over: Lampe"}
			bens.Get(home).Want(200, named...)
			questions := admin.Get("/werkbank/benutzer").Want(200, named...).Body
			Equal(t, "questions that name the lamp", strings.Count(questions, named[1]), 2)
			w.Sleep(time.Minute)
			lamp.Take()

			admin.Post(how, "mitglied", "2").Want(200)
			group.Push(7)
			w.Sleep(time.Hour)
			lamp.Want(0)
			told := box.One()
			Equal(t, "who is told", told.To, "cleo@example.org")
			Equal(t, "whether the mail names both", strings.Contains(told.Text, named[0]) &&
				strings.Contains(told.Text, named[1]), true)
			cleos.Get(home+"/benachrichtigungen").Want(200, attention, "Take over", "Leave it off")
			group.Do("GET ich/webhooks/1", "").Has("zustand", "aus")

			cleos.Post(home+"/benachrichtigungen/1/einschalten").Want(200, attention)
			cleos.Post(home+"/anzeige", "name", "Küche").Want(200).Lacks(attention)
			w.Sleep(time.Minute)
			Equal(t, "what the lamp shows", lamp.One().Counters.NewMail, 7)
			cleos.Get(home).Want(200, named[1])
			anna.Do("GET werkbank/protokoll", "").Has("1.gegenstand", "Haushalt: Lampe (http://lamp.lan)")

			anna.Do("DELETE werkbank/gruppen/4", "").Want(204)
			w.Sleep(time.Minute)
			box.Want(0)
		})
	}
}

func TestAKeyThatEndsWithAMemberRaisesTheMarkUntilSomeoneDecides(t *testing.T) {
	for _, key := range []struct{ form, ends, ended, handover string }{
		{"/anzeige", "need a new link: Flur", "The display “Flur” has ended", "/anzeige/dms_"},
		{"/erinnerungen/kalender", "need a new address: Flur", "subscription “Flur” has ended", "/kalender/dms_"},
		{"/schluessel", "no longer work: Flur", "The API key “Flur” has ended", `id="secret">dms_`},
	} {
		Run(t, func(_ *testing.T, w *World) {
			anna, ben, cleo, dora := w.Admin("anna"), w.User("ben"), w.User("cleo"), w.User("dora")
			home := w.Group("Haushalt", ben, cleo, dora).User.Home()
			admin, cleos := anna.Browser(), cleo.Browser()
			create := func(b *Browser) Response { return b.Post(home+key.form, "name", "Flur", "recht", "schreiben") }
			create(ben.Browser()).Want(200)
			create(dora.Browser()).Want(200)
			admin.Get("/werkbank/benutzer").Want(200, key.ends)
			cleos.Get("/").Lacks(attention)

			admin.Post("/werkbank/benutzer/2/loeschen").Want(200)
			admin.Post("/werkbank/benutzer"+home+"/entfernen", "mitglied", "4").Want(200)
			w.Restart()
			cleos.Get("/").Want(200, attention)
			cleos.Get(home).Want(200, key.ended, `action="`+home+key.form+`"`, home+"/beendet/2/verzichten")
			admin.Post(home + "/beendet/2/verzichten").Want(404)

			create(cleos).Want(200, key.handover, attention)
			cleos.Post(home+"/beendet/2/verzichten").Want(200).Lacks(attention, key.ended)
		})
	}
}

func TestTheUsersPageGoesOnAfterFifty(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		b := w.Admin("anna").Browser()
		for i := range 50 {
			w.User(fmt.Sprintf("person%02d", i))
		}
		b.Get("/werkbank/benutzer").Want(200, "<strong>person48<", "?nach=50").Lacks("<strong>person49<")
		b.Get("/werkbank/benutzer?nach=50").Want(200, "<strong>person49<").Lacks("<strong>person48<", `rel="next"`)
	})
}
