package receiver

import (
	"crypto/sha256"
	_ "embed" // for the flow's script
	"encoding/hex"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"zaehlwerk/app/counter"
)

//go:embed nodered_verify.js
var verifyScript string

// secretVariable is where the flow's script looks for the secret.
const secretVariable = "DMS_GEHEIMNIS" //nolint:gosec // it is a name

// forgetScript runs when the flow starts. Context that is kept in a file would
// have it drop the refresh which the nodes behind it need after a restart.
const forgetScript = `context.set("seen", []);`

// flowNode is a node of a Node-RED flow, with the properties that this flow uses.
type flowNode struct {
	ID    string     `json:"id"`
	Type  string     `json:"type"`
	Tab   string     `json:"z,omitempty"`
	Name  string     `json:"name,omitempty"`
	X     int        `json:"x,omitempty"`
	Y     int        `json:"y,omitempty"`
	Wires [][]string `json:"wires,omitempty"`

	Label string              `json:"label,omitempty"`
	Info  string              `json:"info,omitempty"`
	Env   []map[string]string `json:"env,omitempty"`
	// Node-RED keeps credentials encrypted, and leaves them out of an export.
	Credentials map[string]string `json:"credentials,omitempty"`

	URL     string `json:"url,omitempty"`
	Method  string `json:"method,omitempty"`
	RawBody bool   `json:"skipBodyParsing,omitempty"`

	Func         string              `json:"func,omitempty"`
	Initialize   string              `json:"initialize,omitempty"`
	Libs         []map[string]string `json:"libs,omitempty"`
	Outputs      int                 `json:"outputs,omitempty"`
	OutputLabels []string            `json:"outputLabels,omitempty"`

	Active     bool   `json:"active,omitempty"`
	ToSidebar  *bool  `json:"tosidebar,omitempty"`
	ToStatus   bool   `json:"tostatus,omitempty"`
	StatusType string `json:"statusType,omitempty"`
	Complete   string `json:"complete,omitempty"`
}

// nodeRedFlow is a flow that verifies a message, and gives out its four numbers and whether they are stale.
func nodeRedFlow(t Target) string {
	// Ids differ between webhooks, so that a household can import several flows.
	id := func(role string) string {
		sum := sha256.Sum256([]byte("zaehlwerk " + t.WebhookID + " " + role))
		return hex.EncodeToString(sum[:8])
	}
	tab := flowNode{
		ID: id("tab"), Type: "tab", Label: "Zählwerk " + t.Owner.Name, Info: t.say("nodered.info"),
		Env: []map[string]string{{"name": secretVariable, "type": "cred"}},
	}
	if t.ShownSecret != "" {
		tab.Credentials = map[string]string{secretVariable: string(t.ShownSecret)}
	}
	shown := func(role, label string, inSidebar bool) flowNode {
		return flowNode{
			ID: id(role), Type: "debug", Name: label,
			Active: true, ToSidebar: &inSidebar, ToStatus: true, StatusType: "auto", Complete: "payload",
		}
	}
	outputs := []flowNode{{ID: id("answer"), Type: "http response", Name: t.say("nodered.answer")}}
	for _, name := range counter.Names {
		outputs = append(outputs, shown(string(name), name.Label().In(t.Language), true))
	}
	outputs = append(outputs, shown("veraltet", t.say("nodered.stale"), false)) // it speaks at every refresh

	verify := flowNode{
		ID: id("verify"), Type: "function", Tab: tab.ID, Name: t.say("nodered.verify"), X: 440, Y: 220,
		Func: verifyScript, Initialize: forgetScript, Libs: []map[string]string{{"var": "crypto", "module": "crypto"}},
		Outputs: len(outputs),
	}
	nodes := []flowNode{tab}
	inputs := []struct{ role, name string }{{"in", "Zählwerk"}, {"in below a root", "Zählwerk (httpNodeRoot)"}}
	for i, route := range routesOf(t.location()) {
		nodes = append(nodes, flowNode{
			ID: id(inputs[i].role), Type: "http in", Tab: tab.ID, Name: inputs[i].name, X: 170, Y: 220 + 60*i,
			URL: route, Method: "post", RawBody: true, Wires: [][]string{{verify.ID}},
		})
	}
	for i, output := range outputs {
		output.Tab, output.X, output.Y = tab.ID, 700, 70+60*i
		verify.Wires = append(verify.Wires, []string{output.ID})
		verify.OutputLabels = append(verify.OutputLabels, output.Name)
		nodes = append(nodes, output)
	}
	flow, _ := json.Marshal(append(nodes, verify)) // plain data always marshals
	return string(flow)
}

// routesOf returns the routes under which Node-RED may see an address. It puts
// its httpNodeRoot before each, which is /endpoint in Home Assistant's add-on.
// That setting cannot be seen from here, so a path that may start with one gets
// a second route without it.
func routesOf(u url.URL) []string {
	whole := routeSyntax.Replace(u.EscapedPath())
	segments := strings.Split(strings.TrimPrefix(whole, "/"), "/")
	root := slices.IndexFunc(segments, func(s string) bool { return strings.HasPrefix(s, "zaehlwerk") })
	if segments[0] == "endpoint" || root < 0 && len(segments) > 1 && segments[1] != "" {
		root = 1
	}
	routes := []string{"/" + strings.Join(segments, "/")}
	if root > 0 {
		routes = append(routes, "/"+strings.Join(segments[root:], "/"))
	}
	return routes
}

// routeSyntax escapes what Node-RED would read as a pattern or a variable.
var routeSyntax = strings.NewReplacer(
	":", `\x3a`, "*", `\x2a`, "(", `\x28`, ")", `\x29`, "+", `\x2b`, "$", `\x24`, "[", `\x5b`, "]", `\x5d`,
)
