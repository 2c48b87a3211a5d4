//go:build e2e

package e2e

import (
	"testing"

	"zaehlwerk/app/source/paperless/paperlesstest"
	"zaehlwerk/e2e/harness"
)

func TestTheBrowserGoesBackToARefusedFormAndReloadsIt(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t)
	server.AddUser("anna", true)
	_, address := startPaperless(t)
	b := harness.NewBrowser(t, "de")
	b.SignIn(server, "anna")
	b.Open(server.Site + "/profil/quellen/neu?art=paperless")
	b.Fill("Adresse", address)
	b.Fill("API-Token", "0123456789abcdef")
	b.Click("Verbinden")
	b.See("Paperless nimmt das Token nicht an")
	b.Fill("API-Token", paperlesstest.Token("anna"))
	b.Click("Verbinden")
	b.See("Schritt 2")
	harness.Eval[bool](b, "history.back(), true")
	b.Await("Schritt 1")

	b.Fill("Adresse", "kein server")
	b.Click("Verbinden")
	b.Reload()
	if harness.Eval[bool](b, `document.querySelector("[data-refused]") !== null`) {
		t.Error("reloading has sent the form again")
	}
	b.See("Schritt 1")
}
