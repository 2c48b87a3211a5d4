//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/source/paperless/paperlesstest"
	"zaehlwerk/e2e/harness"
)

// Paperless starts bare, and is set up from the form. Only its workflow can make the letter known within the hour.
func TestOneTapLeadsFromANewLetterToItsDeadlineInPaperlessAndNodeRED(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t, "ZAEHLWERK_POLL_INTERVAL=1h", "ZAEHLWERK_DEBOUNCE=100ms", "ZAEHLWERK_SPACING=1s")
	anna, nodeRED := server.AddUser("anna", true), harness.StartNodeRED(t)
	archive, address := startPaperless(t)
	archive.Change(func(d *paperlesstest.Data) {
		d.Documents, d.Fields, d.Tags = nil, nil, d.Tags[:2]
		d.WorkerLag = 200 * time.Millisecond
		d.CallWebhook = func(poke string) {
			// The last one may come when the test has ended.
			reply, err := http.Post(server.URL+poke[len(server.Site):], "", nil) //nolint:noctx // it is that short
			if err == nil {
				_ = reply.Body.Close()
			}
		}
	})
	var hook struct {
		ID     string `json:"id"`
		Secret string `json:"geheimnis"`
	}
	anna.Call("POST ich/webhooks", fmt.Sprintf(`{"url":"%s/zaehlwerk","aktiv":false}`, nodeRED.URL), &hook)
	nodeRED.Deploy(anna.Call("GET ich/webhooks/"+hook.ID+"/vorlage", "", nil), hook.Secret)
	anna.Call("PATCH ich/webhooks/"+hook.ID, `{"aktiv":true}`, nil)
	nodeREDHas := func(number, value string) {
		t.Helper()
		harness.Eventually(t, "Node-RED to get "+number+" "+value, func() bool {
			return slices.Contains(nodeRED.Debugged(number), value)
		})
	}

	b := harness.NewBrowser(t, "de")
	b.Resize(390)
	b.SignIn(server, "anna")
	b.Open(server.Site + "/profil/quellen/neu?art=paperless")
	b.Fill("Adresse", address)
	b.Fill("API-Token", paperlesstest.Token("anna"))
	b.Click("Verbinden")
	b.Inspect("letter-bare-paperless")
	b.Click("Feld „Fällig am“ anlegen")
	b.Click("Tag „Erledigt“ anlegen")
	b.Click("Zahlen ansehen")
	b.Inspect("letter-workflow-offer")
	b.Click("Speichern und Arbeitsablauf anlegen")
	b.See("Änderungen kommen ab jetzt sofort an")

	due := calendar.Day(daysFromNow(5))
	written := due.Time().Format("02.01.2006")
	archive.Change(func(d *paperlesstest.Data) {
		d.Enqueue(d.Add(paperlesstest.Document{
			Title: "Jahresabrechnung Strom", Tags: []int{paperlesstest.Inbox}, Correspondent: 1,
			Text: "Stadtwerke Musterstadt\n\nJahresabrechnung\n\nDer Betrag ist zahlbar bis zum " + written + ".",
		}).ID)
	})
	nodeREDHas("Neue Post", "1")
	b.Open(server.Site + "/")
	b.Await("zahlbar bis zum " + written)
	b.Inspect("letter-suggestion")
	if upcoming := nodeRED.Debugged("Anstehend"); slices.Contains(upcoming, "1") {
		t.Errorf("the suggestion counted before it was taken: %v", upcoming)
	}

	b.Resize(390)
	b.Tap("Übernehmen")
	nodeREDHas("Anstehend", "1")
	archive.Change(func(d *paperlesstest.Data) {
		wantSame(t, "the date in Paperless", fmt.Sprint(d.Document(1).Values[d.Fields[0].ID]), string(due))
	})
	b.Inspect("letter-taken")
}
