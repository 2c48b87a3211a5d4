package mqtt_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func never(string) bool { return false }

func TestWhatDoesNotComeBackIsUnconfirmedAndClimbsNoLadder(t *testing.T) {
	for name, rules := range map[string]BrokerRules{
		"no right to write": {MayWrite: never},
		"no right to read":  {MayRead: never},
	} {
		t.Run(name, func(t *testing.T) {
			withRules(t, rules, func(t *testing.T, h home) {
				h.state().Has("fehlschlaege", "0", "naechsterVersuch", "null",
					"letzteZustellung.unbestaetigt", "true", "verbindung.unbestaetigt.#", "8")
				h.page().Want(http.StatusOK, "Unconfirmed", "access list").Lacks("badge good")
				h.probe().Has("unbestaetigt", "true")
				for _, message := range h.broker.Take() {
					if strings.Contains(message, "availability_topic") {
						t.Errorf("a sensor would wait for its availability: %s", message)
					}
				}

				h.anna.Push(5)
				h.Restart()
				h.page().Want(http.StatusOK).Lacks("badge good")

				h.follow(BrokerRules{})
				h.Sleep(time.Minute)
				h.probe().Has("ok", "true").Lacks("unbestaetigt")
				h.state().Has("verbindung.unbestaetigt", "[]")
				Equal(t, "availability", h.sensors()[0].Availability, availabilityTopic)
			})
		})
	}
}

func TestAnAccessListForTheNumbersAloneKeepsTheSensorsWorking(t *testing.T) {
	older := func(topic string) bool { return topic == numbersTopic || strings.HasPrefix(topic, "homeassistant/") }
	withRules(t, BrokerRules{MayWrite: older, MayRead: older}, func(t *testing.T, h home) {
		Equal(t, "sensors", len(h.sensors()), 5)
		for _, s := range h.sensors() {
			Equal(t, s.UniqueID+"'s availability", s.Availability, "")
		}
		h.state().Has("verbindung.unbestaetigt", `["`+availabilityTopic+`","`+stateTopic+`"]`)
		h.probe().Has("ok", "true").Lacks("unbestaetigt")
	})
}

func TestOlderNumbersThatComeBackAreAFailure(t *testing.T) {
	inHome(t, func(_ *testing.T, h home) {
		h.follow(BrokerRules{MayWrite: never})
		h.anna.Push(5)
		h.Sleep(10 * time.Second)
		h.state().Has("fehlschlaege", "1").Want(http.StatusOK, "still holds older numbers")

		h.follow(BrokerRules{})
		h.Sleep(time.Minute)
		h.wantCurrent(numbersTopic)
		h.state().Has("fehlschlaege", "0", "verbindung.fehler", "null")
	})
}

func TestUnconfirmedNumbersRaiseTheMarkUntilTheOwnerAcceptsThem(t *testing.T) {
	withRules(t, BrokerRules{MayWrite: never}, func(_ *testing.T, h home) {
		wantState := func(status int) { h.anna.Do("GET ich/zustand", "").Want(status) }
		wantState(http.StatusOK)
		h.Sleep(5 * time.Minute)
		h.anna.Push(5)
		h.Restart()
		h.Sleep(5 * time.Minute)
		wantState(http.StatusServiceUnavailable)

		h.page().Want(http.StatusOK, "The numbers arrive all the same")
		h.anna.Browser().Post("/profil/benachrichtigungen/"+h.hook.ID+"/unbestaetigt").Want(200, "You have confirmed")
		h.Restart()
		h.Sleep(time.Hour)
		wantState(http.StatusOK)

		h.edit(`{"praefix":"haus"}`)
		h.Sleep(11 * time.Minute)
		wantState(http.StatusServiceUnavailable)
		h.follow(BrokerRules{})
		h.probe()
		wantState(http.StatusOK)
	})
}
