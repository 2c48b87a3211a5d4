package web_test

import (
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

		bens.Get("/").Want(200, question)
		Equal(t, "the page after the answer", bens.Post(home+"/mitzaehlen", "mitzaehlen", "1", "weiter", "/").
			Want(200).Lacks(question).URL, w.Base+"/")
		Equal(t, "the group's new mail", group.Counters().NewMail, 3)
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
