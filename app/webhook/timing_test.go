package webhook_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

// household is a world after [World.MoveIn].
type household struct {
	*World
	anna     *Client
	receiver *Receiver
	hook     Hook
}

func inHousehold(t *testing.T, test func(t *testing.T, h household)) {
	t.Helper()
	Run(t, func(t *testing.T, w *World) {
		h := household{World: w}
		h.anna, h.receiver, h.hook = w.MoveIn()
		test(t, h)
	})
}

// failOnce leaves the webhook on the ladder's first step, and returns the attempt that failed.
func (h household) failOnce() Arrival {
	h.receiver.Answer(Status(http.StatusInternalServerError))
	h.anna.Push(1)
	h.Sleep(3 * time.Second)
	return h.receiver.One()
}

func (h household) state() Response { return h.anna.Do("GET "+h.hook.Path, "").Want(200) }

var ladder = []time.Duration{
	30 * time.Second, time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 4 * time.Hour, 6 * time.Hour, 8 * time.Hour,
}

func TestLaterChangesDoNotExtendTheWait(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		start := h.Now()
		h.anna.Push(1)
		h.Sleep(2 * time.Second)
		h.anna.Push(2)
		h.Sleep(time.Hour)
		got := h.receiver.One()
		Equal(t, "delay", got.At.Sub(start), 3*time.Second)
		Equal(t, "neuePost", got.Counters.NewMail, 2)
	})
}

func TestTwentyLettersGiveTwoMessagesThirtySecondsApart(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		for i := range 20 {
			h.anna.Push(i + 1)
			h.Sleep(700 * time.Millisecond)
		}
		h.Restart()
		h.Sleep(time.Hour)
		got := h.receiver.Want(2)
		Equal(t, "spacing", got[1].At.Sub(got[0].At), 30*time.Second)
		Equal(t, "neuePost", got[1].Counters.NewMail, 20)
	})
}

func TestAChangeThatIsTakenBackSendsNothing(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		h.anna.Push(1)
		h.anna.Push(0)
		h.Sleep(time.Hour)
		h.receiver.Want(0)
	})
}

func TestAfterAFailureEvenTheOldNumbersAreSent(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		failed := h.failOnce()
		h.receiver.Answer(nil)
		h.anna.Push(0)
		h.Sleep(time.Hour)
		got := h.receiver.One()
		Equal(t, "neuePost", got.Counters.NewMail, 0)
		differ(t, "the id", got.ID, failed.ID)
		Equal(t, "its place on the ladder", got.Header.Get("X-DMS-Versuch"), "2")
		Equal(t, "delay", got.At.Sub(failed.At), 30*time.Second)
	})
}

func TestTheWholeLadder(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.receiver.Answer(Hang)
		h.anna.Push(1)
		h.Sleep(48 * time.Hour)
		got := h.receiver.Want(12)
		for i, delay := range ladder {
			Equal(t, "delay after a 5 s attempt", got[i+1].At.Sub(got[i].At), 5*time.Second+delay)
			Equal(t, "body", got[i+1].Body, got[0].Body)
			Equal(t, "number", got[i+1].Header.Get("X-DMS-Versuch"), strconv.Itoa(i+2))
			Equal(t, "signed time", got[i+1].Header.Get("X-DMS-Zeit"), strconv.FormatInt(got[i+1].At.Unix(), 10))
		}
		h.state().Has("zustand", "abgeschaltet", "aktiv", "false", "fehlschlaege", "12", "naechsterVersuch", "null",
			"letzteZustellung.dauerMs", "5000", "letzteZustellung.status", "null").Want(200, "http response")
		Equal(t, "times that the log says it fails", strings.Count(h.Log(), "is failing"), 1)

		h.receiver.Answer(nil)
		h.anna.Do("PATCH "+h.hook.Path, `{"aktiv":true}`).Want(200)
		h.Sleep(0)
		again := h.receiver.One()
		differ(t, "the id", again.ID, got[0].ID)
		Equal(t, "number", again.Header.Get("X-DMS-Versuch"), "1")
	})
}

func TestAChangeDuringAnAttemptFollowsAfterTheSpacing(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.receiver.Answer(func(http.ResponseWriter, *http.Request) { time.Sleep(4 * time.Second) })
		h.anna.Push(1)
		h.Sleep(4 * time.Second)
		h.anna.Push(2)
		h.Sleep(time.Hour)
		got := h.receiver.Want(2)
		Equal(t, "spacing", got[1].At.Sub(got[0].At), 30*time.Second)
		Equal(t, "neuePost", got[1].Counters.NewMail, 2)
	})
}

func TestAChangeJustAsTheDispatcherGoesIdle(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		for i := range 50 {
			// The dispatcher's look at the clock falls on the same instant, once a minute after its last turn.
			time.Sleep(time.Minute)
			start := h.Now()
			h.anna.Push(i + 1)
			h.Sleep(3 * time.Second)
			Equal(t, "delay", h.receiver.One().At.Sub(start), 3*time.Second)
		}
	})
}

func TestHangingReceiversDelayNoOther(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		receiver := w.Receiver("http://nodered.lan")
		var users []*Client
		for i := range 30 {
			users = append(users, w.Admin("user"+strconv.Itoa(i)))
			for range 10 {
				users[i].Webhook(receiver.URL + "/hang")
			}
		}
		healthy := w.Admin("anna")
		healthy.Webhook(receiver.URL + "/healthy")
		w.Sleep(time.Minute)
		receiver.Want(301)
		receiver.Answer(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/hang" {
				Hang(w, r)
			}
		})
		for _, user := range users {
			user.Push(1)
		}
		w.Sleep(time.Second)
		start := w.Now()
		healthy.Push(1)
		w.Sleep(3 * time.Second)
		last := receiver.Want(301)[300]
		Equal(t, "path", last.URI, "/healthy")
		Equal(t, "delay", last.At.Sub(start), 3*time.Second)
	})
}

func TestMaintenancePausesAndUsesUpNoAttempt(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		failed := h.failOnce()
		h.anna.Do("PUT werkbank/wartung", `{"aktiv":true}`).Want(200)
		h.Restart()
		h.Sleep(48 * time.Hour)
		h.receiver.Want(0)
		Equal(t, "Retry-After", h.anna.Do("GET ich/zaehler", "").Want(503).Header.Get("Retry-After"), "60")
		h.Anonymous().Do("GET /api/gesundheit", "").Want(503, `"seit"`).Has("ok", "false", "zustand", "wartung")

		h.anna.Do("PUT werkbank/wartung", `{"aktiv":false}`).Want(200)
		h.Sleep(0)
		got := h.receiver.One()
		Equal(t, "id", got.ID, failed.ID)
		Equal(t, "number", got.Header.Get("X-DMS-Versuch"), "2")
	})
}
