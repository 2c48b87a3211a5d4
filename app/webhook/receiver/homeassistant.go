package receiver

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/webhook/mqtt"
)

// homeAssistant takes the signed POST, but cannot verify it: a trigger sees
// neither headers nor raw bytes. The webhook's id is the secret.
type homeAssistant struct{ access }

func (*homeAssistant) Traits() Traits {
	return Traits{
		Name: "homeassistant", Example: "http://homeassistant.local",
		SignedPost: true, AlwaysAnswers: true, Refresh: RefreshByDefault,
		Address: homeAssistantAddress, Unnamed: lacksWebhookID,
	}
}

// An id holds no braces, which Home Assistant would read as a template.
var homeAssistantPath = regexp.MustCompile(`/api/webhook/[\w.~-]+$`)

// lacksWebhookID also holds for the address of a dashboard, as a browser shows it.
func lacksWebhookID(address outbound.Address) bool {
	segments := segmentsOf(address.URL)
	aimsAtAPI := slices.Contains(segments, "api") || slices.Contains(segments, "webhook")
	return !aimsAtAPI || slices.Equal(segments, []string{"api", "webhook"})
}

// homeAssistantAddress makes up the webhook's id if the address has none.
func homeAssistantAddress(address outbound.Address) (outbound.Address, error) {
	segments := segmentsOf(address.URL)
	if lacksWebhookID(address) {
		segments = []string{"api", "webhook", unguessable()}
	}
	address = withPath(address, segments)
	if !homeAssistantPath.MatchString(address.URL.Path) {
		return address, fault.Field("url", "homeassistant.address")
	}
	return address, nil
}

func (*homeAssistant) Deliver(ctx context.Context, d Delivery) outbound.Outcome {
	return d.Client.Do(ctx, d.signedPost())
}

// sensorID lets Home Assistant recognise a sensor whatever it is called.
func (t Target) sensorID(name counter.Name) string {
	return "zaehlwerk_" + t.UniqueID + "_" + string(name)
}

// YAML reads what %q writes.
const (
	triggerYAML = `template:
  - triggers:
      - trigger: webhook
        webhook_id: %q
        allowed_methods: [POST]
        local_only: %t
    sensor:
`
	sensorYAML = `      - name: %q
        unique_id: %q
        state: "{{ trigger.json.daten.%s }}"
        state_class: measurement
        icon: %q
`
)

// Handover is four template sensors, which keep their state over a restart.
func (*homeAssistant) Handover(t Target) Handover {
	// Only https can come from outside the home network.
	text := fmt.Appendf(nil, triggerYAML, t.lastSegment(), t.location().Scheme == "http")
	for _, name := range counter.Names {
		label := "Zählwerk " + t.Owner.Name + " " + name.Label().In(t.Language)
		text = fmt.Appendf(text, sensorYAML, label, t.sensorID(name), name, mqtt.Icons[name])
	}
	return Handover{ContentType: "application/yaml", FileName: "zaehlwerk.yaml", Text: string(text)}
}
