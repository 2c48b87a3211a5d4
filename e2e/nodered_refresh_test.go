//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"zaehlwerk/e2e/harness"
)

// The ladder has two steps here, so that Node-RED can stay away for longer than it lasts.
func TestNodeREDGetsItsNumbersBackAfterAKill(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t, "ZAEHLWERK_DEBOUNCE=100ms", "ZAEHLWERK_SPACING=1s", "ZAEHLWERK_RETRY_DELAYS=1s,1s",
		"ZAEHLWERK_REVIVE_INTERVAL=2s")
	anna, nodeRED := server.AddUser("Anna", true), harness.StartNodeRED(t)
	var hook struct {
		ID     string `json:"id"`
		Secret string `json:"geheimnis"`
	}
	anna.Call("POST ich/webhooks", fmt.Sprintf(
		`{"url":"%s/zaehlwerk","aktiv":false,"auffrischen":2,"selbstEinschalten":true}`, nodeRED.URL), &hook)
	path := "ich/webhooks/" + hook.ID
	nodeRED.Deploy(anna.Call("GET "+path+"/vorlage", "", nil), hook.Secret)
	holds := func(what string, newMail ...string) {
		t.Helper()
		harness.Eventually(t, what, func() bool { return slices.Equal(nodeRED.Debugged("Neue Post"), newMail) })
	}
	reaches := func(state string) {
		t.Helper()
		harness.Eventually(t, "the state "+state, func() bool {
			return strings.Contains(anna.Call("GET "+path, "", nil), `"zustand":"`+state+`"`)
		})
	}
	anna.Call("PUT ich/zahlen/test", `{"neuePost":4}`, nil)
	anna.Call("PATCH "+path, `{"aktiv":true}`, nil)
	holds("the first message", "4")

	nodeRED.Kill()
	nodeRED.Start()
	holds("the refresh", "4")
	harness.Eventually(t, "further refreshes", func() bool { return len(nodeRED.Debugged("Veraltet")) > 2 })
	holds("no repeat to be given out", "4")

	nodeRED.Kill()
	anna.Call("PUT ich/zahlen/test", `{"neuePost":5}`, nil)
	reaches("abgeschaltet")
	nodeRED.Start()
	holds("the revival", "5")
	reaches("aktiv")
}
