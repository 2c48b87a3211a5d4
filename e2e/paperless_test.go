//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/source/paperless/paperlesstest"
	"zaehlwerk/e2e/harness"
)

// startPaperless serves the stand-in with its deadlines laid around today, and more tags than fit a phone.
func startPaperless(t *testing.T) (_ *paperlesstest.Server, url string) {
	days := int(today().Time().Sub(calendar.Day(paperlesstest.Today).Time()).Hours() / 24)
	archive := paperlesstest.NewServer(paperlesstest.V3)
	archive.Change(func(d *paperlesstest.Data) {
		d.SubPath = "/paperless"
		for _, document := range d.Documents {
			if due, ok := document.Values[paperlesstest.Due].(string); ok {
				document.Values[paperlesstest.Due] = string(calendar.Day(due).Add(days))
			}
		}
		for i := range 30 {
			d.Tags = append(d.Tags, paperlesstest.Tag{ID: 100 + i, Name: fmt.Sprint("Steuer ", 2000+i)})
		}
	})
	server := httptest.NewServer(archive)
	t.Cleanup(server.Close)
	return archive, server.URL + "/paperless"
}

func TestPaperlessFromTokenToPoke(t *testing.T) {
	t.Parallel()
	for _, scripts := range []bool{true, false} {
		t.Run(fmt.Sprint("scripts=", scripts), func(t *testing.T) { goThroughPaperless(t, scripts) })
	}
}

func goThroughPaperless(t *testing.T, scripts bool) {
	server, token := harness.Serve(t, "ZAEHLWERK_POLL_INTERVAL=1h"), paperlesstest.Token("anna")
	anna := server.AddUser("anna", true)
	archive, address := startPaperless(t)
	b := harness.NewBrowser(t, "de")
	if !scripts {
		b.WithoutScripts()
	}
	inspect := func(name string) {
		t.Helper()
		if strings.Contains(harness.Eval[string](b, "document.documentElement.outerHTML + location.href"), token) {
			t.Errorf("%s holds the token", name)
		}
		if scripts {
			b.Inspect("paperless-" + name)
		}
	}
	b.SignIn(server, "anna")
	b.Click("Quelle hinzufügen")
	b.Click("Paperless-ngx")
	b.Fill("Adresse", address+"/dashboard")
	b.Fill("API-Token", "0123456789abcdef")
	b.Click("Verbinden")
	b.See("Paperless nimmt das Token nicht an")
	inspect("connect")

	b.Fill("API-Token", "Token "+token)
	b.Click("Verbinden")
	b.See("Verbunden mit " + address + " als anna")
	b.See("Vorausgewählt ist, was die Namen nahelegen")
	b.Click("Zahlen ansehen")
	b.See("Neue Post 5 Zu erledigen 11 Anstehend 5 Überfällig 4")
	inspect("preview")
	b.Click("Auswahl ändern")
	inspect("picks")
	b.Click("Zahlen ansehen")
	b.Click("Speichern")
	b.See("5 Neue Post 11 Zu erledigen 5 Anstehend 4 Überfällig")
	b.Click("Neue Dokumente sofort zählen")
	b.See("Dokument hinzugefügt")
	inspect("saved")

	archive.Change(func(d *paperlesstest.Data) { d.Add(paperlesstest.Document{Tags: []int{paperlesstest.Inbox}}) })
	poke := strings.Replace(b.Text(`[id^="poke-"]`), server.Site, server.URL, 1)
	if status, reply := harness.Fetch(t, http.MethodPost, poke, ""); status != http.StatusAccepted {
		t.Fatalf("the poke got %d: %s", status, reply)
	}
	harness.Eventually(t, "the new letter", func() bool {
		return strings.Contains(anna.Call("GET ich/zaehler", "", nil), `"neuePost":6`)
	})
	harness.Check(t, server.Stop())
	if strings.Contains(server.Output(), token) {
		t.Error("the log holds the token")
	}
}

// toDoPicker is the tags that the first picker shows, the ticked ones marked.
func toDoPicker(b *harness.Browser) string {
	return harness.Eval[string](b, `[...visible("legend", "Zu erledigen").parentNode.querySelectorAll("label")]
		.filter((label) => label.checkVisibility())
		.map((label) => (label.control.checked ? "✓" : "") + tidy(label.innerText)).join(", ")`)
}

func TestPaperlessTagsAreSearchedAndTheBrowserGoesBack(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t)
	server.AddUser("anna", true)
	_, address := startPaperless(t)
	b := harness.NewBrowser(t, "de")
	b.SignIn(server, "anna")
	b.Open(server.Site + "/profil/quellen/neu?art=paperless")
	b.Fill("Adresse", address)
	b.Fill("API-Token", paperlesstest.Token("anna"))
	b.Click("Verbinden")
	search := func(text, want string) {
		t.Helper()
		harness.Eval[bool](b, `{const box = visible("input", "Tag suchen"); box.focus(); box.select(); true}`)
		b.Press(text + "\r")
		if got := toDoPicker(b); got != want {
			t.Errorf("%q finds %q, want %q", text, got, want)
		}
	}
	search("17 STEUER", "✓Zu erledigen, Steuer 2017")
	search("xyz", "✓Zu erledigen")
	b.See("Kein Tag heißt so")
	search("uberw", "✓Zu erledigen, Überweisen")
	b.Press("\t\t ")
	b.Inspect("paperless-search")
	b.Click("Zahlen ansehen")
	b.See("Schritt 3")

	harness.Eval[bool](b, "history.back(), true")
	b.Await("Schritt 2")
	search("weis", "✓Zu erledigen, ✓Überweisen")
	harness.Eval[bool](b, "history.back(), true")
	b.Await("Schritt 1")
	b.Click("Verbinden")
	b.See("Verbunden mit " + address + " als anna")
}

func TestAPaperlessTickShowsTheTrueStateAndTheCause(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t)
	archive, address := startPaperless(t)
	archive.Change(func(d *paperlesstest.Data) { d.Version = paperlesstest.V2 })
	server.AddUser("anna", true).Call("POST ich/quellen", fmt.Sprintf(`{"art":"paperless","url":%q,"token":%q,
		"aufgabenTags":[2],"fristFeld":1,"erledigtTags":[3],"erledigtFeld":2,"titel":true,"abhaken":true}`,
		address, paperlesstest.Token("anna")), nil)
	b := harness.NewBrowser(t, "de")
	tick := func(document int) { b.Tap(fmt.Sprintf("„%s %d“ abhaken", paperlesstest.Title, document)) }
	b.SignIn(server, "anna")
	b.Inspect("paperless-list")
	b.Click("Überfällig")
	b.See(paperlesstest.TaxOffice)
	tick(4)
	b.See("Überfällig 3")
	b.Tap("Rückgängig")
	b.See("Überfällig 4")

	archive.Change(func(d *paperlesstest.Data) {
		d.Document(5).Owner, d.Document(5).SharedWith = paperlesstest.Ben, paperlesstest.Anna
	})
	tick(5)
	b.See("nur zum Ansehen geteilt")
	b.See("Überfällig 4")
	b.Inspect("paperless-refused")

	archive.Change(func(d *paperlesstest.Data) { d.QueueDown = true })
	tick(26)
	b.See("hat das Dokument geändert, das aber nicht bestätigt")
	b.See("Überfällig 3")
	b.Inspect("paperless-half-done")
}
