package webhook_test

import (
	"path"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func TestANewWebhookGetsTheNumbersAtOnceUnlessItIsOff(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, receiver := w.Admin("anna"), w.Receiver("http://nodered.lan")
		anna.Push(3)
		hook := anna.WebhookFrom(`{"url":" HTTP://NodeRED.lan.:80/Zaehler "}`)
		got := receiver.One()
		Equal(t, "time", got.At, Epoch)
		Equal(t, "neuePost", got.Counters.NewMail, 3)
		anna.Do("GET "+hook.Path, "").Has("name", "nodered.lan", "url", "http://nodered.lan/Zaehler", "zustand",
			"aktiv")

		off := anna.WebhookFrom(`{"url":"http://nodered.lan","aktiv":false}`)
		w.Sleep(time.Hour)
		receiver.Want(0)
		anna.Do("GET "+off.Path, "").Has("zustand", "aus", "letzteZustellung", "null", "naechsterVersuch", "null")
	})
}

func TestSavingTheBareAddressAgainKeepsTheMadeUpName(t *testing.T) {
	for _, kind := range []string{"homeassistant", "ntfy"} {
		Run(t, func(t *testing.T, w *World) {
			anna := w.Admin("anna")
			hook := anna.WebhookFrom(`{"empfaenger":"` + kind + `","url":"http://box.lan"}`)
			named := anna.Do("GET "+hook.Path, "").Get("url")
			anna.Do("PATCH "+hook.Path, `{"url":"http://box.lan/"}`).Has("url", named)
			anna.Do("PATCH "+hook.Path, `{"url":"http://box.lan?auth=new"}`).Has("url", named+"?auth=new")
			moved := anna.Do("PATCH "+hook.Path, `{"url":"http://other.lan"}`).Want(200).Get("url")
			differ(t, "the name that another host learns", path.Base(moved), path.Base(named))
		})
	}
}

func TestAFirstMessageResetsTheLadder(t *testing.T) {
	for name, c := range map[string]struct {
		requests [][2]string
		delay    time.Duration // from the last attempt, which was a second earlier
	}{
		"switched on": {[][2]string{
			{"PATCH ich/webhooks/1", `{"aktiv":false}`},
			{"PATCH ich/webhooks/1", `{"aktiv":true}`},
		}, 30 * time.Second},
		"unlocked": {[][2]string{
			{"PATCH werkbank/webhooks/1", `{"aktiv":false}`},
			{"PATCH werkbank/webhooks/1", `{"aktiv":true}`},
		}, 30 * time.Second},
		"approved again": {[][2]string{
			{"PUT werkbank/ziele", `[]`},
			{"PUT werkbank/ziele", `["http://nodered.lan:1880"]`},
		}, 30 * time.Second},
		"another path":  {[][2]string{{"PATCH ich/webhooks/1", `{"url":"http://nodered.lan:1880/neu"}`}}, time.Second},
		"another login": {[][2]string{{"PATCH ich/webhooks/1", `{"zugang":{"token":"abc"}}`}}, time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, func(t *testing.T, h household) {
				h.failOnce()
				h.Sleep(31 * time.Second)
				failed := h.receiver.One()
				h.receiver.Answer(nil)
				for _, request := range c.requests {
					h.anna.Do(request[0], request[1]).Want(200)
				}
				h.Sleep(time.Hour)
				got := h.receiver.One()
				Equal(t, "delay", got.At.Sub(failed.At), c.delay)
				differ(t, "the id", got.ID, failed.ID)
				Equal(t, "number", got.Header.Get("X-DMS-Versuch"), "1")
				Equal(t, "neuePost", got.Counters.NewMail, 1)
			})
		})
	}
}

func TestWhatChangesNoRouteLeavesTheLadderAlone(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		failed := h.failOnce()
		h.patch(`{}`).Want(200)
		h.patch(`{"name":"Küche","aktiv":true,"url":"HTTP://nodered.lan.:1880/zaehler"}`).Want(200)
		h.anna.Do("PUT werkbank/ziele", `["http://other.lan","http://nodered.lan:1880/"]`).Want(200)
		h.Sleep(30 * time.Second)
		got := h.receiver.One()
		Equal(t, "id", got.ID, failed.ID)
		Equal(t, "number", got.Header.Get("X-DMS-Versuch"), "2")
	})
}

