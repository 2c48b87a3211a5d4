package webhook_test

import (
	"net/http"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

const day = 24 * time.Hour

// giveUp runs the ladder to its end, and returns the last attempt.
func (h household) giveUp() Arrival {
	h.failOnce()
	for _, delay := range ladder {
		h.Sleep(delay)
	}
	h.state().Has("zustand", "abgeschaltet")
	return h.receiver.Want(len(ladder))[len(ladder)-1]
}

func TestAWebhookThatWasGivenUpSwitchesItselfOn(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.edit(`{"selbstEinschalten":true}`).Has("selbstEinschalten", "true")
		last := h.giveUp()
		h.anna.Push(7)
		h.Restart()
		h.Sleep(2*time.Hour + time.Minute)
		for i, try := range h.receiver.Want(2) {
			Equal(t, "time", try.At.Sub(last.At).Round(time.Second), time.Duration(i+1)*time.Hour)
			Equal(t, "new mail", try.Counters.NewMail, 7)
		}
		h.trouble().Want(503)

		h.receiver.Answer(func(http.ResponseWriter, *http.Request) { h.anna.Push(8) }) // a change in flight
		h.Sleep(time.Hour)
		h.state().Has("zustand", "aktiv", "fehlschlaege", "0")
		Equal(t, "new mail", h.receiver.Want(2)[1].Counters.NewMail, 8)
		h.trouble().Want(200)
		h.anna.Do("GET werkbank/protokoll", "").Has("0.aktion", "webhook.eingeschaltet", "1.aktion",
			"webhook.abgeschaltet")
	})
}

func TestRevivalEndsAfterThirtyDaysOrByHand(t *testing.T) {
	for name, end := range map[string]func(household){
		"thirty days": func(h household) {
			h.Stop()
			h.Sleep(30*day - 90*time.Minute)
			h.Start()
			h.Sleep(3 * time.Hour)
			h.receiver.Want(2)
		},
		"stopped for longer": func(h household) {
			h.Stop()
			h.Sleep(31 * day)
			h.Start()
		},
		"switched off": func(h household) { h.edit(`{"aktiv":false}`) },
		"locked":       func(h household) { h.anna.Do("PATCH werkbank/webhooks/1", `{"aktiv":false}`) },
		"unapproved":   func(h household) { h.anna.Do("PUT werkbank/ziele", `[]`) },
		"unticked":     func(h household) { h.edit(`{"selbstEinschalten":false}`) },
	} {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, func(_ *testing.T, h household) {
				h.giveUp()
				h.edit(`{"selbstEinschalten":true}`).Want(200)
				end(h)
				h.receiver.Answer(nil)
				h.Sleep(3 * time.Hour)
				h.receiver.Want(0)
				h.state().Has("naechsterVersuch", "null")
			})
		})
	}
}

func TestAHolidayEndsWhenItsDayBeginsInTheOwnersZone(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.edit(`{"pauseBis":"12.1.2027"}`).Want(422, "pauseBis", "tomorrow or later")
		h.edit(`{"pauseBis":"14.1.2027"}`).Has("pauseBis", "2027-01-14", "zustand", "aus", "aktiv", "false")
		h.edit(`{"aktiv":false,"pauseBis":"2027-01-14","name":"Diele"}`).Has("pauseBis", "2027-01-14")
		h.anna.Push(3)
		h.trouble().Want(200)
		h.SetClock(h.Now().Add(day))
		h.Restart()
		h.Sleep(day)
		first := h.receiver.One()
		Equal(t, "time", first.At.Round(time.Second), time.Date(2027, 1, 13, 23, 0, 0, 0, time.UTC))
		Equal(t, "new mail", first.Counters.NewMail, 3)
		h.state().Has("pauseBis", "null", "zustand", "aktiv")
	})
}

func TestAHolidaySwitchesOnOnlyWhatItSwitchedOff(t *testing.T) {
	const pause = `{"pauseBis":"2027-01-13"}`
	inHousehold(t, func(_ *testing.T, h household) {
		h.edit(pause).Want(200)
		h.edit(`{"pauseBis":null}`).Has("zustand", "aktiv")
		h.receiver.One()

		h.edit(pause).Want(200)
		h.edit(`{"aktiv":false}`).Has("pauseBis", "null")
		h.edit(pause).Want(409, "pauseBis")
		h.edit(`{"pauseBis":null}`).Has("zustand", "aus")

		h.edit(`{"aktiv":true,"pauseBis":"2027-01-13"}`).Has("zustand", "aus")
		h.anna.Do("PATCH werkbank/webhooks/1", `{"aktiv":false}`).Want(200)
		h.Sleep(day)
		h.receiver.Want(0)
		h.state().Has("zustand", "gesperrt", "pauseBis", "null")
		h.anna.Do("PATCH werkbank/webhooks/1", `{"aktiv":true}`).Has("zustand", "aktiv")
	})
}

func TestALeaversWebhooksForAGroupAreSwitchedOff(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		ben := h.User("ben")
		group := h.Group("Haushalt", h.anna, ben)
		annas, bens := h.anna.For(group), ben.For(group)
		stays := annas.Webhook(h.receiver.URL + "/flur")
		added := bens.Webhook(h.receiver.URL + "/ben")
		paused := bens.WebhookFrom(`{"url":"` + h.receiver.URL + `/urlaub","pauseBis":"2027-01-13"}`)
		moved := annas.Webhook(h.receiver.URL + "/diele")
		bens.Do("PATCH "+moved.Path, `{"url":"`+h.receiver.URL+`/zu-ben"}`).Want(200)
		bens.Do("PATCH "+stays.Path, `{"name":"Lampe"}`).Want(200)
		own := ben.Webhook(h.receiver.URL + "/privat")

		ben.Leave(group)
		for _, hook := range []Hook{added, paused, moved} {
			group.Do("GET "+hook.Path, "").Has("zustand", "aus", "pauseBis", "null")
		}
		group.Do("GET "+stays.Path, "").Has("zustand", "aktiv")
		ben.Do("GET "+own.Path, "").Has("zustand", "aktiv")
	})
}

func TestOnlyANewTargetIsApprovedBySaving(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		h.anna.Do("PUT werkbank/ziele", `[]`).Want(200)
		for _, edit := range []string{
			`{"name":"Diele","url":"` + h.receiver.URL + `","empfaenger":"standard"}`,
			`{"url":"` + h.receiver.URL + `/neu"}`,
		} {
			h.edit(edit).Want(200).Has("zustand", "ziel_fehlt")
			h.anna.Do("GET werkbank/ziele", "").Has("#", "0")
		}
		h.edit(`{"url":"http://other.lan/x"}`).Has("zustand", "aktiv")
		h.anna.Do("GET werkbank/ziele", "").Has("#", "1", "0", "http://other.lan")
	})
}

func TestTroubleHasItsSinceAndANewWebhookAnHour(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		stamp := func(t time.Time) string { return t.Format("2006-01-02T15:04:05.000Z") }
		failed := h.failOnce()
		h.Sleep(10 * time.Minute)
		h.trouble().Want(503).Has("webhooks", "1", "seit", stamp(failed.At))
		h.anna.Do("DELETE "+h.hook.Path, "").Want(204)

		added, hook := h.Now(), h.anna.Webhook(h.receiver.URL)
		h.Sleep(time.Hour - time.Second)
		h.trouble().Want(200)
		h.anna.Do("GET "+hook.Path, "").Has("fehlschlaege", "7")
		h.Sleep(time.Second)
		h.trouble().Want(503).Has("seit", stamp(added))
	})
}
