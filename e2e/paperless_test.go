//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/source/paperless/paperlesstest"
	"zaehlwerk/e2e/harness"
)

// startPaperless serves the stand-in with its deadlines laid around today, and more tags than fit a phone.
func startPaperless(t *testing.T) (_ *paperlesstest.Server, url string) {
	berlin, err := calendar.ParseZone("", "Europe/Berlin")
	harness.Check(t, err)
	days := int(calendar.DayOf(time.Now(), berlin).Time().Sub(calendar.Day(paperlesstest.Today).Time()).Hours() / 24)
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

// tickTag ticks a tag in the list whose legend starts with these words.
func tickTag(b *harness.Browser, legend, tag string) {
	harness.Eval[bool](b, `[...visible("legend", %s).parentNode.querySelectorAll("label")]
		.find((label) => tidy(label.innerText) === %s).control.checked = true`, legend, tag)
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
	tickTag(b, "Zu erledigen", "Zu erledigen")
	tickTag(b, "Erledigt", "Erledigt")
	b.Fill("Fristen stehen", "Fällig")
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
	harness.Eventually(t, "the new letter", func() bool { return strings.Contains(anna.Call("GET ich/zaehler", "", nil), `"neuePost":6`) })
	harness.Check(t, server.Stop())
	if strings.Contains(server.Output(), token) {
		t.Error("the log holds the token")
	}
}
