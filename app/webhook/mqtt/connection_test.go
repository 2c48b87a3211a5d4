package mqtt_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func TestOneConnectionCarriesAllMessages(t *testing.T) {
	inHome(t, func(t *testing.T, h home) {
		for newMail := range 3 {
			h.anna.Push(newMail)
			h.Sleep(time.Minute)
			h.wantCurrent(numbersTopic)
		}
		Equal(t, "dials", len(h.Net.Dialled()), 1)
		Equal(t, "state", h.broker.Retained(stateTopic), strings.TrimSpace(h.anna.Do("GET ich/zustand", "").Body))
		h.state().Has("verbindung.verbunden", "true", "verbindung.unbestaetigt", "[]", "verbindung.fehler", "null")
		h.page().Want(http.StatusOK, availabilityTopic, stateTopic).Lacks("Unconfirmed")
	})
}

func TestChangedNumbersKeepTheWait(t *testing.T) {
	inHome(t, func(t *testing.T, h home) {
		before := h.broker.Retained(numbersTopic)
		h.anna.Push(5)
		h.Sleep(time.Second)
		Equal(t, "numbers during the wait", h.broker.Retained(numbersTopic), before)
	})
}

func TestAnIdleConnectionPublishesAndWritesNothing(t *testing.T) {
	inHome(t, func(t *testing.T, h home) {
		h.Sleep(time.Hour) // the key's last use is saved
		before := h.DataFiles()
		h.Sleep(time.Hour)
		Equal(t, "messages", len(h.broker.Take()), 0)
		h.broker.Kill()
		h.broker.Start()
		h.Sleep(time.Minute)
		after := h.DataFiles()
		for _, name := range slices.Sorted(maps.Keys(after)) {
			if after[name] != before[name] && !strings.HasSuffix(name, "-shm") {
				t.Errorf("%s was written", name)
			}
		}
		h.wantCurrent(numbersTopic)
	})
}

func TestABrokerThatForgotGetsEverythingAgain(t *testing.T) {
	inHome(t, func(t *testing.T, h home) {
		topics := h.broker.Topics()
		h.broker.Kill()
		h.Sleep(time.Minute)
		h.state().Has("verbindung.verbunden", "false", "fehlschlaege", "0").Want(200, "refused the connection")
		h.page().Want(http.StatusOK, "refused the connection")
		h.anna.Do("GET ich/zustand", "").Want(http.StatusOK)

		h.Sleep(time.Hour)
		h.anna.Do("GET ich/zustand", "").Want(http.StatusServiceUnavailable).Has("webhooks", "1")
		Equal(t, "warnings", strings.Count(h.Log(), "level=WARN"), 1)

		h.broker.Start()
		h.Sleep(40 * time.Second)
		h.wantCurrent(numbersTopic)
		Equal(t, "topics", h.broker.Topics(), topics)
		Equal(t, "state", h.broker.Retained(stateTopic), `{"ok":true,"quellen":0,"webhooks":0,"seit":null}`)
		h.anna.Do("GET "+h.hook.Path+"/zustellungen", "").Has("#", "1")
	})
}

func TestAChangeDuringAnOutageDoesNotWaitForTheLadder(t *testing.T) {
	inHome(t, func(t *testing.T, h home) {
		h.broker.Kill()
		h.anna.Push(5)
		h.Sleep(3 * time.Hour)
		h.anna.Push(6)
		h.broker.Start()
		h.Sleep(40 * time.Second)
		h.wantCurrent(numbersTopic)
		h.state().Has("fehlschlaege", "0")
		for _, message := range h.broker.Take() {
			if strings.HasPrefix(message, numbersTopic+" ") && !strings.Contains(message, `"neuePost":6`) {
				t.Errorf("old numbers went out: %s", message)
			}
		}
	})
}

func TestNumbersThatFallBackAfterAStartStillReachAnEmptyBroker(t *testing.T) {
	inHome(t, func(_ *testing.T, h home) {
		h.anna.Push(5)
		h.Stop()
		h.broker.Kill()
		h.broker.Start()
		h.Start()
		h.anna.Push(4)
		h.Sleep(time.Minute)
		h.wantCurrent(numbersTopic)
	})
}

