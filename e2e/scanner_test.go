//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"zaehlwerk/app/transport/signature"
	"zaehlwerk/e2e/harness"
)

// The main job, with every default as it is: a household sets itself up in the
// browser, and twenty scanned letters reach Node-RED.
func TestALetterInTheScannerFolderReachesNodeRED(t *testing.T) {
	t.Parallel()
	server, nodeRED, scans := harness.Serve(t), harness.StartNodeRED(t), t.TempDir()
	b := harness.NewBrowser(t, "de")

	b.Open(server.SetupLink())
	if harness.Eval[bool](b, "isSecureContext") {
		t.Fatal("the page must be tested as a home network serves it")
	}
	b.Fill("Name", "Anna")
	b.Fill("Passwort", harness.Password)
	b.Click("Konto anlegen")
	b.Click("Werkbank")
	b.Fill("Eine Adresse pro Zeile", nodeRED.URL+"/#flow/1\n")
	b.Click("Speichern")
	b.Click("Quellen")
	b.Fill("Ein Ordner", scans)
	b.Click("Speichern")
	b.Click("Benutzer")
	b.Fill("Name", "Ben")
	b.Click("Einladen")
	invitation := b.Text("#secret")
	b.Click("Abmelden")

	b.Open(invitation)
	b.Fill("Neues Passwort", harness.Password)
	b.Click("Passwort festlegen")
	b.Click("Quelle hinzufügen")
	b.Click("Scanner-Ordner")
	b.Fill("Ordner", scans)
	b.Click("Speichern")
	b.Click("Übersicht")
	b.Click("Empfänger wählen")
	b.Click("Node-RED")
	b.Fill("Adresse", nodeRED.URL+"/haus/post:ben")
	b.Click("Speichern")
	secret := b.Text("#secret")
	b.Click("Kopieren")
	b.See("Kopiert")
	b.See("HTTP 404") // the first message comes before the flow
	nodeRED.Deploy(b.Text("#handover"), secret)
	b.Click("Probe senden")
	b.See("Der Empfänger hat geantwortet")
	harness.Eventually(t, "the probe's numbers", func() bool {
		return slices.Equal(nodeRED.Debugged("Überfällig"), []string{"0"})
	})

	b.Click("Übersicht")
	before := len(nodeRED.Debugged("Neue Post"))
	for i := range 20 {
		harness.Check(t, os.WriteFile(filepath.Join(scans, fmt.Sprintf("Brief %d.pdf", i)), []byte("%PDF-1.4\n"),
			0o600))
	}
	b.See("Neue Post 20") // without a reload
	harness.Eventually(t, "20 letters in Node-RED", func() bool {
		return slices.Contains(nodeRED.Debugged("Neue Post"), "20")
	})
	if got := nodeRED.Debugged("Neue Post")[before:]; len(got) > 2 || got[len(got)-1] != "20" {
		t.Errorf("Node-RED got %v, want at most two messages that end on 20", got)
	}
	if page := b.Text("main"); strings.Contains(page, "In drei Schritten") {
		t.Errorf("the checklist is still there: %s", page)
	}
	b.Click("Profil")
	if zone := harness.Eval[string](b, `field("Zeitzone").value`); zone != "Europe/Vienna" {
		t.Errorf("the time zone is %q, want the browser's", zone)
	}

	post := func(id string, newMail int, key string, at time.Time) int {
		numbers := fmt.Sprintf(`{"neuePost":%d,"zuErledigen":0,"anstehend":0,"ueberfaellig":0}`, newMail)
		body := fmt.Sprintf(`{"art":"probe","id":%q,"daten":%s}`, id, numbers)
		signed := signature.DMS(signature.Secret(key), at, []byte(body))
		status, _ := harness.Fetch(t, http.MethodPost, nodeRED.URL+"/haus/post:ben", body,
			"Content-Type", "application/json", "X-DMS-Zeit", signature.Seconds(at), "X-DMS-Signatur", signed)
		return status
	}
	before = len(nodeRED.Debugged("Neue Post"))
	statuses := []int{
		post("forged", 666, string(signature.NewSecret()), time.Now()),
		post("old", 667, secret, time.Now().Add(-6*time.Minute)),
		post("once", 21, secret, time.Now()),
		post("once", 21, secret, time.Now()),
		post("last", 22, secret, time.Now()),
	}
	if want := []int{401, 401, 200, 200, 200}; !slices.Equal(statuses, want) {
		t.Errorf("Node-RED answered %v, want %v", statuses, want)
	}
	harness.Eventually(t, "the last message", func() bool {
		return slices.Contains(nodeRED.Debugged("Neue Post"), "22")
	})
	if got := nodeRED.Debugged("Neue Post")[before:]; !slices.Equal(got, []string{"21", "22"}) {
		t.Errorf("the flow gave out %v, want neither the forged message, nor the old one, nor the repeat", got)
	}
	harness.Check(t, server.Stop())
}
