package event_test

import (
	"net/http"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

const allAttempts = 24 * time.Hour

func (l lab) resend(place string) {
	l.anna.Do("POST werkbank/zustellungen/"+l.log("").Get(place+".id")+"/erneut", "").Want(http.StatusCreated)
}

func (l lab) missed() int {
	webhooks, err := l.App.Events.List()
	l.Check(err)
	return webhooks[0].Missed
}

func TestAnEventIsMissedOnceHoweverOftenItWasResent(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		l.breakReceiver()
		l.publish()
		l.Sleep(allAttempts)
		l.resend("0")
		l.Sleep(time.Second)
		l.turn(false)
		l.turn(true)
		l.resend("1") // the first again
		Equal(t, "missed while it is on its way", l.missed(), 0)
		l.Sleep(allAttempts)
		Equal(t, "missed", l.missed(), 1)

		l.mendReceiver()
		l.turn(true)
		l.anna.Do("POST "+l.hook.Path+"/zustellungen/erneut", "").Has("anzahl", "1")
	})
}

func TestAnEventThatHasArrivedIsNeverMissed(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		l.publish()
		l.Sleep(time.Second)
		l.breakReceiver()
		l.resend("0")
		l.Sleep(allAttempts)
		l.log("").Has("0.zustand", "fehlgeschlagen", "1.zustand", "zugestellt")
		Equal(t, "missed", l.missed(), 0)
		l.anna.Do("POST "+l.hook.Path+"/zustellungen/erneut", "").Has("anzahl", "0")
	})
}

func TestSendingNowInMaintenanceFailsNothing(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		l.maintenance(true)
		l.publishMany(1, `{}`)
		page := "/" + l.hook.Path + "/zustellungen/" + l.log("").Get("0.id") + "/erneut"
		l.anna.Browser().Post(page).Want(http.StatusOK, "once maintenance has ended", "No. 1 to http://n8n.lan:5678")
		l.log("").Has("#", "1", "0.zustand", "ausstehend")
		l.anna.Do("POST "+l.hook.Path+"/probe", "").Want(http.StatusServiceUnavailable, "maintenance")
	})
}
