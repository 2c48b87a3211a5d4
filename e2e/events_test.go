//go:build e2e

package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"zaehlwerk/e2e/harness"
)

func TestAnEventWebhookIsSetUpAndMendedInTheBrowser(t *testing.T) {
	t.Parallel()
	const reply = `<img src=x onerror="document.title='reply'"><b id="injected">kaputt</b>`
	const title = `</pre><b id='injected'>Rechnung</b>`
	var mended atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !mended.Load() {
			w.WriteHeader(http.StatusInternalServerError)
			_, _ = io.WriteString(w, reply)
		}
	}))
	defer receiver.Close()
	server := harness.ServeEvents(t, "WEBHOOK_RETRY_DELAYS=1")
	anna := server.AddUser("anna", true)
	b := harness.NewBrowser(t, "de")
	seeAsText := func(html string) {
		t.Helper()
		b.See(html)
		if harness.Eval[bool](b, `document.querySelector("#injected, main img") !== null`) {
			t.Errorf("%s became markup", html)
		}
	}

	b.SignIn(server, "anna")
	b.Click("Werkbank")
	b.Click("Ereignis-Webhooks")
	b.Click("Woher kommen")
	b.Inspect("events-empty")
	b.Click("Ereignis-Webhook anlegen")
	b.Fill("Adresse", receiver.URL+"/hook")
	b.Click("Speichern")
	b.See("Wähle mindestens einen Ereignistyp")
	b.Fill("Alarm ausgelöst", "1")
	b.Fill("Eigene Ereignistypen", "document.added")
	b.Click("Für Umfrage-Programme")
	b.Inspect("events-form")
	b.Click("Speichern")
	secret := b.Text("#secret")

	b.Click("Testereignis senden")
	b.See("Das kam nicht an. HTTP 500")
	seeAsText(reply)
	anna.Call("POST ereignisse", `{"type":"document.added","data":{"title":"`+title+`"}}`, nil)
	b.See("Ein Ereignis ist nicht angekommen") // without a reload
	b.Inspect("events-log")
	b.Click("Fehlgeschlagen")
	b.Click("document.added")
	seeAsText(reply)
	seeAsText(title)
	b.See("2 Versuche")
	b.Inspect("events-delivery")

	mended.Store(true)
	b.Click("Erneut senden")
	b.See("Zuletzt zugestellt: document.added")
	b.Click("Geheimnis anzeigen")
	if shown := b.Text("#secret"); shown != secret || !strings.HasPrefix(secret, "whsec_") {
		t.Errorf("the secret was %q, and is now shown as %q", secret, shown)
	}

	b.Click("Profil")
	b.Click("Benachrichtigungen")
	b.Click("Alarm anlegen")
	b.Fill("Zahl", "Neue Post")
	b.Fill("Schwelle", "3")
	b.Fill("Mit den Ereignis-Webhooks", "1")
	b.Click("Hinzufügen")
	anna.Call("PUT ich/zahlen/test", `{"neuePost":4}`, nil)
	b.See("Erreicht")
	b.Click("Alarm anlegen")
	b.Inspect("alerts")
	b.Open(server.Site + "/werkbank/ereignis-webhooks")
	b.See("Zuletzt zugestellt: alert.triggered")
	b.Inspect("events-list")
}
