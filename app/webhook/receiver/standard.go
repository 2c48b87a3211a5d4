package receiver

import (
	"context"
	"crypto/sha256"
	_ "embed" // for the flow's script
	"encoding/hex"
	"encoding/json"
	"net/url"
	"strings"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/outbound"
)

// standard takes the signed POST as it is. Node-RED is the usual one.
type standard struct{ access }

func (*standard) Traits() Traits {
	return Traits{
		Name: "standard", Example: "http://192.168.1.40:1880",
		SignedPost: true, Refresh: RefreshPreselected, Path: standardPath,
	}
}

// standardPath differs between accounts: of two flows on one path, the first answers for both.
func standardPath(owner Owner) string { return "/zaehlwerk-" + owner.handle() }

func (*standard) Deliver(ctx context.Context, d Delivery) outbound.Outcome {
	outcome := d.Client.Do(ctx, d.signedPost())
	if outcome.Cause.Key == outbound.NoReply {
		outcome.Cause = i18n.M("nodered.no_reply", outcome.Cause.Args...)
	}
	return outcome
}

//go:embed nodered_verify.js
var verifyScript string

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

	URL     string `json:"url,omitempty"`
	Method  string `json:"method,omitempty"`
	RawBody bool   `json:"skipBodyParsing,omitempty"`

	Func         string              `json:"func,omitempty"`
	Libs         []map[string]string `json:"libs,omitempty"`
	Outputs      int                 `json:"outputs,omitempty"`
	OutputLabels []string            `json:"outputLabels,omitempty"`

	Active     bool   `json:"active,omitempty"`
	ToSidebar  bool   `json:"tosidebar,omitempty"`
	ToStatus   bool   `json:"tostatus,omitempty"`
	StatusType string `json:"statusType,omitempty"`
	Complete   string `json:"complete,omitempty"`
}

// Handover is a Node-RED flow that verifies a message and gives out its four numbers.
func (*standard) Handover(t Target) Handover {
	// Ids differ between webhooks, so that a household can import several flows.
	id := func(role string) string {
		sum := sha256.Sum256([]byte("zaehlwerk " + t.WebhookID + " " + role))
		return hex.EncodeToString(sum[:8])
	}
	tab := id("tab")
	verify := flowNode{
		ID: id("verify"), Type: "function", Tab: tab, Name: t.say("nodered.verify"), X: 400, Y: 200,
		Func: verifyScript, Libs: []map[string]string{{"var": "crypto", "module": "crypto"}},
		Wires: [][]string{{id("answer")}}, OutputLabels: []string{t.say("nodered.answer")},
	}
	var outputs []flowNode
	for i, name := range counter.Names {
		label := name.Label().In(t.Language)
		outputs = append(outputs, flowNode{
			ID: id(string(name)), Type: "debug", Tab: tab, Name: label, X: 680, Y: 140 + 60*i,
			Active: true, ToSidebar: true, ToStatus: true, StatusType: "auto", Complete: "payload",
		})
		verify.Wires = append(verify.Wires, []string{id(string(name))})
		verify.OutputLabels = append(verify.OutputLabels, label)
	}
	verify.Outputs = len(verify.Wires)
	flow, _ := json.Marshal(append([]flowNode{ // plain data always marshals
		{
			ID: tab, Type: "tab", Label: "Zählwerk " + t.WebhookID, Info: t.say("nodered.info"),
			Env: []map[string]string{{"name": "DMS_GEHEIMNIS", "type": "cred"}},
		},
		{
			ID: id("in"), Type: "http in", Tab: tab, Name: "Zählwerk", X: 140, Y: 200,
			URL: routeOf(t.location()), Method: "post", RawBody: true, Wires: [][]string{{verify.ID}},
		},
		verify,
		{ID: id("answer"), Type: "http response", Tab: tab, Name: t.say("nodered.answer"), X: 680, Y: 80},
	}, outputs...))
	return Handover{ContentType: "application/json", FileName: "zaehlwerk-flow.json", Text: string(flow), Examples: examples}
}

// routeOf spells an address's path as a route that matches just that path.
// Node-RED would read some characters as a pattern or a variable.
func routeOf(u url.URL) string {
	if u.Path == "" {
		return "/"
	}
	return strings.NewReplacer(
		":", `\x3a`, "*", `\x2a`, "(", `\x28`, ")", `\x29`, "+", `\x2b`, "$", `\x24`, "[", `\x5b`, "]", `\x5d`,
	).Replace(u.EscapedPath())
}
