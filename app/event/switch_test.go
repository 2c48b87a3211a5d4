package event_test

import (
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

// failOften leaves the webhook with 14 failures over 23 hours, and nothing pending.
func (l lab) failOften() {
	l.breakReceiver()
	l.publishMany(2, `{}`)
	l.Sleep(23 * time.Hour)
	l.state().Has("fehlschlaege", "14", "ausstehend", "0")
}

// stateAfterAFailure publishes an event, whose first attempt fails.
func (l lab) stateAfterAFailure() Response {
	l.publish()
	return l.state()
}

func TestManyFailuresAloneDoNotSwitchOff(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		l.failOften()
		l.Sleep(time.Hour - time.Second)
		l.stateAfterAFailure().Has("zustand", "aktiv")
		l.Sleep(time.Second)
		l.stateAfterAFailure().Has("zustand", "abgeschaltet", "aktiv", "false")
	})
}

func TestADayOfFailingAloneDoesNotSwitchOff(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		l.breakReceiver()
		l.publish()
		l.Sleep(2 * day)
		l.stateAfterAFailure().Has("zustand", "aktiv", "fehlschlaege", "8")
		l.stateAfterAFailure().Has("zustand", "aktiv", "fehlschlaege", "9")
		l.stateAfterAFailure().Has("zustand", "abgeschaltet", "fehlschlaege", "10")
	})
}

func TestOneSuccessStartsBothCountsAnew(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		l.failOften()
		l.mendReceiver()
		l.publish()
		l.failOften()
		l.stateAfterAFailure().Has("zustand", "aktiv")
	})
}

func TestOnlyWorkingTimeCountsAsFailing(t *testing.T) {
	for name, interrupt := range map[string]func(lab){
		"stopped": func(l lab) { l.Stop(); l.Sleep(3 * day); l.Start() },
		"paused":  func(l lab) { l.maintenance(true); l.Sleep(3 * day); l.maintenance(false) },
		"paused briefly": func(l lab) {
			for range 10 {
				l.maintenance(true)
				l.Sleep(time.Minute)
				l.maintenance(false)
			}
		},
		"clock forward": func(l lab) { l.SetClock(l.Now().Add(3 * day)) },
		"clock back":    func(l lab) { l.SetClock(l.Now().Add(-3 * day)) },
	} {
		t.Run(name, func(t *testing.T) {
			inLab(t, func(_ *testing.T, l lab) {
				l.failOften()
				interrupt(l)
				l.Sleep(58 * time.Minute)
				l.stateAfterAFailure().Has("zustand", "aktiv")
				l.Sleep(4 * time.Minute)
				l.stateAfterAFailure().Has("zustand", "abgeschaltet")
			})
		})
	}
}

func TestAFailingWebhookWithNothingToSendWritesNothing(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		l.failOften()
		l.Sleep(2 * time.Hour) // the key's last use is written
		files := func() map[string]string {
			all := l.DataFiles()
			maps.DeleteFunc(all, func(name, _ string) bool {
				return !strings.HasPrefix(name, "zaehlwerk.db") || strings.HasSuffix(name, "-shm")
			})
			return all
		}
		before := files()
		l.Sleep(5 * time.Hour)
		after := files()
		if len(before) == 0 || len(after) != len(before) {
			t.Fatalf("there were %d files, and now there are %d", len(before), len(after))
		}
		for name, content := range after {
			if content != before[name] {
				t.Errorf("%s has changed", name)
			}
		}
	})
}

func TestGivingUpTellsTheAdminsAndKeepsEveryEvent(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		box := l.Mailbox()
		l.anna.WithEmail("en")
		l.User("ben").WithEmail("en")
		l.failOften()
		l.Sleep(time.Hour)
		l.publishMany(600, `{}`)
		l.state().Has("zustand", "abgeschaltet", "ausstehend", "0", "fehlgeschlagen", "602")
		mail := box.One()
		Equal(t, "recipient", mail.To, "anna@example.org")
		wantIn(t, mail.Link(), l.hook.Path)
		wantNotIn(t, mail.Text+l.Log(), "TOKEN")
		l.anna.Do("GET werkbank/protokoll", "").Has("0.aktion", "ereignis_webhook.abgeschaltet")
		Equal(t, "in trouble", l.troubled(), 1)

		l.receiver.Take()
		l.publish()
		l.log("").Want(200, "the webhook was off").Has("0.zustand", "fehlgeschlagen", "0.versuche", "0")
		l.anna.Do("POST "+l.hook.Path+"/zustellungen/erneut", "").Want(http.StatusConflict)
		l.receiver.Want(0)

		l.mendReceiver()
		l.turn(true)
		l.anna.Do("POST "+l.hook.Path+"/zustellungen/erneut", "").Want(200).Has("anzahl", "603")
		l.anna.Do("POST "+l.hook.Path+"/zustellungen/erneut", "").Want(200).Has("anzahl", "0")
		l.Sleep(0)
		l.receiver.Want(603)
		l.state().Has("fehlschlaege", "0", "fehlgeschlagen", "0")
	})
}

func TestSwitchingOffByHandFailsThePendingAndLogsNewOnesAsFailed(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		l.receiver.Answer(Hang)
		l.publishMany(600, `{}`)
		l.turn(false)
		l.state().Has("zustand", "aus", "ausstehend", "0", "fehlgeschlagen", "600")
		l.publish()
		l.turn(true)
		l.Sleep(time.Hour)
		l.receiver.Want(32) // those in flight, which are not tried again
		l.state().Has("ausstehend", "0", "fehlgeschlagen", "601")
	})
}

func TestAResultAppliesOnlyToWhatWasSent(t *testing.T) {
	slowly := func(http.ResponseWriter, *http.Request) { time.Sleep(time.Second) }
	t.Run("arrived after switching off", func(t *testing.T) {
		inLab(t, func(_ *testing.T, l lab) {
			l.receiver.Answer(slowly)
			l.publish()
			l.turn(false)
			l.Sleep(time.Second)
			l.log("").Has("0.zustand", "zugestellt")
		})
	})
	t.Run("failed at a replaced address", func(t *testing.T) {
		inLab(t, func(_ *testing.T, l lab) {
			l.receiver.Answer(Hang)
			l.publish()
			moved := l.Receiver("http://moved.lan/")
			l.anna.Do("PATCH "+l.hook.Path, `{"url":"http://moved.lan/"}`).Want(200)
			l.Sleep(10 * time.Second)
			l.state().Has("fehlschlaege", "0")
			l.Sleep(66 * time.Second)
			moved.One()
		})
	})
	t.Run("deleted, and its row used again", func(t *testing.T) {
		inLab(t, func(t *testing.T, l lab) {
			l.receiver.Answer(slowly)
			l.publish()
			l.anna.Do("DELETE "+l.hook.Path, "").Want(204)
			l.hook = l.anna.EventWebhook("http://nobody.lan/", added)
			l.publish()
			l.Sleep(time.Second)
			l.log("").Has("0.zustand", "ausstehend")
			Equal(t, "attempts", l.count("attempts"), 1)
		})
	})
}
