package receiver_test

import (
	"encoding/json"
	"strings"

	. "zaehlwerk/app/apptest"
)

// broker is a broker with a password, and Home Assistant behind it.
type broker struct{ *Broker }

func (b *broker) start(w *World, url string, script *script) {
	b.Broker = w.Broker(url)
	b.Follow(BrokerRules{User: goodUser, Password: goodPassword, Falter: func() (hangUp, silent bool) {
		proceed, hang := script.next()
		return !proceed, hang
	}})
}

func (*broker) install(string) error { return nil }

// shows returns the state of the sensor that Home Assistant discovers for a number.
func (b *broker) shows(name string) string {
	var config struct {
		Topic    string `json:"state_topic"`
		Template string `json:"value_template"`
	}
	for topic := range strings.FieldsSeq(b.Topics()) {
		if strings.HasSuffix(topic, "_"+name+"/config") {
			_ = json.Unmarshal([]byte(b.Retained(topic)), &config) // a broken one makes no sensor
		}
	}
	member := strings.TrimSuffix(strings.TrimPrefix(config.Template, "{{ value_json."), " }}")
	return string(numbersIn([]byte(b.Retained(config.Topic)))[member])
}
