package harness

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// NodeRED is a real Node-RED without access to anything but loopback.
type NodeRED struct {
	*Process
	URL string
	t   testing.TB
	// arguments start it.
	arguments []string
}

const nodeREDSettings = `module.exports = {
	uiHost: "127.0.0.1", uiPort: %s, flowFile: "flows.json", credentialSecret: "test",
	functionExternalModules: true,
	externalModules: { autoInstall: false, palette: { allowInstall: false }, modules: { allowInstall: false } },
	telemetry: { enabled: false, updateNotification: false }, diagnostics: { enabled: false },
	editorTheme: { tours: false, palette: { catalogues: [] } },
	%s
};`

// StartNodeRED starts Node-RED without flows, and with further settings such as `httpNodeRoot: "/endpoint"`.
func StartNodeRED(t testing.TB, more ...string) *NodeRED {
	t.Helper()
	node := Program(t, "node", "apt-get install nodejs npm")
	program := InRepo("e2e/node_modules/node-red/red.js")
	if _, err := os.Stat(program); err != nil {
		t.Fatal("this test needs Node-RED: npm ci --prefix e2e")
	}
	home, address := t.TempDir(), FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	settings := filepath.Join(home, "settings.js")
	Check(t, os.WriteFile(settings, fmt.Appendf(nil, nodeREDSettings, port, strings.Join(more, ",")), 0o600))
	n := &NodeRED{URL: "http://" + address, t: t}
	n.arguments = []string{node, program, "--userDir", home, "--settings", settings}
	n.Start()
	return n
}

// Start starts Node-RED again after Stop or Kill, with its flows and a new log.
func (n *NodeRED) Start() {
	n.t.Helper()
	n.Process = Start(n.t, exec.Command(n.arguments[0], n.arguments[1:]...))
	n.WaitFor("Started flows")
}

// awaitDeploy runs deploy, and waits until the flows have started anew.
func (n *NodeRED) awaitDeploy(deploy func()) {
	n.t.Helper()
	starts := func() int { return strings.Count(n.Output(), "Started flows") }
	before := starts()
	deploy()
	Eventually(n.t, "the flow's start", func() bool { return starts() > before })
}

// Deploy replaces all flows, with the secret as each tab's credential
// DMS_GEHEIMNIS. Debug nodes also print to the log, for [NodeRED.Debugged].
func (n *NodeRED) Deploy(flow, secret string) {
	n.t.Helper()
	var nodes []map[string]any
	Check(n.t, json.Unmarshal([]byte(flow), &nodes))
	for _, node := range nodes {
		switch node["type"] {
		case "tab":
			node["credentials"] = map[string]string{"DMS_GEHEIMNIS": secret}
		case "debug":
			node["console"] = true
		}
	}
	body, err := json.Marshal(nodes)
	Check(n.t, err)
	n.awaitDeploy(func() {
		status, reply := Fetch(n.t, http.MethodPost, n.URL+"/flows", string(body), "Content-Type", "application/json")
		if status != http.StatusNoContent {
			n.t.Fatalf("Node-RED refused the flow with status %d: %s", status, reply)
		}
	})
}

// Debugged returns what has reached the debug node of that name, in order.
func (n *NodeRED) Debugged(name string) (values []string) {
	line := regexp.MustCompile(`\[debug:` + regexp.QuoteMeta(name) + `\]\s+(.*)\n`)
	for _, match := range line.FindAllStringSubmatch(n.Output(), -1) {
		values = append(values, match[1])
	}
	return values
}
