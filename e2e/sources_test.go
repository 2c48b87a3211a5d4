//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"zaehlwerk/e2e/harness"
)

func TestSourcesAreAddedAndSayWhenTheyFail(t *testing.T) {
	t.Parallel()
	server, scans := harness.Serve(t, "ZAEHLWERK_POLL_INTERVAL=1s", "ZAEHLWERK_GRACE=1s"), t.TempDir()
	anna, b := server.AddUser("anna", true), harness.NewBrowser(t, "de")
	for _, name := range []string{"Brief.pdf", "Rechnung.JPG", "scanner.log", "Thumbs.db"} {
		harness.Check(t, os.WriteFile(filepath.Join(scans, name), nil, 0o600))
	}
	office := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-DMS-Veraltet", "1790000000")
		_, _ = fmt.Fprint(w, `{"zuErledigen":3}`)
	}))
	defer office.Close()

	b.SignIn(server, "anna")
	b.Open(server.Site + "/profil/quellen")
	b.Click("Scanner-Ordner")
	b.Fill("Ordner", scans+"/")
	b.Click("Weitere Einstellungen")
	b.Fill("Von", "25 Uhr")
	b.Click("Speichern")
	b.Inspect("source-folder-form")
	b.Fill("Von", "")
	b.Click("Speichern")
	b.See("1 weitere Datei zählt wegen ihrer Endung nicht (.log)")

	b.Click("Anderes DMS")
	b.Fill("Adresse", office.URL+"/api/v1/ich/zaehler")
	b.Fill("API-Token", "dms_token")
	b.Inspect("source-dms-form")
	b.Click("Speichern")
	b.See("Diese Zahlen sind vielleicht veraltet")

	harness.Check(t, os.RemoveAll(scans))
	b.See("gibt es auf dem Server nicht")
	b.Click("Bearbeiten")
	b.Fill("Name", "Keller")
	b.Click("Speichern")
	b.See("Keller")

	anna.Call("PUT ich/zahlen/briefkasten", `{"neuePost":"4"}`, nil)
	b.Open(server.Site + "/profil/quellen")
	b.Click("Warnen, wenn das Skript schweigt")
	b.Inspect("source-list")
	b.Click("Übersicht")
	b.See("Keller")
	b.Inspect("source-overview")
}
