package web_test

import (
	"regexp"
	"testing"

	. "zaehlwerk/app/apptest"
)

func displayPath(t *testing.T, page Response) string {
	t.Helper()
	link := regexp.MustCompile(`id="display-link">http://zaehlwerk.lan:8420(/anzeige/dms_[^<]+)`)
	match := link.FindStringSubmatch(page.Body)
	if match == nil {
		t.Fatalf("the page hands over no link: %s", page.Body)
	}
	return match[1]
}

func TestADisplaysLinkIsShownOnceAndCanBeRevoked(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.User("anna")
		anna.Push(4711)
		b := anna.Browser()
		b.Get("/profil").Want(200, `href="/profil/anzeige"`)
		b.Get("/profil/anzeige").Want(200, "Set up a display").Lacks("schreiben", "/gruppen")
		made := b.Post("/profil/anzeige", "name", " Flur ").Want(200, `class="qr-code"`).Lacks("this computer only")
		path := displayPath(t, made)
		w.Browser().Get(path).Want(200, "4,711")
		b.Get("/profil/anzeige").Want(200, "<strong>Flur</strong>", "Last used").Lacks(path)
		b.Post("/profil/anzeige/schluessel/2/widerrufen").Want(200, "no longer valid", "Set up a display")
		w.Browser().Get(path).Want(401)
	})
}

func TestOnlyAMemberSetsUpAGroupsDisplay(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, admin := w.User("anna"), w.Admin("cem")
		home := w.Group("Haushalt", anna, w.User("ben"))
		home.Push(3)
		anna.Push(4711)
		setup, b := home.User.Home()+"/anzeige", anna.Browser()
		b.Get("/profil/anzeige").Want(200, `action="`+setup+`"`, `action="/profil/anzeige"`)
		b.Get(setup).Want(200, `action="`+setup+`"`).Lacks(`action="/profil/anzeige"`)
		path := displayPath(t, b.Post(setup).Want(200, "<strong>Display</strong>"))
		w.Browser().Get(path).Want(200, ">3</text>")
		admin.Browser().Post(setup).Want(404)
	})
}
