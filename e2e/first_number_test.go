//go:build e2e

package e2e

import (
	"slices"
	"testing"

	"zaehlwerk/e2e/harness"
)

// effort counts what a newcomer does: each click, filled field and paste, and each page that loads.
type effort struct {
	actions, pages int
	// loaded tells a tab's page from its last one.
	loaded map[*harness.Browser]float64
}

// spend runs a step of so many actions in a tab.
func (e *effort) spend(tab *harness.Browser, actions int, step func()) {
	step()
	e.actions += actions
	if loaded := harness.Eval[float64](tab, "performance.timeOrigin"); loaded != e.loaded[tab] {
		e.loaded[tab] = loaded
		e.pages++
	}
}

func TestFromAnEmptyFolderToTheFirstNumberInNodeRED(t *testing.T) {
	t.Parallel()
	server, nodeRED := harness.Serve(t), harness.StartNodeRED(t)
	b, second := harness.NewBrowser(t, "de"), harness.NewBrowser(t, "de")
	b.Resize(390)
	e := effort{actions: 1, loaded: map[*harness.Browser]float64{}} // starting the server
	click := func(words string) { e.spend(b, 1, func() { b.Click(words) }) }
	fill := func(label, value string) { e.spend(b, 1, func() { b.Fill(label, value) }) }

	e.spend(b, 1, func() { b.Open(server.SetupLink()) })
	fill("Name", "Anna")
	fill("Passwort", harness.Password)
	click("Konto anlegen")
	b.Inspect("first-number-overview")
	fill("Neuer Eintrag", "Steuer abgeben")
	e.spend(b, 1, func() { b.Press("\r") })
	b.See("Zu erledigen 1")
	click("Node-RED")
	fill("Adresse", nodeRED.URL)
	click("Speichern")
	b.See("Wird eingerichtet")
	click("Kopieren : Flow")
	flow := b.Text("#handover")

	var editor harness.Editor
	e.spend(second, 1, func() { editor = nodeRED.Edit(second) })
	e.spend(second, 4, func() { editor.Import(flow) }) // menu, Import, paste, Import
	e.spend(second, 1, editor.Deploy)
	e.actions++ // back to the first tab
	click("Probe senden")
	b.See("Der Empfänger hat geantwortet")
	b.Inspect("first-number-probed")
	harness.Eventually(t, "the number", func() bool { return slices.Contains(nodeRED.Debugged("Zu erledigen"), "1") })

	t.Logf("%d page loads and %d actions", e.pages, e.actions)
	if e.pages > 7 || e.actions > 20 {
		t.Error("that is more than 7 page loads and 20 actions")
	}
}
