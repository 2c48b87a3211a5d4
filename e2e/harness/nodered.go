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
	"testing"
)

// NodeRED is a real Node-RED without access to anything but loopback.
type NodeRED struct {
	*Process
	URL string
	t   testing.TB
}

const nodeREDSettings = `module.exports = {
	uiHost: "127.0.0.1", uiPort: %s, flowFile: "flows.json", credentialSecret: "test",
	functionExternalModules: true,
	externalModules: { autoInstall: false, palette: { allowInstall: false }, modules: { allowInstall: false } },
	telemetry: { enabled: false, updateNotification: false }, diagnostics: { enabled: false },
	editorTheme: { tours: false, palette: { catalogues: [] } },
};`

// StartNodeRED starts Node-RED without flows.
func StartNodeRED(t testing.TB) *NodeRED {
	t.Helper()
	node := Program(t, "node", "apt-get install nodejs npm")
	program := InRepo("e2e/node_modules/node-red/red.js")
	if _, err := os.Stat(program); err != nil {
		t.Fatal("this test needs Node-RED: npm ci --prefix e2e")
	}
	home, address := t.TempDir(), FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	settings := filepath.Join(home, "settings.js")
	Check(t, os.WriteFile(settings, fmt.Appendf(nil, nodeREDSettings, port), 0o600))
	n := &NodeRED{Process: Start(t, exec.Command(node, program, "--userDir", home, "--settings", settings)), URL: "http://" + address, t: t}
	n.WaitFor("Started flows")
	return n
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
	starts := func() int { return len(regexp.MustCompile("Started flows").FindAllString(n.Output(), -1)) }
	before := starts()
	if status, reply := Fetch(n.t, http.MethodPost, n.URL+"/flows", string(body), "Content-Type", "application/json"); status != http.StatusNoContent {
		n.t.Fatalf("Node-RED refused the flow with status %d: %s", status, reply)
	}
	Eventually(n.t, "the flow's start", func() bool { return starts() > before })
}

// Debugged returns what has reached the debug node of that name, in order.
func (n *NodeRED) Debugged(name string) (values []string) {
	for _, match := range regexp.MustCompile(`\[debug:`+regexp.QuoteMeta(name)+`\]\s+(.*)\n`).FindAllStringSubmatch(n.Output(), -1) {
		values = append(values, match[1])
	}
	return values
}
