//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"zaehlwerk/e2e/harness"
)

func TestAWebhooksCardFollowsItsStateInTheBrowser(t *testing.T) {
	t.Parallel()
	box := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer box.Close()
	server, b := harness.Serve(t, "ZAEHLWERK_SPACING=1s"), harness.NewBrowser(t, "de")
	anna := server.AddUser("Anna", true)
	anna.Call("POST ich/webhooks", fmt.Sprintf(`{"name":"Flur","url":"%s/flur"}`, box.URL), nil)
	b.SignIn(server, "Anna")

	b.Open(server.Site + "/profil/benachrichtigungen/neu?empfaenger=standard")
	b.Fill("Adresse", "http://"+harness.FreeAddress(t))
	b.Click("Zugangsdaten")
	b.Click("Weitere Einstellungen")
	b.Fill("Passwort", "sesam")
	b.Inspect("card-form")
	b.Click("Speichern")
	b.See("ist gemerkt")
	b.Fill("Benutzer", "anna")
	b.Click("Speichern")
	b.See("Wird eingerichtet")
	secret := b.Text("#secret")
	b.Inspect("card-handover")
	b.Click("Probe senden")
	b.See("Das kam nicht an")
	b.See(secret)

	b.Open(server.Site + "/profil/benachrichtigungen")
	b.Inspect("card-list")
	anna.Call("PATCH ich/webhooks/2", `{"aktiv":false}`, nil)
	b.See("Einschalten") // without a reload
	b.Click("Urlaub")
	b.Fill("Pause bis", time.Now().AddDate(0, 0, 14).Format("2.1.2006"))
	b.Click("Alle pausieren")
	b.See("Die Nachrichten sind pausiert")
	b.Inspect("card-holiday")
	b.Click("Pause beenden")
	b.See("Zuletzt zugestellt")
}
