//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"zaehlwerk/app/source/paperless/paperlesstest"
	"zaehlwerk/e2e/harness"
)

const sharedLetter = "Steuerbescheid 2026"

// inviteToHousehold invites Ben, takes the offer of a group, and returns his link.
func inviteToHousehold(admin *harness.Browser, server *harness.Server) string {
	admin.Open(server.Site + "/werkbank/benutzer")
	admin.Fill("Name", "Ben")
	admin.Click("Einladen")
	admin.Inspect("household-offer")
	admin.Click("„Haushalt“ anlegen")
	return admin.Text("#secret")
}

// sharePaperless gives the group a source with Anna's token, as the form preselects it, and allows ticking off.
func sharePaperless(admin *harness.Browser, address string) {
	admin.Click("Zur Gruppe")
	admin.Inspect("household-group")
	admin.Click("Quellen")
	admin.Click("Paperless-ngx")
	admin.Fill("Adresse", address)
	admin.Fill("API-Token", paperlesstest.Token("anna"))
	admin.Click("Verbinden")
	admin.See("Alle Mitglieder der Gruppe sehen")
	admin.Fill("Abhaken und Fristen", "ja")
	admin.Click("Zahlen ansehen")
	admin.Click("Speichern")
}

func TestANewMemberTicksOffASharedLetterAndTheHouseFollows(t *testing.T) {
	t.Parallel()
	server, nodeRED, ntfy := serveWithoutDelays(t), harness.StartNodeRED(t), startNtfy(t, "read-write")
	annasKey := server.AddUser("Anna", true)
	archive, address := startPaperless(t)
	archive.Change(func(d *paperlesstest.Data) {
		d.Documents = nil
		d.Add(paperlesstest.Document{Title: sharedLetter, Owner: paperlesstest.Anna, Tags: []int{paperlesstest.Inbox}})
	})

	anna, wall, ben := harness.NewBrowser(t, "de"), harness.NewBrowser(t, "de"), harness.NewBrowser(t, "de")
	anna.SignIn(server, "Anna")
	invitation := inviteToHousehold(anna, server)
	sharePaperless(anna, address)
	anna.Click("Übersicht")
	anna.See(sharedLetter)
	wall.Open(server.Site + "/anzeige/" + server.Client("Haushalt", "zaehler").Key)
	wall.See("Neue Post 1")

	annasKey.Call("PUT werkbank/ziele", fmt.Sprintf(`[%q]`, nodeRED.URL), nil)
	lamp := addReceiver(server.Client("Haushalt", "schreiben"), `{"url":"`+nodeRED.URL+`/haushalt","aktiv":false}`)
	nodeRED.Deploy(lamp.handover(), string(lamp.Secret))
	lamp.edit(`{"aktiv":true}`)
	nodeREDGot := func(letters ...string) {
		t.Helper()
		harness.Eventually(t, fmt.Sprint(letters, " in Node-RED"), func() bool {
			return slices.Equal(nodeRED.Debugged("Neue Post"), letters)
		})
	}
	nodeREDGot("1")

	var taps []string
	tap := func(words string) {
		t.Helper()
		taps = append(taps, words)
		ben.Click(words)
	}
	ben.Open(invitation)
	ben.Fill("Neues Passwort", harness.Password)
	tap("Passwort festlegen")
	ben.See(sharedLetter)
	ben.Inspect("household-first-sight")

	ben.Tap("„" + sharedLetter + "“")
	taps = append(taps, "the letter's tick")
	ben.See("Rückgängig")
	anna.See("Neue Post 0")
	harness.Eventually(t, "the letter to leave Anna's list", func() bool {
		return !strings.Contains(anna.Text("#items"), sharedLetter)
	})
	wall.See("Neue Post 0")
	nodeREDGot("1", "0")
	archive.Change(func(d *paperlesstest.Data) {
		if tags := d.Documents[0].Tags; len(tags) > 0 {
			t.Errorf("in Paperless the letter still has the tags %v", tags)
		}
	})

	ben.Open(server.Site + "/profil") // only so that the test never runs in his quiet hours
	ben.Fill("Zeitzone", zoneAtNoon(t).String())
	ben.Click("Speichern")
	ben.Open(server.Site)

	tap("Erinnerungen")
	tap("Handy hinzufügen")
	ben.Fill("Adresse", ntfy.url)
	tap("Speichern")
	ben.Inspect("household-refused")
	tap("Um Freigabe bitten")
	topic := ben.Text("#ntfy-topic")
	if link := harness.Eval[string](ben, `visible("a", "In der App").href`); !strings.Contains(link, "/"+topic) {
		t.Errorf("the link %s does not subscribe to %s", link, topic)
	}
	taps = append(taps, "the link into the app")

	anna.See("Ben bittet um eine Freigabe")
	anna.Inspect("household-request")
	anna.Click("Freigeben")
	ben.See("Aktiv")
	ben.Inspect("household-approved")
	ntfy.wantMessage(topic, 1, shown{
		Title: "Zählwerk", Message: "Deine Anfrage wurde freigegeben. Bei dir ist nichts offen.",
		Click: server.Site + "/profil/benachrichtigungen",
	})
	t.Logf("besides his invitation and two fields, Ben took %d taps: %q", len(taps), taps)
}
