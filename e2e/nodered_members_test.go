//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"testing"

	"zaehlwerk/e2e/harness"
)

func TestTwoMembersTakeTheSuggestedPathOnOneNodeRED(t *testing.T) {
	t.Parallel()
	server, nodeRED := serveWithoutDelays(t), harness.StartNodeRED(t)
	b := harness.NewBrowser(t, "de")
	members := []string{"Anna", "Ben"}
	var flows []string
	var hooks []ownWebhook
	for i, name := range members {
		member := server.AddUser(name, i == 0)
		member.Call("PUT ich/zahlen/test", fmt.Sprintf(`{"neuePost":%d}`, i+4), nil)
		b.SignIn(server, name)
		b.Open(server.Site + "/profil/benachrichtigungen/neu?empfaenger=standard")
		b.Fill("Adresse", nodeRED.URL)
		b.Click("Speichern")
		flows = append(flows, b.Text("#handover"))
		hooks = append(hooks, ownWebhook{owner: member, ID: fmt.Sprint(i + 1)})
		b.Click("Abmelden")
	}

	editor := nodeRED.Edit(b)
	for _, flow := range flows {
		editor.Import(flow)
	}
	editor.Deploy()
	for i, hook := range hooks {
		editor.See("Zählwerk " + members[i])
		hook.probe(t, "")
		harness.Eventually(t, "the number of "+members[i], func() bool {
			return slices.Contains(nodeRED.Debugged("Neue Post"), fmt.Sprint(i+4))
		})
	}
}
