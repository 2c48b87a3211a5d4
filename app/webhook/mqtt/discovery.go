package mqtt

import (
	"encoding/json"
	"strings"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/broker"
)

// DefaultDiscovery is where Home Assistant looks for sensors unless it is told otherwise.
const DefaultDiscovery = "homeassistant"

// Icons are the numbers' icons in Home Assistant.
var Icons = map[counter.Name]string{
	counter.NewMail:  "mdi:email",
	counter.ToDo:     "mdi:checkbox-marked-outline",
	counter.Upcoming: "mdi:calendar-clock",
	counter.Overdue:  "mdi:calendar-alert",
}

type sensor struct {
	Name         string `json:"name"`
	UniqueID     string `json:"unique_id"`
	StateTopic   string `json:"state_topic"`
	Template     string `json:"value_template"`
	StateClass   string `json:"state_class,omitempty"`
	DeviceClass  string `json:"device_class,omitempty"`
	Icon         string `json:"icon,omitempty"`
	Availability string `json:"availability_topic,omitempty"`
	Device       device `json:"device"`
}

type device struct {
	Identifiers []string `json:"identifiers"`
	Name        string   `json:"name"`
	Model       string   `json:"model"`
}

// sensors describes the numbers and their staleness to Home Assistant. A sensor
// with availability shows nothing until it hears "online", so it gets that only
// once the topic is known to work.
func (t Topics) sensors(language i18n.Language, withAvailability bool) []broker.Message {
	if t.Discovery == "" {
		return nil
	}
	describe := func(topic string, s sensor) broker.Message {
		s.Device = device{
			Identifiers: []string{t.deviceID()}, Name: strings.ReplaceAll(t.Prefix, "/", " "), Model: "Zählwerk",
		}
		if withAvailability {
			s.Availability = t.Availability()
		}
		config, _ := json.Marshal(s) // strings always marshal
		return broker.Message{Topic: topic, Payload: string(config)}
	}
	var messages []broker.Message
	for _, name := range counter.Names {
		messages = append(messages, describe(t.numberConfig(name), sensor{
			Name: name.Label().In(language), UniqueID: t.numberID(name), StateClass: "measurement", Icon: Icons[name],
			StateTopic: t.Prefix, Template: "{{ value_json." + string(name) + " }}",
		}))
	}
	return append(messages, describe(t.staleConfig(), sensor{
		Name: i18n.M("mqtt.stale_sensor").In(language), UniqueID: t.staleID(), DeviceClass: "problem",
		StateTopic: t.State(), Template: "{{ 'ON' if value_json.quellen else 'OFF' }}",
	}))
}