func TestTheBrokerSaysOfflineWheneverNobodyLooksAfterTheNumbers(t *testing.T) {
	approve := func(lines string) func(home) {
		return func(h home) { h.anna.Do("PUT werkbank/ziele", lines).Want(http.StatusOK) }
	}
	asAdmin := func(fields string) func(home) {
		return func(h home) { h.anna.Do("PATCH werkbank/webhooks/"+h.hook.ID, fields).Want(http.StatusOK) }
	}
	for name, c := range map[string]struct{ leave, comeBack func(home) }{
		"stop":        {home.Stop, home.Start},
		"crash":       {home.Crash, home.Start},
		"switch":      {func(h home) { h.edit(`{"aktiv":false}`) }, func(h home) { h.edit(`{"aktiv":true}`) }},
		"maintenance": {func(h home) { h.maintain(true) }, func(h home) { h.maintain(false) }},
		"lock":        {asAdmin(`{"aktiv":false}`), asAdmin(`{"aktiv":true}`)},
		"approval":    {approve(`[]`), approve(`["` + brokerURL + ` mqtt"]`)},
	} {
		t.Run(name, func(t *testing.T) {
			inHome(t, func(t *testing.T, h home) {
				c.leave(h)
				h.Sleep(time.Second)
				h.wantOffline()
				h.Sleep(10 * time.Minute)
				Equal(t, "dials", len(h.Net.Dialled()), 1)

				h.broker.Kill()
				h.broker.Start()
				c.comeBack(h)
				h.Sleep(10 * time.Second)
				h.wantCurrent(numbersTopic)
			})
		})
	}
}

func TestAProbeOfAWebhookThatIsOffLeavesItOffline(t *testing.T) {
	inHome(t, func(t *testing.T, h home) {
		h.edit(`{"aktiv":false}`)
		h.anna.Push(7)
		h.probe().Has("ok", "true")
		h.Sleep(time.Second)
		h.wantOffline()
		Equal(t, "numbers", h.broker.Retained(numbersTopic), strings.TrimSpace(h.anna.Do("GET ich/zaehler", "").Body))
	})
}

func TestEverythingIsPublishedAnewOnACue(t *testing.T) {
	for _, c := range []struct {
		topic, payload string
		want           int
	}{
		{"homeassistant/status", "online", 8},
		{"homeassistant/status", "offline", 0},
		{availabilityTopic, "offline", 8},
		{numbersTopic, "", 8},
	} {
		inHome(t, func(t *testing.T, h home) {
			h.broker.Publish(c.topic, c.payload, true)
			h.Sleep(time.Minute)
			Equal(t, "messages after "+c.topic+" "+c.payload, len(h.broker.Take()), c.want)
			h.wantCurrent(numbersTopic)
		})
	}
}

func TestTheStateFollowsAFailingSource(t *testing.T) {
	inHome(t, func(t *testing.T, h home) {
		dms := h.Receiver("http://dms.lan")
		answer := func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write([]byte(`{"neuePost":0,"zuErledigen":0,"anstehend":0,"ueberfaellig":0}`))
		}
		dms.Answer(answer)
		const source = `{"art":"dms","url":"http://dms.lan/zaehler","token":"dms_key"}`
		h.anna.Do("POST ich/quellen", source).Want(http.StatusCreated)
		dms.Answer(Status(http.StatusBadGateway))
		h.Sleep(20 * time.Minute)
		stale := h.anna.Do("GET ich/zustand", "").Has("quellen", "1")
		Equal(t, "published", strings.Join(h.broker.Take(), "\n"), stateTopic+" "+strings.TrimSpace(stale.Body))

		dms.Answer(answer)
		h.Sleep(20 * time.Minute)
		Equal(t, "state", h.broker.Retained(stateTopic), `{"ok":true,"quellen":0,"webhooks":0,"seit":null}`)
	})
}

func TestASilentBrokerDelaysNoStop(t *testing.T) {
	inHome(t, func(t *testing.T, h home) {
		h.follow(BrokerRules{Falter: func() (hangUp, silent bool) { return false, true }})
		begun := time.Now()
		h.Stop()
		h.Sleep(0)
		if took := time.Since(begun); took > time.Second {
			t.Errorf("the stop took %s", took)
		}
		h.wantOffline()
	})
}

func TestTypingOnlyTheUserKeepsThePassword(t *testing.T) {
	inHome(t, func(_ *testing.T, h home) {
		b, form := h.anna.Browser(), "/profil/benachrichtigungen/"+h.hook.ID+"/bearbeiten"
		b.Post(form, "url", brokerURL, "zugang.benutzer", user, "zugang.passwort", "").Want(200)
		h.probe().Has("ok", "true")
		b.Post(form, "url", "mqtt://other.lan", "zugang.benutzer", user).Want(422, "Enter it again")

		b.Post(form, "url", brokerURL, "zugang.benutzer", user, "ohneZugang", "1").Want(200)
		h.probe().Has("ok", "false")
		h.page().Want(200, "not delivered").Lacks("no reply")
	})
}