func TestSwitchingOffDropsTheWaitingMessageAndNoEditSwitchesOn(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		h.failOnce()
		h.patch(`{"aktiv":false}`).Has("zustand", "aus", "naechsterVersuch", "null")
		h.patch(`{"url":"http://nodered.lan:1880/neu"}`).Has("zustand", "aus")
		h.anna.Push(2)
		h.Restart()
		h.Sleep(time.Hour)
		h.receiver.Want(0)
	})
}

func TestALoginDoesNotFollowTheAddressToAnotherOrigin(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.patch(`{"zugang":{"token":"s3cret"}}`).Has("hatZugang", "true").Lacks("s3cret")
		Equal(t, "login", h.receiver.One().Header.Get("Authorization"), "Bearer s3cret")
		other := h.Receiver("http://other.lan")
		h.patch(`{"url":"http://other.lan"}`).Has("hatZugang", "false")
		Equal(t, "login", other.One().Header.Get("Authorization"), "")
	})
}

func TestAResultAppliesOnlyToWhatWasSent(t *testing.T) {
	for _, status := range []int{200, 500} {
		inHousehold(t, func(t *testing.T, h household) {
			other := h.Receiver("http://other.lan")
			h.receiver.Answer(slowly(4*time.Second, status))
			h.anna.Push(1)
			h.Sleep(4 * time.Second)
			h.patch(`{"url":"http://other.lan"}`).Want(200)
			h.Sleep(time.Hour)
			old, got := h.receiver.One(), other.One()
			Equal(t, "it waits for the attempt in flight", got.At.Sub(old.At), 4*time.Second)
			differ(t, "the id", got.ID, old.ID)
			Equal(t, "number", got.Header.Get("X-DMS-Versuch"), "1")
		})
	}
}

func TestAFailureInFlightRevivesNothing(t *testing.T) {
	for _, request := range [][2]string{
		{"DELETE ich/webhooks/1", ""}, {"DELETE werkbank/webhooks/1", ""}, {"PUT werkbank/ziele", `[]`},
		{"PATCH ich/webhooks/1", `{"aktiv":false}`}, {"PATCH werkbank/webhooks/1", `{"aktiv":false}`},
	} {
		inHousehold(t, func(t *testing.T, h household) {
			h.receiver.Answer(slowly(4*time.Second, 500))
			h.anna.Push(1)
			h.Sleep(4 * time.Second)
			Equal(t, request[0], h.anna.Do(request[0], request[1]).Status/100, 2)
			h.Sleep(time.Hour)
			h.receiver.One()
			lacks(t, "the log after "+request[0], h.Log(), "ERROR", "WARN")
		})
	}
}

func TestABadEditNamesItsFieldAndChangesNothing(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		before := h.state().Body
		for field, want := range map[string]string{
			`"name":" "`: "name: This is required",
			`"name":"` + strings.Repeat("ä", 81) + `"`: "name: This is too long",
			`"name":"a\nb"`:                    "name: Line breaks",
			`"url":null`:                       "url: This is required",
			`"url":"nodered.lan"`:              "url: The address must start with",
			`"url":"http://a:b@nodered.lan"`:   "url: A user name",
			`"url":"http://nodered.lan/#flow"`: "url: Leave out",
			`"url":"http://example.org"`:       "ZAEHLWERK_HOME_NETWORKS",
			`"url":"http://a.lan/` + strings.Repeat("x", 2000) + `"`: "url: This is too long",
			`"empfaenger":"fax"`:       "empfaenger: Use one of",
			`"praefix":"x"`:            "praefix: This field does not apply",
			`"geheimnis":"whsec_mine"`: "geheimnis: This field is unknown",
		} {
			h.patch(`{"aktiv":false,`+field+`}`).Want(422, want)
			Equal(t, field, h.state().Body, before)
		}
	})
}

func TestTenWebhooksPerUser(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		for range 9 {
			h.anna.Webhook(h.receiver.URL)
		}
		h.anna.Do("POST ich/webhooks", `{"url":"http://other.lan"}`).Want(409, "10")
		h.anna.Do("GET werkbank/ziele", "").Lacks("other.lan")
		h.User("ben").Webhook(h.receiver.URL)
		h.anna.Do("DELETE "+h.hook.Path, "").Want(204)
		h.anna.Webhook(h.receiver.URL)
	})
}
