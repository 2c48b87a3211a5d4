package receiver

import (
	"context"
	"regexp"
	"strings"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/webhook/mqtt"
)

// MQTT leaves the numbers at a broker, over the connection that package mqtt keeps.
type MQTT struct {
	access
	prefixed
	// Discovery is where Home Assistant looks for sensors. Empty means none.
	Discovery string `json:"discovery" default:"homeassistant" field:"folded" jsonschema:"Home Assistant's prefix"`
}

// Traits implements [Kind].
func (*MQTT) Traits() Traits {
	return Traits{
		Name: "mqtt", Example: "mqtt://192.168.1.40:1883",
		Broker: true, Login: PasswordLogin, Refresh: RefreshRefused, Address: mqttAddress,
	}
}

// The pattern leaves out the wildcards, and the $ of a broker's own topics.
var mqttTopic = prefixRule{
	lead: "zaehlwerk/", separator: "/", refusal: "mqtt.prefix",
	pattern: regexp.MustCompile(`^[\pL\d_.-]+([/ ][\pL\d_.-]+)*$`),
}

// Check implements [Kind].
func (m *MQTT) Check(owner Owner) (err error) {
	m.Prefix, err = mqttTopic.check(m.Prefix, owner)
	if err != nil {
		return err
	}
	m.Discovery, err = input.Optional("discovery", strings.TrimSuffix(input.Unquote(m.Discovery), "/"), input.MaxName)
	switch {
	case err != nil:
		return err
	case m.Discovery != "" && !mqttTopic.pattern.MatchString(m.Discovery):
		return fault.Field("discovery", "mqtt.prefix")
	case belongsTo(mqtt.DefaultDiscovery, m.Prefix), belongsTo(m.Discovery, m.Prefix):
		return fault.Field("praefix", "mqtt.discovery_topic")
	}
	return nil
}

// belongsTo reports whether Home Assistant has its own use for a topic.
func belongsTo(discovery, topic string) bool {
	rest, below := strings.CutPrefix(topic, discovery+"/")
	return below && (rest == "status" || strings.HasSuffix(rest, "/config"))
}

func mqttAddress(address outbound.Address) (outbound.Address, error) {
	if len(segmentsOf(address.URL)) > 0 || address.URL.RawQuery != "" {
		return address, fault.Field("url", "mqtt.path")
	}
	return withPath(address, nil), nil
}

// Deliver implements [Kind].
func (*MQTT) Deliver(ctx context.Context, d Delivery) outbound.Outcome {
	return d.Brokers.Deliver(ctx, db.ParseID(d.WebhookID), string(d.data()))
}

// Handover is empty: the sensors appear by themselves.
func (*MQTT) Handover(Target) Handover { return Handover{} }
