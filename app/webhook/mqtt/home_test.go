package mqtt_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

const (
	numbersTopic      = "zaehlwerk/anna"
	availabilityTopic = numbersTopic + "/verfuegbar"
	stateTopic        = numbersTopic + "/zustand"

	brokerURL = "mqtt://broker.lan"
	user      = "zaehlwerk"
	password  = "pä55:wort"
	login     = `"zugang":{"benutzer":"` + user + `","passwort":"` + password + `"}`
	draft     = `{"empfaenger":"mqtt","url":"` + brokerURL + `",` + login
)

// home is Anna with four letters and a webhook at a broker that wants a password.
type home struct {
	*World
	broker *Broker
	anna   *Client
	hook   Hook
}

// inHome runs a test once the first message has arrived and its spacing has passed.
func inHome(t *testing.T, test func(t *testing.T, h home)) {
	t.Helper()
	withRules(t, BrokerRules{}, test)
}

func withRules(t *testing.T, rules BrokerRules, test func(t *testing.T, h home)) {
	t.Helper()
	Run(t, func(t *testing.T, w *World) {
		h := home{World: w, broker: w.Broker(brokerURL), anna: w.Admin("anna")}
		h.follow(rules)
		h.anna.Push(4)
		h.hook = h.anna.WebhookFrom(draft + `}`)
		w.Sleep(time.Minute)
		h.broker.Take()
		test(t, h)
	})
}

func (h home) follow(rules BrokerRules) {
	rules.User, rules.Password = user, password
	h.broker.Follow(rules)
}

func (h home) state() Response { return h.anna.Do("GET "+h.hook.Path, "") }

func (h home) page() Response { return h.anna.Browser().Get("/profil/benachrichtigungen/" + h.hook.ID) }

func (h home) probe() Response { return h.anna.Do("POST "+h.hook.Path+"/probe", "") }

// edit also lets the connection follow.
func (h home) edit(fields string) {
	h.T.Helper()
	h.anna.Do("PATCH "+h.hook.Path, fields).Want(http.StatusOK)
	h.Sleep(10 * time.Second)
}

func (h home) delete() {
	h.T.Helper()
	h.anna.Do("DELETE "+h.hook.Path, "").Want(http.StatusNoContent)
	h.Sleep(10 * time.Second)
}

func (h home) maintain(on bool) {
	h.Check(h.App.Maintenance.Set("anna", on))
	h.Sleep(10 * time.Second)
}

// wantCurrent holds that the broker has Anna's numbers under a prefix, and calls them available.
func (h home) wantCurrent(prefix string) {
	h.T.Helper()
	Equal(h.T, "numbers", h.broker.Retained(prefix), strings.TrimSpace(h.anna.Do("GET ich/zaehler", "").Body))
	Equal(h.T, "availability", h.broker.Retained(prefix+"/verfuegbar"), "online")
	Equal(h.T, "sensors", len(h.sensors()), 5)
}

func (h home) wantOffline() {
	h.T.Helper()
	Equal(h.T, "availability", h.broker.Retained(availabilityTopic), "offline")
	Equal(h.T, "connections", h.broker.Connections(), 0)
}

type sensor struct {
	ConfigTopic  string `json:"-"`
	UniqueID     string `json:"unique_id"`
	StateTopic   string `json:"state_topic"`
	Template     string `json:"value_template"`
	DeviceClass  string `json:"device_class"`
	Availability string `json:"availability_topic"`
}

// sensors are what Home Assistant would discover, in the order of their topics.
func (h home) sensors() []sensor {
	var all []sensor
	for topic := range strings.FieldsSeq(h.broker.Topics()) {
		if strings.HasSuffix(topic, "/config") {
			found := sensor{ConfigTopic: topic}
			h.Check(json.Unmarshal([]byte(h.broker.Retained(topic)), &found))
			all = append(all, found)
		}
	}
	return all
}

// wiped lists the topics that were emptied since the broker was last asked.
func (h home) wiped() string {
	var topics []string
	for _, message := range h.broker.Take() {
		if topic, empty := strings.CutSuffix(message, " "); empty {
			topics = append(topics, topic)
		}
	}
	return strings.Join(topics, " ")
}
