package mqtt

import (
	"slices"

	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/outbound"
)

// The payloads of the availability topic, as Home Assistant expects them.
const (
	online  = "online"
	offline = "offline"
)

// Topics are where one webhook publishes.
type Topics struct {
	// Prefix is the topic of the numbers.
	Prefix string
	// Discovery is where Home Assistant looks for sensors. Empty means none.
	Discovery string
	// Device is in the sensors' ids. It never changes, so that a new prefix
	// moves them instead of leaving dead twins.
	Device string
}

// Availability is the topic that says whether the numbers are looked after.
func (t Topics) Availability() string { return t.Prefix + "/verfuegbar" }

// State is the topic of the account's trouble.
func (t Topics) State() string { return t.Prefix + "/zustand" }

// Overlaps reports whether two webhooks on one broker would overwrite each other.
func (t Topics) Overlaps(other Topics) bool {
	return slices.ContainsFunc(t.values(), func(topic string) bool { return slices.Contains(other.values(), topic) })
}

func (t Topics) values() []string { return []string{t.Prefix, t.Availability(), t.State()} }

// all has the sensors first, so that Home Assistant drops them before their values are cleared.
func (t Topics) all() []string {
	if t.Discovery == "" {
		return t.values()
	}
	topics := []string{t.staleConfig()}
	for _, name := range counter.Names {
		topics = append(topics, t.numberConfig(name))
	}
	return append(topics, t.values()...)
}

func (t Topics) deviceID() string { return "zaehlwerk_" + t.Device }

func (t Topics) numberID(name counter.Name) string { return t.deviceID() + "_" + string(name) }

func (t Topics) staleID() string { return t.deviceID() + "_veraltet" }

func (t Topics) numberConfig(name counter.Name) string {
	return t.Discovery + "/sensor/" + t.numberID(name) + "/config"
}

func (t Topics) staleConfig() string {
	return t.Discovery + "/binary_sensor/" + t.staleID() + "/config"
}

// startCues are where Home Assistant announces its start. That topic is a
// setting of its own there, which may or may not have moved with the prefix.
func (t Topics) startCues() []string {
	if t.Discovery == "" {
		return []string{DefaultDiscovery + "/status"}
	}
	return []string{DefaultDiscovery + "/status", t.Discovery + "/status"}
}

// SameBroker reports whether two addresses lead to one broker, as far as their spelling tells.
func SameBroker(a, b outbound.Origin) bool {
	sameHost := a.Host == b.Host || a.IsLocalhost() && b.IsLocalhost()
	return sameHost && sameProgram(a, b)
}

// sameProgram takes a plain and an encrypted port of one machine for one broker's.
func sameProgram(a, b outbound.Origin) bool { return a.Port == b.Port || a.Scheme != b.Scheme }
