//go:build e2e

package e2e

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"zaehlwerk/app/source/paperless/paperlesstest"
	"zaehlwerk/e2e/harness"
)

func TestAMemberGetsFromAskingToAVerifiedMessageInNodeRED(t *testing.T) {
	t.Parallel()
	server, nodeRED := serveWithoutDelays(t), harness.StartNodeRED(t)
	server.AddUser("Anna", true)
	bensKey := server.AddUser("Ben", false)
	bensKey.Call("PUT ich/zahlen/test", `{"neuePost":4}`, nil)
	anna, ben := harness.NewBrowser(t, "de"), harness.NewBrowser(t, "de")
	arrives := func(letters string) {
		t.Helper()
		ben.Click("Probe senden")
		ben.See("Der Empfänger hat geantwortet")
		harness.Eventually(t, letters+" in Node-RED", func() bool {
			return slices.Contains(nodeRED.Debugged("Neue Post"), letters)
		})
	}

	ben.SignIn(server, "Ben")
	ben.Open(server.Site + "/profil/benachrichtigungen/neu?empfaenger=standard")
	ben.Fill("Adresse", nodeRED.URL)
	ben.Click("Speichern")
	ben.Click("Um Freigabe bitten")
	ben.See("Wartet auf Freigabe")
	ben.Inspect("approval-asked")
	ben.Click("Übersicht") // the secret is gone with the page
	ben.See("wartet auf die Freigabe")

	anna.SignIn(server, "Anna")
	anna.See("Ben bittet um eine Freigabe")
	anna.Inspect("approval-request")
	anna.Click("Freigeben")

	ben.See("Ein Admin hat freigegeben")
	ben.Inspect("approval-told")
	ben.Click("Ansehen")
	ben.Inspect("approval-back")
	ben.Click("Flow mit neuem Geheimnis holen")
	ben.Inspect("approval-flow")
	editor := nodeRED.Edit(anna)
	editor.Import(ben.Text("#handover"))
	editor.Deploy()
	arrives("4")

	// With a tab in place, the steps lead to that tab and not to a second one.
	ben.Click("Neues Geheimnis")
	ben.Click("Ja: Neues Geheimnis")
	bensKey.Call("PUT ich/zahlen/test", `{"neuePost":5}`, nil)
	ben.Click("Probe senden")
	ben.See("kennt das Geheimnis dieses Webhooks nicht")
	ben.See("schon einen Reiter („Zählwerk Ben“)")
	ben.Inspect("approval-old-tab")
	editor.SetSecret("Zählwerk Ben", ben.Text("#secret"))
	editor.Deploy()
	arrives("5")
}

func TestTheHouseholdsLampOutlivesWhoeverSetItUp(t *testing.T) {
	t.Parallel()
	server := serveWithoutDelays(t)
	annasKey := server.AddUser("Anna", true)
	server.AddUser("Ben", false)
	lamp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer lamp.Close()
	annasKey.Call("PUT werkbank/ziele", `["`+lamp.URL+`"]`, nil)
	anna, ben := harness.NewBrowser(t, "de"), harness.NewBrowser(t, "de")
	anna.SignIn(server, "Anna")
	anna.Open(server.Site + "/werkbank/benutzer")
	anna.Inspect("leaving-offer")
	anna.Click("„Haushalt“ anlegen")

	ben.SignIn(server, "Ben")
	ben.Inspect("leaving-counting-question")
	ben.Click("Ja, mitzählen")
	ben.Open(server.Site + "/gruppen/3/anzeige")
	ben.See("Nicht dabei: Anna.")
	ben.Fill("Wo steht sie?", "Küche")
	ben.Inspect("leaving-who-counts")
	ben.Click("Anzeige einrichten")
	ben.Open(server.Site + "/gruppen/3/benachrichtigungen/neu?empfaenger=standard")
	ben.Fill("Adresse", lamp.URL)
	ben.Fill("Name", "Lampe")
	ben.Click("Speichern")

	anna.Open(server.Site + "/werkbank/benutzer")
	anna.Click("Löschen")
	anna.See("brauchen einen neuen Link: Küche")
	anna.See("bis ein Mitglied sie übernimmt: Lampe")
	anna.Inspect("leaving-question")
	anna.Click("Ja: Löschen")
	anna.Open(server.Site + "/gruppen/3/benachrichtigungen")
	anna.Inspect("leaving-orphan")
	anna.Click("Übernehmen")
	anna.See("Aktiv")
	anna.Open(server.Site + "/gruppen/3")
	anna.See("Die Anzeige „Küche“ zeigt nichts mehr")
	anna.Inspect("leaving-ended-display")
	anna.Click("Neu einrichten")
	anna.See("/anzeige/dms_")
}

func TestAMembersPaperlessFormGoesOnAfterTheApproval(t *testing.T) {
	t.Parallel()
	server := serveWithoutDelays(t)
	annasKey := server.AddUser("Anna", true)
	server.AddUser("Ben", false)
	_, address := startPaperless(t)
	ben := harness.NewBrowser(t, "de")
	ben.SignIn(server, "Ben")
	ben.Open(server.Site + "/profil/quellen/neu?art=paperless")
	ben.Fill("Adresse", address)
	ben.Fill("API-Token", paperlesstest.Token("anna"))
	ben.Click("Verbinden")
	ben.Click("Um Freigabe bitten")
	ben.Click("Zurückziehen")
	ben.See("Nicht freigegeben")
	ben.Click("Um Freigabe bitten")
	ben.See("Wartet auf Freigabe")
	ben.Inspect("approval-source-waits")

	annasKey.Call("PUT werkbank/quellen", `["`+address+`"]`, nil)
	ben.See("Weiter zur Auswahl")
	ben.Inspect("approval-source-goes-on")
	ben.Click("Weiter zur Auswahl")
	ben.Click("Zahlen ansehen")
	ben.Click("Speichern")
	ben.See("Neue Post")
}
