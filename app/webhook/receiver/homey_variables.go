package receiver

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/outbound"
)

const (
	homeyVariablesPath = "/api/manager/logic/variable"
	// maxHomeyVariables is the size of their list, in bytes. Some apps keep whole documents there.
	maxHomeyVariables = 4 << 20
)

// homeyVariables keeps four Logic variables up to date, which outlast a restart of the Homey.
type homeyVariables struct {
	access
	prefixed
}

func (*homeyVariables) Traits() Traits {
	return Traits{
		Name: "homey-variablen", Example: "http://192.168.1.50",
		Login: TokenLogin, Address: baseAddress("api", "webhook"),
	}
}

func (h *homeyVariables) Check(owner Owner) (err error) {
	h.Prefix, err = homeyPrefix(h.Prefix, owner)
	return err
}

// homeyPrefix takes any line of text, as Homey does.
func homeyPrefix(raw string, owner Owner) (string, error) {
	typed, err := input.Optional("praefix", raw, input.MaxName)
	switch {
	case err != nil || typed != "":
		return typed, err
	case utf8.RuneCountInString(owner.Name) > maxHandle:
		return "Zählwerk " + owner.handle(), nil
	}
	return "Zählwerk " + owner.Name, nil
}

// variable names a number. It is German for everyone: a change of language must not cut flows off.
func (h *homeyVariables) variable(name counter.Name) string {
	return h.Prefix + " " + name.Label().In(i18n.German)
}

type homeyVariable struct {
	Name  string          `json:"name,omitempty"`
	Type  string          `json:"type,omitempty"`
	Value json.RawMessage `json:"value"`
}

func (h *homeyVariables) Deliver(ctx context.Context, d Delivery) outbound.Outcome {
	byID, outcome := listHomeyVariables(ctx, d)
	for _, name := range counter.Names {
		if !outcome.OK() {
			break
		}
		wanted := homeyVariable{Name: h.variable(name), Type: "number", Value: []byte(d.number(name))}
		outcome = setHomeyVariable(ctx, d, byID, wanted)
	}
	if outcome.Status == http.StatusUnauthorized || outcome.Status == http.StatusForbidden {
		outcome.Cause = i18n.M("homey.denied", strconv.Itoa(outcome.Status))
	}
	return outcome
}

func listHomeyVariables(ctx context.Context, d Delivery) (byID map[string]homeyVariable, outcome outbound.Outcome) {
	request := d.request(http.MethodGet, d.URL+homeyVariablesPath, "", nil)
	request.WholeReply = maxHomeyVariables
	outcome = d.Client.Do(ctx, request)
	if outcome.OK() && json.Unmarshal(outcome.Body, &byID) != nil {
		outcome.Cause = i18n.M("homey.no_list")
	}
	if outcome.Status/100 == 2 {
		outcome.Body = nil // the household's other variables stay out of the history
	}
	return byID, outcome
}

// setHomeyVariable updates every number variable of the wanted name, as Homey allows
// several, or else creates one.
func setHomeyVariable(
	ctx context.Context, d Delivery, byID map[string]homeyVariable, wanted homeyVariable,
) outbound.Outcome {
	send := func(method, path string, variable homeyVariable) outbound.Outcome {
		body, _ := json.Marshal(variable) // strings and a number always marshal
		return d.Client.Do(ctx, d.request(method, d.URL+homeyVariablesPath+path, "application/json", body))
	}
	var outcome outbound.Outcome
	for id, variable := range byID {
		if variable.Name != wanted.Name {
			continue
		}
		if variable.Type != wanted.Type {
			return outbound.Outcome{Status: http.StatusOK, Cause: i18n.M("homey.not_a_number", wanted.Name)}
		}
		outcome = send(http.MethodPut, "/"+url.PathEscape(id), homeyVariable{Value: wanted.Value})
		if !outcome.OK() {
			return outcome
		}
	}
	if outcome.Status == 0 {
		return send(http.MethodPost, "", wanted)
	}
	return outcome
}

// Handover says where the key comes from and which variables appear.
func (h *homeyVariables) Handover(t Target) Handover {
	lines := []string{t.say("homey.key_and_variables")}
	for _, name := range counter.Names {
		lines = append(lines, h.variable(name))
	}
	return Handover{ContentType: plainText, FileName: "zaehlwerk-homey.txt", Text: strings.Join(lines, "\n") + "\n"}
}
