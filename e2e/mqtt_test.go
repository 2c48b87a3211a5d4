//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"zaehlwerk/e2e/harness"
)

func addBroker(owner harness.Client, broker *harness.Mosquitto) ownWebhook {
	return addReceiver(owner,
		fmt.Sprintf(`{"empfaenger":"mqtt","url":"mqtt://%s","zugang":%s}`, broker.Address, harness.BrokerLogin))
}

// awaitRetained waits until the broker holds that many topics, and one of them a payload.
func awaitRetained(t *testing.T, broker *harness.Mosquitto, count int, topic, payload string) map[string]string {
	t.Helper()
	var held map[string]string
	reached := false
	defer func() {
		if !reached {
			t.Logf("the broker holds %q", held)
		}
	}()
	harness.Eventually(t, fmt.Sprintf("%d topics, with %q in %s", count, payload, topic), func() bool {
		held = broker.Retained()
		reached = len(held) == count && held[topic] == payload
		return reached
	})
	return held
}

func TestMosquittoHoldsTheTruthThroughRestartsOfEitherSide(t *testing.T) {
	t.Parallel()
	const topics, availability = 8, "zaehlwerk/anna/verfuegbar"
	server, broker := serveWithoutDelays(t), harness.StartMosquitto(t, "topic #")
	anna := server.AddUser("anna", true)
	hook := addBroker(anna, broker)
	numbers := strings.TrimSpace(anna.Call("PUT ich/zahlen/test", `{"neuePost":4,"ueberfaellig":1}`, nil))
	held := awaitRetained(t, broker, topics, "zaehlwerk/anna", numbers)
	wantAllAgain := func(after string) {
		t.Helper()
		if got := awaitRetained(t, broker, topics, availability, "online"); !maps.Equal(got, held) {
			t.Fatalf("after %s the broker holds %q, want %q", after, got, held)
		}
	}
	config := slices.Sorted(maps.Keys(held))[0]
	if !strings.Contains(held[config], `"availability_topic":"`+availability+`"`) {
		t.Errorf("%s has no availability: %s", config, held[config])
	}

	broker.Kill()
	broker.Start()
	wantAllAgain("its restart")

	broker.Forget(config)
	broker.Publish("homeassistant/status", "online")
	wantAllAgain("Home Assistant's start")

	server.Kill()
	awaitRetained(t, broker, topics, availability, "offline")
	server.Start()
	wantAllAgain("a crash")

	harness.Check(t, server.Stop())
	awaitRetained(t, broker, topics, availability, "offline")
	server.Start()
	wantAllAgain("a stop")

	hook.edit(`{"praefix":"haus/post"}`)
	awaitRetained(t, broker, topics, "haus/post", numbers)
	anna.Call("DELETE "+hook.path(), "", nil)
	awaitRetained(t, broker, 0, "haus/post", "")
}

func TestMosquittosRefusalsAreNamed(t *testing.T) {
	t.Parallel()
	broker := harness.StartMosquitto(t, "topic #")
	hook := addBroker(serveWithoutDelays(t).AddUser("anna", true), broker)
	hook.edit(`{"zugang":{"benutzer":"anna","passwort":"falsch"}}`)
	hook.probe(t, "lehnt die Anmeldung ab")
	hook.edit(`{"url":"mqtts://` + broker.Address + `"}`)
	hook.probe(t, "verschlüsselt dieser Port nicht")
}

func TestAnAccessListThatForbidsTheTopicNeverShowsAsConfirmed(t *testing.T) {
	t.Parallel()
	server, broker := serveWithoutDelays(t), harness.StartMosquitto(t, "topic homeassistant/#", "topic haus/post")
	anna := server.AddUser("Anna", true)
	b := harness.NewBrowser(t, "de")
	b.SignIn(server, "Anna")
	b.Open(server.Site + "/profil/benachrichtigungen/neu?empfaenger=mqtt")
	b.Fill("Adresse", "mqtt://"+broker.Address)
	b.Fill("Benutzer", "anna")
	b.Fill("Passwort", receiverPassword)
	b.Click("Speichern")
	b.See("Zugriffsliste")
	b.Click("Probe senden")
	b.See("Unbestätigt: Ob der Broker")
	b.Inspect("mqtt-unconfirmed")
	if page := b.Text("main"); strings.Contains(page, "Zugestellt") || !strings.Contains(page, "zaehlwerk/anna") {
		t.Errorf("the page claims a delivery, or names no topic: %s", page)
	}

	// A list that allows just the numbers and the sensors.
	hook := ownWebhook{owner: anna, ID: "1"}
	hook.edit(`{"praefix":"haus/post"}`)
	numbers := strings.TrimSpace(anna.Call("GET ich/zaehler", "", nil))
	for topic, payload := range awaitRetained(t, broker, 6, "haus/post", numbers) {
		if strings.Contains(payload, "availability") {
			t.Errorf("%s would wait for a topic that is forbidden: %s", topic, payload)
		}
	}
	b.Open(server.Site + "/profil/benachrichtigungen/1")
	b.See("Zuletzt zugestellt")
	b.Inspect("mqtt-older-list")
}
