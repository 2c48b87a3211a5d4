package webhook_test

import (
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/config"
	"zaehlwerk/app/transport/signature"
)

func (h household) edit(body string) Response {
	h.T.Helper()
	reply := h.anna.Do("PATCH "+h.hook.Path, body)
	h.Sleep(0)
	return reply
}

// refreshed has the webhook refresh every minute, and returns a message that has just been confirmed.
func (h household) refreshed() Arrival {
	h.edit(`{"auffrischen":60}`).Want(200)
	h.receiver.One() // a minute has passed since its first message
	h.anna.Push(4)
	h.Sleep(3 * time.Second)
	return h.receiver.One()
}

func (h household) trouble() Response { return h.anna.Do("GET ich/zustand", "") }

func TestARefreshRepeatsTheLastMessageAndWritesNothing(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		confirmed := h.refreshed()
		h.anna.Push(5)
		h.anna.Push(4) // stand moves on, but there is no news
		h.Sleep(time.Hour)
		h.receiver.Take()
		before := h.DataFiles()
		h.Sleep(10 * time.Minute)
		for i, again := range h.receiver.Want(10) {
			Equal(t, "body", again.Body, confirmed.Body)
			Equal(t, "time", again.At.Sub(confirmed.At).Round(time.Second), time.Duration(61+i)*time.Minute)
			Equal(t, "signature", signature.Verify(h.hook.Secret, again.Header, []byte(again.Body), again.At), nil)
		}
		Equal(t, "change of the log", cmp.Diff(before["zaehlwerk.db-wal"], h.DataFiles()["zaehlwerk.db-wal"]), "")
		h.anna.Do("GET "+h.hook.Path+"/zustellungen", "").Has("#", "2")
	})
}

func TestARefreshFollowsAStartAndDoesNotCountForTheSpacing(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		confirmed := h.refreshed()
		h.Sleep(30 * time.Second)
		h.Restart()
		h.Sleep(4 * time.Second)
		Equal(t, "id", h.receiver.One().ID, confirmed.ID)
		h.anna.Push(5)
		h.Sleep(3 * time.Second)
		Equal(t, "new mail", h.receiver.One().Counters.NewMail, 5)
	})
}

func TestARefreshGivesWayAndObeys(t *testing.T) {
	for name, stop := range map[string]func(household){
		"off":         func(h household) { h.edit(`{"aktiv":false}`) },
		"holiday":     func(h household) { h.edit(`{"pauseBis":"2027-02-01"}`) },
		"never":       func(h household) { h.edit(`{"auffrischen":0}`) },
		"locked":      func(h household) { h.anna.Do("PATCH werkbank/webhooks/1", `{"aktiv":false}`) },
		"unapproved":  func(h household) { h.anna.Do("PUT werkbank/ziele", `[]`) },
		"maintenance": func(h household) { h.anna.Do("PUT werkbank/wartung", `{"aktiv":true}`) },
		"deleted":     func(h household) { h.anna.Do("DELETE "+h.hook.Path, "") },
	} {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, func(_ *testing.T, h household) {
				h.refreshed()
				stop(h)
				h.Sleep(10 * time.Minute)
				h.receiver.Want(0)
			})
		})
	}
	inHousehold(t, func(t *testing.T, h household) {
		old := h.refreshed()
		h.receiver.Answer(Status(http.StatusBadGateway))
		h.anna.Push(5)
		h.Sleep(time.Hour)
		for _, arrival := range h.receiver.Want(7) {
			if arrival.ID == old.ID {
				t.Errorf("old numbers were repeated at %v", arrival.At)
			}
		}
	})
}

func TestAMessageWaitsForARefreshInFlight(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.refreshed()
		h.receiver.Answer(Hang)
		h.Sleep(61 * time.Second)
		hanging := h.receiver.One()
		h.receiver.Answer(nil)
		h.anna.Push(5)
		h.Sleep(10 * time.Second)
		Equal(t, "the message's delay", h.receiver.One().At.Sub(hanging.At), 5*time.Second)
	})
}

