package receiver

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/outbound"
)

const maxIOBrokerReply = 64 << 10

// ioBroker sets four states through the simple-api adapter.
type ioBroker struct {
	access
	prefixed
}

var ioBrokerPrefix = prefixRule{
	lead: "0_userdata.0.zaehlwerk.", separator: ".", refusal: "iobroker.prefix",
	pattern: regexp.MustCompile(`^[\pL\d_-]+(\.[\pL\d_-]+)*$`),
}

func (*ioBroker) Traits() Traits {
	return Traits{
		Name: "iobroker", Example: "http://192.168.1.40:8087",
		Address: baseAddress("get", "getBulk", "getPlainValue", "set", "setBulk", "setValueFromBody", "toggle",
			"objects", "getObjects", "states", "getStates", "search", "query", "annotations", "help"),
	}
}

func (b *ioBroker) Check(owner Owner) (err error) {
	b.Prefix, err = ioBrokerPrefix.check(b.Prefix, owner)
	return err
}

func (b *ioBroker) state(name counter.Name) string { return b.Prefix + "." + string(name) }

// ioBrokerResult is what simple-api says about one state.
type ioBrokerResult struct {
	Error json.RawMessage `json:"error"`
}

// Deliver uses GET: with its login on, simple-api never answers a POST.
func (b *ioBroker) Deliver(ctx context.Context, d Delivery) outbound.Outcome {
	var pairs []string
	for _, name := range counter.Names {
		pairs = append(pairs, url.QueryEscape(b.state(name))+"="+d.number(name))
	}
	request := d.get(d.URL + "/setBulk?" + strings.Join(pairs, "&") + "&ack=true")
	request.WholeReply = maxIOBrokerReply
	outcome := d.Client.Do(ctx, request)
	if outcome.Status == http.StatusUnauthorized && d.Login.User != "" {
		outcome.Cause = i18n.M("iobroker.denied")
	}
	if !outcome.OK() {
		return outcome
	}
	// The status is 200 even if no state was set.
	var results []ioBrokerResult
	if json.Unmarshal(outcome.Body, &results) != nil {
		outcome.Cause = i18n.M("iobroker.not_simple_api")
	} else if slices.ContainsFunc(results, func(r ioBrokerResult) bool { return r.Error != nil }) {
		outcome.Cause = i18n.M("iobroker.not_set")
	}
	return outcome
}

type ioBrokerObject struct {
	ID     string `json:"_id"`
	Type   string `json:"type"`
	Common struct {
		Name  string `json:"name"`
		Type  string `json:"type"`
		Role  string `json:"role"`
		Read  bool   `json:"read"`
		Write bool   `json:"write"`
	} `json:"common"`
	Native struct{} `json:"native"`
}

// Handover is the four states, as the admin adapter's object tree imports them.
func (b *ioBroker) Handover(t Target) Handover {
	objects := map[string]ioBrokerObject{}
	for _, name := range counter.Names {
		object := ioBrokerObject{ID: b.state(name), Type: "state"}
		common := &object.Common
		common.Name, common.Type, common.Role = name.Label().In(t.Language), "number", "value"
		common.Read, common.Write = true, true
		objects[object.ID] = object
	}
	text, _ := json.MarshalIndent(objects, "", "  ") // plain data always marshals
	return Handover{ContentType: "application/json", FileName: "zaehlwerk-iobroker.json", Text: string(text) + "\n"}
}
