package mqtt_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func TestHomeAssistantDiscoversFiveSensors(t *testing.T) {
	inHome(t, func(t *testing.T, h home) {
		all := h.sensors()
		device := strings.TrimSuffix(all[0].UniqueID, "_veraltet")
		Equal(t, "the sensor for stale numbers", all[0], sensor{
			ConfigTopic: "homeassistant/binary_sensor/" + device + "_veraltet/config", UniqueID: device + "_veraltet",
			StateTopic: stateTopic, Template: "{{ 'ON' if value_json.quellen else 'OFF' }}",
			DeviceClass: "problem", Availability: availabilityTopic,
		})
		Equal(t, "a number's sensor", all[2], sensor{
			ConfigTopic: "homeassistant/sensor/" + device + "_neuePost/config", UniqueID: device + "_neuePost",
			StateTopic: numbersTopic, Template: "{{ value_json.neuePost }}", Availability: availabilityTopic,
		})
	})
}

func TestTwoInstancesShareABroker(t *testing.T) {
	inHome(t, func(t *testing.T, h home) {
		other := New(t, h.Net, "http://other.lan:8420")
		other.Start()
		Equal(t, "the other's webhook", other.Admin("ben").WebhookFrom(draft+`}`).ID, h.hook.ID)
		h.Sleep(time.Minute)
		Equal(t, "sensors", len(h.sensors()), 10)
		Equal(t, "connections", h.broker.Connections(), 2)
	})
}

func TestDiscoveryCanMoveOrEnd(t *testing.T) {
	inHome(t, func(t *testing.T, h home) {
		h.state().Has("discovery", "homeassistant")
		before := h.sensors()[0]
		h.edit(`{"discovery":" haus/ha/ "}`)
		h.wantCurrent(numbersTopic)
		Equal(t, "config", h.sensors()[0].ConfigTopic, "haus/ha/binary_sensor/"+before.UniqueID+"/config")

		h.edit(`{"discovery":""}`)
		Equal(t, "topics", h.broker.Topics(), numbersTopic+" "+availabilityTopic+" "+stateTopic)
		h.edit(`{"name":"Flur"}`)
		h.state().Has("discovery", "")
		h.anna.Do("PATCH "+h.hook.Path, `{"discovery":"ha/#"}`).Want(http.StatusUnprocessableEntity, "discovery")
	})
}

func TestAPrefixIsOneWebhooksOnABroker(t *testing.T) {
	inHome(t, func(_ *testing.T, h home) {
		ben := h.Admin("ben")
		for _, prefix := range []string{numbersTopic, " zaehlwerk/anna/ ", availabilityTopic, stateTopic} {
			ben.Do("POST ich/webhooks", draft+`,"praefix":"`+prefix+`"}`).Want(http.StatusConflict, "praefix")
		}
		create := func(url string) Response {
			return ben.Do("POST ich/webhooks", `{"empfaenger":"mqtt","praefix":"zaehlwerk/anna","url":"`+url+`"}`)
		}
		create("MQTT://Broker.LAN:1883/").Want(http.StatusConflict)
		create("mqtts://broker.lan").Want(http.StatusConflict)
		elsewhere := "PATCH ich/webhooks/" + create("mqtt://broker.lan:1884").Want(http.StatusCreated).Get("id")
		ben.Do(elsewhere, `{"url":"`+brokerURL+`"}`).Want(http.StatusConflict)

		bens := ben.WebhookFrom(draft + `}`)
		ben.Do("PATCH "+bens.Path, `{"praefix":"zaehlwerk/anna"}`).Want(http.StatusConflict)
		ben.Do("DELETE "+bens.Path, "").Want(http.StatusNoContent)
		h.Sleep(time.Minute)
		h.wantCurrent(numbersTopic)
	})
}

func TestTheFormSuggestsEachAccountItsOwnPrefix(t *testing.T) {
	inHome(t, func(_ *testing.T, h home) {
		const form = "/profil/benachrichtigungen/neu?empfaenger=mqtt"
		h.User("ben").Browser().Get(form).Want(http.StatusOK, "zaehlwerk/ben").Lacks(numbersTopic)
	})
}
