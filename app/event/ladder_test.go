package event_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/config"
	"zaehlwerk/app/event"
)

func TestSevenAttemptsClimbTheLadderWithJitter(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		l.breakReceiver()
		start := l.Now()
		l.publishMany(40, `{}`)
		l.Sleep(3 * day)
		byDelivery := map[string][]Arrival{}
		for _, arrival := range l.receiver.Want(40 * 7) {
			id := arrival.Header.Get("PollYou-Delivery")
			byDelivery[id] = append(byDelivery[id], arrival)
		}
		Equal(t, "deliveries", len(byDelivery), 40)
		for step, seconds := range []float64{60, 300, 1800, 7200, 21600, 43200} {
			var ratios []float64
			for _, arrivals := range byDelivery {
				Equal(t, "first attempt", arrivals[0].At, start)
				Equal(t, "body of a retry", arrivals[step+1].Body, arrivals[0].Body)
				ratios = append(ratios, arrivals[step+1].At.Sub(arrivals[step].At).Seconds()/seconds)
			}
			low, high := slices.Min(ratios), slices.Max(ratios)
			if low < 0.8999 || low > 0.99 || high < 1.01 || high > 1.1 {
				t.Errorf("the delays of %v s range from %.3f to %.3f of that, want them spread over ±10 %%", seconds,
					low, high)
			}
		}
		l.log("").Has("0.zustand", "fehlgeschlagen", "0.versuche", "7", "0.status", "500", "0.naechsterVersuch", "null")
		l.state().Has("ausstehend", "0", "fehlgeschlagen", "40")
		Equal(t, "warnings", strings.Count(l.Log(), "an event webhook is failing"), 1)
	})
}

func TestTheLadderComesFromTheSetting(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		l.breakReceiver()
		l.publish()
		l.Sleep(4 * time.Second)
		l.receiver.Want(3)
		l.log("").Has("0.zustand", "fehlgeschlagen")
	}, func(f *config.Flags) { f.WebhookRetryDelays = "1, 2" })
}

func TestASuccessEndsTheLadder(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		l.breakReceiver()
		l.publish()
		l.log("").Has("0.zustand", "ausstehend", "0.versuche", "1")
		figures, err := l.App.Events.Figures()
		l.Check(err)
		Equal(t, "figures", figures[0],
			event.Figures{ID: 1, Origin: "http://n8n.lan:5678", Active: true, Failures: 1, Pending: 1})
		Equal(t, "in trouble", l.troubled(), 1)
		l.receiver.Answer(Status(204))
		l.Sleep(day)
		l.receiver.Want(2)
		l.log("").Has("0.zustand", "zugestellt", "0.versuche", "2", "0.status", "204", "0.fehler", "null")
		Equal(t, "in trouble", l.troubled(), 0)
	})
}

func TestAnAttemptHasTenSeconds(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		l.receiver.Answer(Hang)
		l.publish()
		l.Sleep(10 * time.Second)
		l.log("").Has("0.versuche", "1", "0.dauerMs", "10000", "0.status", "null")
	})
}

func TestARetrySurvivesACrashAndKeepsItsTime(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		l.breakReceiver()
		l.publish()
		first := l.receiver.One()
		l.Crash()
		l.Start()
		l.Sleep(53 * time.Second)
		l.receiver.Want(0)
		l.Sleep(13 * time.Second)
		Equal(t, "body", l.receiver.One().Body, first.Body)
	})
}

func TestADeliveryInFlightAtACrashIsRepeated(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		l.receiver.Answer(Hang)
		l.publish()
		first := l.receiver.One()
		l.Crash()
		l.mendReceiver()
		l.Start()
		Equal(t, "delivery", l.receiver.One().Header.Get("PollYou-Delivery"), first.Header.Get("PollYou-Delivery"))
		l.log("").Has("0.zustand", "zugestellt")
	})
}

func TestADelayRunsFromTheAttemptsEndEvenIfItsResultIsStoredLater(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		l.receiver.Answer(Hang)
		l.publish()
		first := l.receiver.One()
		l.Sleep(9 * time.Second)
		l.publish() // this one holds up the stop, and with it the first one's result
		l.receiver.One()
		l.Restart()
		l.receiver.One()
		l.Sleep(7 * time.Second)
		delay := l.receiver.One().At.Sub(first.At) - 10*time.Second
		if delay < 9*time.Second || delay > 11*time.Second {
			t.Errorf("the delay is %v, want 10 s ± 10 %%", delay)
		}
	}, func(f *config.Flags) { f.WebhookRetryDelays = "10" })
}

func TestTheClockNeitherShortensNorStretchesADelay(t *testing.T) {
	for name, upset := range map[string]func(lab){
		"forward":            func(l lab) { l.SetClock(l.Now().Add(day)) },
		"back":               func(l lab) { l.SetClock(l.Now().Add(-day)) },
		"back while stopped": func(l lab) { l.Stop(); l.SetClock(l.Now().Add(-day)); l.Start() },
	} {
		t.Run(name, func(t *testing.T) {
			inLab(t, func(_ *testing.T, l lab) {
				l.breakReceiver()
				l.publish()
				l.receiver.One()
				upset(l)
				l.turn(true) // a write notices the jump
				l.Sleep(53 * time.Second)
				l.receiver.Want(0)
				l.Sleep(13 * time.Second)
				l.receiver.One()
			})
		})
	}
}

func TestDeliveriesRestInMaintenance(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		l.breakReceiver()
		l.publish()
		l.receiver.One()
		l.maintenance(true)
		l.anna.Do("POST ereignisse", `{"type":"a.b","data":{}}`).Want(503)
		l.anna.Do("POST "+l.hook.Path+"/probe", "").Want(503)
		l.Sleep(time.Hour)
		l.receiver.Want(0)
		l.maintenance(false)
		l.receiver.One()
	})
}

func TestABacklogDelaysNobodyElse(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		l.receiver.Answer(Hang)
		l.publishMany(500, `{}`)
		l.receiver.Want(32)
		healthy, lamp := l.Receiver("http://wiki.lan/"), l.Receiver("http://lamp.lan/")
		l.anna.EventWebhook(healthy.URL, added)
		l.anna.Webhook(lamp.URL)
		l.publish()
		healthy.One()
		lamp.One()
		l.receiver.Want(0)
	})
}

func TestLargeEventsGoOutFewAtATime(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		l.receiver.Answer(Hang)
		l.publishMany(5, `{"text":"`+strings.Repeat("x", 600_000)+`"}`)
		l.Sleep(time.Second)
		l.receiver.Want(2)
		l.mendReceiver()
		l.Sleep(2 * time.Minute)
		l.log("?zustand=zugestellt").Has("#", "5")
	})
}
