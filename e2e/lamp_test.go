//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"zaehlwerk/e2e/harness"
)

// manualsServer is Zählwerk's address in the manual's examples.
const manualsServer = "http://192.168.1.30:8420"

type redNode = map[string]any

// lampFlows follows the manual's steps: it imports each person's flow and the
// lamp's, enters secrets and keys, and links each "Overdue" to the lamp.
func lampFlows(t *testing.T, server *harness.Server, keys string, hooks ...ownWebhook) string {
	importFlow := func(text string, credentials map[string]string) (nodes []redNode) {
		harness.Check(t, json.Unmarshal([]byte(text), &nodes))
		nodes[0]["credentials"] = credentials
		return nodes
	}
	named := func(nodes []redNode, name string) redNode {
		return nodes[slices.IndexFunc(nodes, func(node redNode) bool { return node["name"] == name })]
	}
	all := importFlow(strings.Replace(listing(t, "lamp.md", "Node-RED"), manualsServer, server.URL, 1), map[string]string{"SCHLUESSEL": keys})
	named(all, "Lamp")["console"] = true
	for _, hook := range hooks {
		nodes := importFlow(hook.handover(), map[string]string{"DMS_GEHEIMNIS": string(hook.Secret)})
		overdue := named(nodes, "Überfällig")
		overdue["type"], overdue["links"] = "link out", []any{named(all, "Numbers changed")["id"]}
		all = append(all, nodes...)
	}
	text, err := json.Marshal(all)
	harness.Check(t, err)
	return string(text)
}

func TestTheLampIsRedWhileAnyoneIsLate(t *testing.T) {
	t.Parallel()
	server, nodeRED := serveWithoutDelays(t), harness.StartNodeRED(t)
	anna, ben := server.AddUser("anna", true), server.AddUser("ben", false)
	annas, bens := addReceiver(anna, `{"url":"`+nodeRED.URL+`/anna"}`), addReceiver(ben, `{"url":"`+nodeRED.URL+`/ben"}`)
	flows := lampFlows(t, server, server.Client("anna", "zaehler").Key+", "+server.Client("ben", "zaehler").Key, annas, bens)
	deploy := func() {
		if status, reply := harness.Fetch(t, http.MethodPost, nodeRED.URL+"/flows", flows, "Content-Type", "application/json"); status != http.StatusNoContent {
			t.Fatalf("Node-RED refused the flows: %s", reply)
		}
	}
	wantColours := func(want ...string) {
		t.Helper()
		harness.Eventually(t, fmt.Sprint(want), func() bool { return len(nodeRED.Debugged("Lamp")) >= len(want) })
		if got := nodeRED.Debugged("Lamp"); !slices.Equal(got, want) {
			t.Fatalf("the lamp was %v, want %v", got, want)
		}
	}
	setOverdue := func(hook ownWebhook, count int) {
		hook.owner.Call("PUT ich/zahlen/test", fmt.Sprintf(`{"ueberfaellig":%d}`, count), nil)
		hook.delivered(t)
	}
	deploy()
	wantColours("white")
	annas.probe(t, "")
	bens.probe(t, "")

	setOverdue(annas, 2)
	wantColours("white", "red")
	setOverdue(bens, 1)
	setOverdue(bens, 0)
	setOverdue(bens, 1)
	setOverdue(annas, 0)
	wantColours("white", "red")
	setOverdue(bens, 0)
	wantColours("white", "red", "white")
	setOverdue(bens, 1)
	wantColours("white", "red", "white", "red")

	// After a power cut Node-RED has forgotten everything, and is up before Zählwerk.
	server.Kill()
	nodeRED.Kill()
	nodeRED = harness.StartNodeRED(t)
	deploy()
	nodeRED.WaitFor("no numbers")
	server.Start()
	wantColours("red")
}

func TestTheLampsHomeyScriptSaysWhetherAnyoneIsLate(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t)
	server.AddUser("anna", true)
	ben := server.AddUser("ben", false)
	script := strings.NewReplacer(manualsServer, server.URL,
		"dms_anna", server.Client("anna", "zaehler").Key, "dms_ben", server.Client("ben", "zaehler").Key).Replace(listing(t, "lamp.md", "Homey"))
	for overdue, want := range []string{"false\n", "true\n"} {
		ben.Call("PUT ich/zahlen/test", fmt.Sprintf(`{"ueberfaellig":%d}`, overdue), nil)
		// HomeyScript runs its code as the body of an async function.
		got, err := exec.Command(harness.Program(t, "node", "apt-get install nodejs"), "-e", "(async () => {"+script+"})().then(String).then(console.log)").CombinedOutput()
		if string(got) != want {
			t.Errorf("with %d overdue it gave %q (%v), want %q", overdue, got, err, want)
		}
	}
}
