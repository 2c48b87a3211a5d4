package event_test

import (
	"context"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func TestTheLogAndTheKnownIDsLastThirtyDays(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		repeat := `{"id":"` + l.nextArrival().ID + `","type":"document.added","data":{}}`
		l.Stop()
		l.Sleep(29 * day)
		l.Start()
		l.Sleep(day)
		l.anna.Do("POST ereignisse", repeat).Want(202)
		l.log("").Has("#", "1")
		l.Sleep(time.Hour)
		l.receiver.Want(0)
		Equal(t, "rows left", l.count("events")+l.count("deliveries")+l.count("attempts"), 0)
		l.anna.Do("POST ereignisse", repeat).Want(202)
		l.Sleep(0)
		l.receiver.One()
	})
}

func TestAPendingDeliveryOutlivesTheLog(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		l.publish()
		l.breakReceiver()
		pending := l.publish()
		l.Stop()
		l.Sleep(40 * day)
		l.Start()
		l.log("").Has("#", "1", "0.ereignis", pending, "0.versuche", "2")
	})
}

func TestWhatFailsAfterALongStopCanBeResent(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		l.breakReceiver()
		l.publish()
		l.Stop()
		l.Sleep(40 * day)
		l.Start()
		l.Sleep(day)
		l.log("").Has("#", "1", "0.zustand", "fehlgeschlagen")
	})
}

func TestAResentEventIsKeptThirtyDaysMore(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		wait := func(d time.Duration) { l.Stop(); l.Sleep(d); l.Start(); l.Sleep(0) }
		delivery := l.nextArrival().Header.Get("PollYou-Delivery")
		wait(20 * day)
		l.anna.Do("POST werkbank/zustellungen/"+delivery+"/erneut", "").Want(201)
		l.Sleep(0)
		wait(29 * day)
		l.log("").Has("#", "2")
		wait(day + time.Second)
		l.log("").Has("#", "0")
	})
}

func TestWhatCameBeforeTheClockWasSetIsKept(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		const event = `{"type":"document.added","data":{},"id":"0190c6a2-0000-7000-8000-000000000001"}`
		l.SetClock(time.Unix(60, 0))
		l.anna.Do("POST ereignisse", event).Want(202)
		l.turn(false)
		l.turn(true)
		l.SetClock(Epoch.Add(time.Hour))
		l.Sleep(2 * time.Hour)
		l.anna.Do("POST ereignisse", event).Want(202)
		l.log("").Has("#", "1", "0.zeit", "1970-01-01T00:01:00.000Z")
		l.anna.Do("GET werkbank/protokoll", "").Has("0.aktion", "ereignis_webhook.eingeschaltet")
		l.SetClock(Epoch.Add(400 * day))
		l.Sleep(time.Hour)
		l.log("").Has("#", "0")
	})
}

func TestPruningGetsThroughManyAndLargeEvents(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		l.publishMany(10, `{"text":"`+strings.Repeat("x", 1_000_000)+`"}`)
		l.publishMany(300, `{}`)
		l.Sleep(time.Second)
		stopping, stop := context.WithCancel(t.Context())
		stop()
		Equal(t, "at a stop", l.App.Events.Prune(stopping, l.Now().Add(31*day)), context.Canceled)
		Equal(t, "events left for later", l.count("events"), 310)
		l.Check(l.App.Events.Prune(t.Context(), l.Now().Add(31*day)))
		Equal(t, "events left", l.count("events"), 0)
	})
}