func TestFailingRefreshesRaiseTheMarkAfterTheGraceAndNeverSwitchOff(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		h.refreshed()
		h.receiver.Answer(Status(http.StatusNotFound))
		h.Sleep(time.Minute + time.Second)
		first := h.receiver.One()
		h.anna.Browser().Get("/profil/benachrichtigungen").Want(200, "may have lost the numbers", "HTTP 404")
		h.Sleep(9 * time.Minute)
		h.trouble().Want(200)
		h.Sleep(time.Minute)
		h.trouble().Want(503).Has("webhooks", "1", "seit", first.At.Format("2006-01-02T15:04:05.000Z"))
		h.Sleep(2 * time.Hour)
		h.state().Has("zustand", "aktiv", "fehlschlaege", "0")
		h.anna.Do("GET "+h.hook.Path+"/zustellungen", "").Has("#", "2")

		h.receiver.Answer(nil)
		h.Sleep(time.Minute)
		h.trouble().Want(200)
		h.anna.Browser().Get("/profil/benachrichtigungen").Want(200, "Last refreshed")
	})
}

func TestAReleasedWebhookGetsOneNewMessageBeforeItsFirstRefresh(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		old := h.refreshed()
		h.Check(h.App.DB.Write(func(tx *db.Tx) error {
			return tx.Exec(`UPDATE webhooks SET confirmed_id = '', confirmed_body = ''`)
		}))
		h.Sleep(3*time.Minute + time.Second)
		arrivals := h.receiver.Want(3)
		if arrivals[0].ID == old.ID {
			t.Error("the message is not new")
		}
		Equal(t, "the refresh", arrivals[2].Body, arrivals[0].Body)
	})
}

func TestOnlyReleasedWebhooksOfKindsThatForgetGainARefresh(t *testing.T) {
	for kind, want := range map[string]string{"standard": "0", "homeassistant": "60", "openhab": "60"} {
		synctest.Test(t, func(t *testing.T) {
			w := asReleased(t, `UPDATE webhooks SET receiver = '`+kind+`'`)
			w.Start()
			releasedAnna(w).Do("GET ich/webhooks/1", "").Has("auffrischen", want, "selbstEinschalten", "false")
		})
	}
}

func TestEachKindHasItsRefresh(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna")
		create := func(kind, more string) Response {
			url := map[string]string{"mqtt": "mqtt://box.lan", "homey": "http://box.lan/webhook?event=x"}[kind]
			if url == "" {
				url = "http://box.lan"
			}
			return anna.Do("POST ich/webhooks",
				fmt.Sprintf(`{"empfaenger":%q,"url":%q,"aktiv":false%s}`, kind, url, more))
		}
		for kind, want := range map[string]string{
			"standard": "0", "homeassistant": "60", "openhab": "60", "homey": "0", "iobroker": "0", "ntfy": "0",
		} {
			create(kind, "").Want(201).Has("auffrischen", want, "selbstEinschalten", "false", "pauseBis", "null")
		}
		create("ntfy", `,"auffrischen":60`).Want(422, "auffrischen")
		create("mqtt", `,"auffrischen":60`).Want(422, "auffrischen")
		for _, wrong := range []string{"29", "86401", "-1", "1.5", "null"} {
			create("standard", `,"auffrischen":`+wrong).Want(422, "auffrischen")
		}
		create("standard", `,"auffrischen":"30"`).Want(201).Has("auffrischen", "30")
		create("openhab", `,"auffrischen":0`).Want(201).Has("auffrischen", "0")
	})
}

func TestARevivalThatOutlastsTheIntervalIsRefreshedToo(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, receiver, hook := w.MoveIn()
		anna.Do("PATCH "+hook.Path, `{"auffrischen":2,"selbstEinschalten":true}`).Want(200)
		receiver.Answer(Status(http.StatusBadGateway))
		anna.Push(1)
		w.Sleep(time.Minute)
		anna.Do("GET "+hook.Path, "").Has("zustand", "abgeschaltet")

		receiver.Answer(func(http.ResponseWriter, *http.Request) { time.Sleep(3 * time.Second) })
		w.Sleep(time.Hour)
		anna.Do("GET "+hook.Path, "").Has("zustand", "aktiv")
		receiver.Answer(Status(http.StatusOK))
		w.Sleep(time.Minute)
		receiver.Take()
		w.Sleep(10 * time.Second)
		Equal(t, "refreshes in 10 s", len(receiver.Take()), 5)
	}, func(flags *config.Flags) { flags.Spacing, flags.RetryDelays = "1s", "1s" })
}
