package web_test

import (
	"regexp"
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
)

var (
	tabBar = regexp.MustCompile(`(?s)<nav id="tabs".*?</nav>`)
	folded = regexp.MustCompile(`(?s)<details class="card fold">.*</details>`)
)

func TestAPartnersProfileOpensOnRemindersHouseholdAndAccount(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		w.Group("Haushalt", anna, ben)
		b := ben.Browser()
		page := b.Get("/profil").Want(200, "curl", "OpenAPI", `href="/profil/quellen"`)
		page.Body = folded.ReplaceAllString(page.Body, "")
		page.Want(200, "Reminders", "Haushalt", "Account", "Sign out").Lacks("curl", "API", `href="/profil/quellen"`)

		showsWiring := func(page Response) bool { return strings.Contains(tabBar.FindString(page.Body), "Sources") }
		Equal(t, "tabs of the wiring, once he is in it", showsWiring(b.Get("/profil/anzeige")), true)
		Equal(t, "and for an admin", showsWiring(anna.Browser().Get("/profil")), true)
	})
}
