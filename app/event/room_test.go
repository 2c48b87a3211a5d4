package event_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func (l lab) offer() Response {
	return l.anna.Do("POST ereignisse", fmt.Sprintf(`{"type":%q,"data":{}}`, added))
}

func TestTooManyPendingDeliveriesStopPublishingUntilSomeAreGone(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		l.App.Events.LimitRoom(1<<30, 3)
		l.breakReceiver()
		for range 3 {
			l.publish()
		}
		l.Sleep(2 * time.Second)
		l.offer().Want(503, "3 deliveries are already pending")
		l.mendReceiver()
		l.Sleep(2 * time.Minute)
		l.offer().Want(202)
	})
}

func TestEventsLeaveTheDisksLastRoomToEverythingElse(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		l.breakReceiver()
		l.publishMany(4, `{"text":"`+strings.Repeat("x", 900_000)+`"}`)
		l.App.Events.LimitRoom(126<<20, 1000)
		l.offer().Want(503, "running short")
		l.anna.Push(3)

		l.Sleep(2 * time.Minute)
		l.log("").Has("0.versuche", "2")
		Equal(t, "attempts in the log", l.count("attempts"), 4)

		l.anna.Do("DELETE "+l.hook.Path, "").Want(204)
		Equal(t, "bodies", l.count("events WHERE body != ''"), 0)
		l.offer().Want(202)
	})
}

func TestDeletingAWebhookKeepsTheBodiesThatAnotherWants(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		l.publishMany(300, `{"n":1}`)
		l.anna.EventWebhook(l.receiver.URL, added)
		l.publishMany(300, `{"n":2}`)
		l.anna.Do("DELETE "+l.hook.Path, "").Want(204)
		Equal(t, "bodies", l.count("events WHERE body != ''"), 300)
		Equal(t, "the other's bodies", l.count(`events WHERE body LIKE '%"n":2%'`), 300)
	})
}
