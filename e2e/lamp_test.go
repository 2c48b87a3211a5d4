//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"zaehlwerk/e2e/harness"
)

// The manual's steps, in the editor of a Node-RED that is set up as Home Assistant's
// add-on is, and keeps its context in files.
func TestTheLampShowsWhetherTheHouseholdIsLate(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t, "ZAEHLWERK_DEBOUNCE=50ms", "ZAEHLWERK_SPACING=100ms", "ZAEHLWERK_GRACE=1s")
	nodeRED := harness.StartNodeRED(t, `httpNodeRoot: "/endpoint"`,
		`contextStorage: { default: { module: "localfilesystem" } }`)
	anna, ben := server.AddUser("anna", true), server.AddUser("ben", false)
	anna.Call("PUT werkbank/ziele", `["`+nodeRED.URL+`"]`, nil)
	server.Run("", "group", "add", "Haushalt", "--member", "anna", "--member", "ben")
	household := server.Client("Haushalt", "schreiben")
	for _, member := range []harness.Client{anna, ben} {
		var groups []struct{ ID string }
		member.Call("GET ich/gruppen", "", &groups)
		member.Call("PATCH ich/gruppen/"+groups[0].ID, `{"mitzaehlen":true}`, nil)
	}
	hook := addReceiver(household, `{"url":"`+nodeRED.URL+`/endpoint/zaehlwerk-haushalt","auffrischen":1}`)

	editor := nodeRED.Edit(harness.NewBrowser(t, "en"))
	editor.Import(hook.handover())
	editor.SetSecret("Zählwerk Haushalt", string(hook.Secret))
	const silence = `"duration":"5","units":"min"`
	editor.Import(strings.Replace(listing(t, "lamp.md", "Node-RED"), silence, `"duration":"10","units":"s"`, 1))
	editor.Wire("Signatur prüfen", 6, "Colour")
	editor.Deploy()
	editor.Screenshot("nodered-lamp")
	hook.probe(t, "")

	var colours []string
	wantNext := func(colour string) {
		t.Helper()
		colours = append(colours, colour)
		harness.Eventually(t, fmt.Sprint(colours), func() bool { return len(nodeRED.Debugged("Lamp")) >= len(colours) })
		if got := nodeRED.Debugged("Lamp"); !slices.Equal(got, colours) {
			t.Fatalf("the lamp was %v, want %v", got, colours)
		}
	}
	setOverdue := func(owner harness.Client, count int) {
		owner.Call("PUT ich/zahlen/test", fmt.Sprintf(`{"ueberfaellig":%d}`, count), nil)
		hook.delivered(t)
	}
	wantNext("white")
	setOverdue(anna, 2)
	wantNext("red")
	setOverdue(ben, 1)
	setOverdue(anna, 0)
	setOverdue(ben, 0)
	wantNext("white")

	// A source that goes stale changes no number, so only the refreshes tell of it.
	ben.Call("PUT ich/zahlen/test", `{"ueberfaellig":0,"gueltig":1}`, nil)
	wantNext("yellow")
	ben.Call("PUT ich/zahlen/test", `{"ueberfaellig":0,"gueltig":0}`, nil)
	wantNext("white")

	setOverdue(household, 1)
	wantNext("red")
	for _, end := range []func(){func() { harness.Check(t, nodeRED.Stop()) }, func() { nodeRED.Kill() }} {
		end()
		nodeRED.Start()
		colours = nil
		wantNext("red")
		harness.Eventually(t, "the number again", func() bool {
			return slices.Contains(nodeRED.Debugged("Überfällig"), "1")
		})
	}

	server.Kill()
	wantNext("yellow")
}
