package mqtt_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
)

func (h home) traces() int {
	count, err := db.Value[int](h.App.DB, `SELECT count(*) FROM mqtt_traces`)
	h.Check(err)
	return count
}

func TestANewPrefixMovesTheSensorsAndClearsTheOldTopics(t *testing.T) {
	inHome(t, func(t *testing.T, h home) {
		before := h.sensors()[1]
		h.edit(`{"praefix":"haus/post/"}`)
		h.wantCurrent("haus/post")
		Equal(t, "wiped", h.wiped(), numbersTopic+" "+availabilityTopic+" "+stateTopic)
		Equal(t, "what is left of the old prefix", strings.Count(h.broker.Topics(), numbersTopic), 0)
		Equal(t, "unique id", h.sensors()[1].UniqueID, before.UniqueID)
		Equal(t, "state topic", h.sensors()[1].StateTopic, "haus/post")
	})
}

func TestWhatAWebhookLeavesIsCleared(t *testing.T) {
	for name, leave := range map[string]func(home){
		"deleted":        home.delete,
		"deleted, off":   func(h home) { h.edit(`{"aktiv":false}`); h.delete() },
		"another broker": func(h home) { h.edit(`{"url":"mqtt://other.lan"}`) },
		"another kind":   func(h home) { h.edit(`{"empfaenger":"standard","url":"http://nodered.lan"}`) },
		"account deleted": func(h home) {
			h.Check(h.App.Accounts.Delete(h.Admin("ben").User.Name, h.anna.User.ID))
			h.Sleep(10 * time.Second)
		},
	} {
		t.Run(name, func(t *testing.T) {
			inHome(t, func(t *testing.T, h home) {
				leave(h)
				Equal(t, "topics", h.broker.Topics(), "")
				Equal(t, "connections", h.broker.Connections(), 0)
				Equal(t, "traces", h.traces(), 0)
			})
		})
		t.Run(name+" while the broker is away", func(t *testing.T) {
			inHome(t, func(t *testing.T, h home) {
				h.Check(h.broker.Close())
				leave(h)
				h.Crash()
				h.Start()
				h.Sleep(30 * time.Minute)
				h.broker.Start()
				h.Sleep(6 * time.Minute)
				Equal(t, "topics", h.broker.Topics(), "")
			})
		})
	}
}

func TestTopicsThatAnotherWebhookHasTakenOverStay(t *testing.T) {
	inHome(t, func(t *testing.T, h home) {
		h.Check(h.broker.Close())
		h.delete()
		h.anna.WebhookFrom(draft + `}`)
		h.broker.Start()
		h.Sleep(10 * time.Minute)
		h.wantCurrent(numbersTopic)
		Equal(t, "wiped topics of the prefix", strings.Count(h.wiped(), numbersTopic), 0)
	})
}

func TestAnotherNameForTheBrokerClearsNothing(t *testing.T) {
	inHome(t, func(t *testing.T, h home) {
		h.edit(`{"url":"mqtt://` + h.Net.Dialled()[0].String() + `",` + login + `}`)
		h.wantCurrent(numbersTopic)
		Equal(t, "wiped", h.wiped(), "")
		Equal(t, "traces", h.traces(), 1)
	})
}

func TestClearingWaitsForApprovalAndTheEndOfMaintenance(t *testing.T) {
	inHome(t, func(t *testing.T, h home) {
		h.anna.Do("PUT werkbank/ziele", `[]`).Want(http.StatusOK)
		h.delete()
		h.Sleep(time.Hour)
		h.anna.Do("PUT werkbank/ziele", `["`+brokerURL+` mqtt"]`).Want(http.StatusOK)
		h.maintain(true)
		h.Sleep(time.Hour)
		Equal(t, "dials", len(h.Net.Dialled()), 1)
		h.maintain(false)
		h.Sleep(5 * time.Minute)
		Equal(t, "topics", h.broker.Topics(), "")
	})
}

func TestALockedWebhookClearsNothing(t *testing.T) {
	inHome(t, func(t *testing.T, h home) {
		h.anna.Do("PATCH werkbank/webhooks/"+h.hook.ID, `{"aktiv":false}`).Want(http.StatusOK)
		h.Sleep(10 * time.Second)
		h.delete()
		Equal(t, "dials", len(h.Net.Dialled()), 1)
		h.wantOffline()
	})
}

func TestABrokerThatNeverReturnsIsGivenUpWithItsLogin(t *testing.T) {
	inHome(t, func(t *testing.T, h home) {
		h.broker.Kill()
		h.delete()
		Equal(t, "traces", h.traces(), 1)
		h.Stop()
		h.SetClock(Epoch.AddDate(0, 0, 31))
		h.Start()
		h.Sleep(time.Minute)
		secrets, err := db.Value[int](h.App.DB, `SELECT count(*) FROM secrets WHERE id != 1`)
		h.Check(err)
		Equal(t, "secrets beside the canary", secrets, 0)
		Equal(t, "traces", h.traces(), 0)
	})
}

func TestANewSpellingAndANewPrefixLeaveNoOldTopics(t *testing.T) {
	for name, move := range map[string]func(h home, url string){
		"at once": func(h home, url string) { h.edit(`{"url":"` + url + `","praefix":"haus",` + login + `}`) },
		"the login only with the prefix": func(h home, url string) {
			h.edit(`{"url":"` + url + `"}`)
			h.edit(`{"praefix":"haus",` + login + `}`)
		},
		"the old spelling is no longer approved": func(h home, url string) {
			h.anna.Do("PUT werkbank/ziele", `["`+url+` mqtt"]`).Want(http.StatusOK)
			h.edit(`{"url":"` + url + `","praefix":"haus",` + login + `}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			inHome(t, func(t *testing.T, h home) {
				move(h, "mqtt://"+h.Net.Dialled()[0].String())
				h.Sleep(time.Minute)
				h.wantCurrent("haus")
				Equal(t, "what is left of the old prefix", strings.Count(h.broker.Topics(), numbersTopic), 0)
				Equal(t, "traces", h.traces(), 1)
			})
		})
	}
}
