package web_test

import (
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
)

func TestTheFirstSignInTakesTheBrowsersZoneAndNoLaterOneReplacesAChoice(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben, err := w.App.Accounts.Create(audit.CommandLine, account.Draft{Name: "ben"}, Password)
		w.Check(err)
		group := w.Group("Haushalt", &Client{User: ben})
		b := w.Browser()
		signInFrom := func(zone string) {
			b.Post("/anmelden", "name", "ben", "passwort", Password, "zeitzone", zone).Want(200, "Signed in as")
		}
		zoneOf := func(u account.User) string {
			stored, err := account.Get(w.App.DB, u.ID)
			w.Check(err)
			return stored.ZoneName
		}
		b.Get("/anmelden").Want(200, `name="zeitzone" data-zone`)
		signInFrom("") // without JavaScript
		signInFrom("Asia/Tokyo")
		signInFrom("America/Chicago")
		Equal(t, "the zone", zoneOf(ben), "Asia/Tokyo")
		Equal(t, "the group's zone", zoneOf(group.User), "Asia/Tokyo")

		b.Post("/profil", "zeitzone", " europe/berlin").Want(200, `value="Europe/Berlin"`)
		b.Post("/profil", "zeitzone", "").Want(200)
		signInFrom("Asia/Tokyo")
		Equal(t, "the zone of someone who chose the server's", zoneOf(ben), "")
	})
}

func TestANewMailAddressIsLoggedAndEndsTheOldOnesLinks(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		box := w.Mailbox()
		anna, ben := w.Admin("anna"), w.User("ben").WithEmail("en").Browser()
		w.Browser().Post("/passwort-vergessen", "name", "ben").Want(200)
		w.Sleep(time.Second)
		link := box.One().Link()
		link = link[strings.Index(link, account.LinkPage):]
		ben.Post("/profil", "email", "ben@example.org", "sprache", "en").Want(200)
		w.Browser().Get(link).Want(200)

		ben.Post("/profil", "email", "neu@example.org").Want(200)
		w.Browser().Get(link).Want(404, "has expired")
		anna.Do("GET werkbank/protokoll", "").Has("0.aktion", "email.geaendert", "0.benutzer", "ben")
	})
}

func TestNoLinkIsPromisedInMaintenanceMode(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		box := w.Mailbox()
		anna := w.Admin("anna").WithEmail("en")
		anna.Do("PUT werkbank/wartung", `{"aktiv":true}`).Want(200)
		w.Browser().Get("/passwort-vergessen").Want(200, "sends no mail until").Lacks("Send a link")
		w.Browser().Post("/passwort-vergessen", "name", "anna").Want(503).Lacks("on its way")
		anna.Do("PUT werkbank/wartung", `{"aktiv":false}`).Want(200)
		w.Sleep(time.Minute)
		box.Want(0)
	})
}

func TestTheAdminSeesThatAnInvitationWasRefused(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		box := w.Mailbox()
		box.Answer("RCPT", "550 no such mailbox")
		anna := w.Admin("anna")
		b := anna.Browser()
		b.Post(usersPage, "name", "ben", "email", "ben@example.org").Want(200)
		w.Sleep(time.Second)
		b.Get(usersPage).Want(200, "A mail to ben@example.org", "no such mailbox", "keeps trying", `class="mark"`)
		anna.Do("GET werkbank/zustand", "").Has("mail", "1", "ok", "false")

		w.Sleep(48 * time.Hour)
		b.Get(usersPage).Want(200, "no such mailbox", "stopped trying").Lacks(`class="mark"`)
		box.Answer("RCPT", "250 ok")
		b.Post(usersPage + "/2/link").Want(200)
		w.Sleep(time.Second)
		b.Get(usersPage).Want(200).Lacks("no such mailbox")
	})
}

func TestTheAuditLogShowsExactTimes(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		w.Admin("anna").Browser().Get("/werkbank/protokoll").Want(200, "07:30:00</time>")
	})
}

func TestTheKeyThatTheFormSuggestsCanPushNumbers(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		b := w.User("ben").Browser()
		level := firstIn(t, b.Get("/profil"), `(?s)name="recht".*?value="(\w+)" selected`)
		made := b.Post("/profil/schluessel", "recht", level).Want(200)
		(&Client{World: w, Key: shownKey.FindString(made.Body)}).Push(4)
	})
}

func TestExistingCalendarsAreOfferedOnlyWhereThereAreSome(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		const link = "Existing subscriptions"
		anna := w.Admin("anna")
		b, group := anna.Browser(), w.Group("Haushalt", anna).User.Home()
		b.Get("/profil/erinnerungen").Want(200).Lacks(link)
		b.Post("/profil/erinnerungen/kalender").Want(200)
		b.Get("/profil/erinnerungen").Want(200, link)
		b.Get(group).Want(200).Lacks(link)
		b.Get(group + "/erinnerungen").Want(200).Lacks(link)
		b.Post(group + "/erinnerungen/kalender").Want(200)
		b.Get(group).Want(200, link)
	})
}
