package receiver

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/outbound"
)

// discoveryRoot is where Home Assistant looks for the descriptions of sensors.
const discoveryRoot = "homeassistant/"

// mqtt leaves the numbers at a broker, with what Home Assistant needs to make sensors of them.
type mqtt struct {
	access
	prefixed
}

func (*mqtt) Traits() Traits {
	return Traits{
		Name: "mqtt", Example: "mqtt://192.168.1.40:1883",
		Broker: true, Login: PasswordLogin, Refresh: RefreshRefused, Address: mqttAddress,
	}
}

func (m *mqtt) Check(owner Owner) (err error) {
	m.Prefix, err = mqttPrefix(m.Prefix, owner)
	return err
}

// The pattern leaves out the wildcards, and the $ of a broker's own topics.
var mqttTopic = prefixRule{
	lead: "zaehlwerk/", separator: "/", refusal: "mqtt.prefix",
	pattern: regexp.MustCompile(`^[\pL\d_.-]+([/ ][\pL\d_.-]+)*$`),
}

func mqttPrefix(typed string, owner Owner) (string, error) {
	topic, err := mqttTopic.check(typed, owner)
	if strings.HasPrefix(topic, discoveryRoot) && strings.HasSuffix(topic, "/config") {
		return "", fault.Field("praefix", "mqtt.discovery_topic")
	}
	return topic, err
}

func mqttAddress(address outbound.Address) (outbound.Address, error) {
	if len(segmentsOf(address.URL)) > 0 || address.URL.RawQuery != "" {
		return address, fault.Field("url", "mqtt.path")
	}
	return withPath(address, nil), nil
}

func (m *mqtt) Deliver(ctx context.Context, d Delivery) outbound.Outcome {
	return publish(ctx, d, m.messages(d))
}

// Clean publishes empty payloads, which make a broker forget and Home Assistant drop the sensors.
func (m *mqtt) Clean(ctx context.Context, d Delivery) outbound.Outcome {
	messages := m.messages(d)
	for i := range messages {
		messages[i].payload = nil
	}
	return publish(ctx, d, messages)
}

// Handover is empty: the sensors appear by themselves.
func (*mqtt) Handover(Target) Handover { return Handover{} }

type sensorConfig struct {
	Name       string       `json:"name"`
	UniqueID   string       `json:"unique_id"`
	StateTopic string       `json:"state_topic"`
	Template   string       `json:"value_template"`
	StateClass string       `json:"state_class"`
	Icon       string       `json:"icon"`
	Device     sensorDevice `json:"device"`
}

type sensorDevice struct {
	Identifiers []string `json:"identifiers"`
	Name        string   `json:"name"`
	Model       string   `json:"model"`
}

// messages are the numbers and then the sensors. These go by the webhook's
// id, so that a new prefix moves them instead of leaving four dead ones.
func (m *mqtt) messages(d Delivery) []retained {
	messages := []retained{{topic: m.Prefix, payload: d.data()}}
	device := sensorDevice{Identifiers: []string{"zaehlwerk_" + d.WebhookID}, Name: strings.ReplaceAll(m.Prefix, "/", " "), Model: "Zählwerk"}
	for _, name := range counter.Names {
		config, _ := json.Marshal(sensorConfig{ // strings always marshal
			Name: name.Label().In(d.Language), UniqueID: d.sensorID(name), Icon: sensorIcons[name], Device: device,
			StateTopic: m.Prefix, Template: "{{ value_json." + string(name) + " }}", StateClass: "measurement",
		})
		messages = append(messages, retained{topic: discoveryRoot + "sensor/" + d.sensorID(name) + "/config", payload: config})
	}
	return messages
}
