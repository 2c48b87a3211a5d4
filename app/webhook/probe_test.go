package webhook_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func (h household) probe() Response { return h.anna.Do("POST "+h.hook.Path+"/probe", "") }

func (h household) patch(body string) Response {
	response := h.anna.Do("PATCH "+h.hook.Path, body)
	h.Sleep(0)
	return response
}

// slowly answers with a status after a while.
func slowly(d time.Duration, status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(d)
		w.WriteHeader(status)
	}
}

func TestAProbeShowsStatusDurationAndTheStartOfTheReply(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.receiver.Answer(func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(250 * time.Millisecond)
			_, _ = fmt.Fprint(w, strings.Repeat("x", 5000))
		})
		h.anna.Push(7)
		start := h.Now()
		reply := h.probe().Want(200)
		got := h.receiver.One()
		reply.Has("art", "probe", "ok", "true", "status", "200", "dauerMs", "250", "versuch", "1", "fehler", "null",
			"ereignis", got.ID, "rumpf", got.Body, "antwort", strings.Repeat("x", 1024))
		Equal(t, "time", got.At, start)
		Equal(t, "kind", got.Kind+" "+got.Header.Get("X-DMS-Art"), "probe probe")
		Equal(t, "neuePost", got.Counters.NewMail, 7)
		Equal(t, "signed", goodSignatures(t, got, h.hook.Secret), "own standard")
	})
}

func TestAFailedProbeIsNoFailureAndHasNoRetry(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		h.receiver.Answer(Status(500))
		h.probe().Want(200).Has("ok", "false", "status", "500")
		h.Sleep(time.Hour)
		h.receiver.One()
		h.state().Has("fehlschlaege", "0", "naechsterVersuch", "null", "letzteZustellung.ok", "true")
	})
}

func TestAProbeDoesNotCountForSpacing(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.probe().Want(200)
		h.anna.Push(1)
		h.Sleep(time.Minute)
		got := h.receiver.Want(2)
		Equal(t, "delay", got[1].At.Sub(got[0].At), 3*time.Second)
	})
}

func TestProbesAndAttemptsNeverOverlap(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.receiver.Answer(slowly(4*time.Second, 200))
		h.anna.Push(1)
		h.Sleep(4 * time.Second)
		var probes sync.WaitGroup
		for range 2 {
			probes.Go(func() { Equal(t, "status", h.probe().Status, 200) })
		}
		probes.Wait()
		got := h.receiver.Want(3)
		Equal(t, "the first probe's wait", got[1].At.Sub(got[0].At), 4*time.Second)
		Equal(t, "the second probe's wait", got[2].At.Sub(got[1].At), 4*time.Second)
	})
}

func TestAfterAProbeWithOtherNumbersTheOldOnesAreSentAgain(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.anna.Push(1)
		h.probe().Want(200)
		h.anna.Push(0)
		h.Sleep(time.Hour)
		Equal(t, "neuePost", h.receiver.Want(2)[1].Counters.NewMail, 0)

		h.probe().Want(200) // with the same numbers
		h.anna.Push(1)
		h.anna.Push(0)
		h.Sleep(time.Hour)
		Equal(t, "kind", h.receiver.One().Kind, "probe")
	})
}

func TestAGoodProbeMovesTheRetryUp(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		first := h.failOnce()
		h.Sleep(30*time.Second + time.Minute + 2*time.Minute + 10*time.Second)
		fourth := h.receiver.Want(3)[2]
		due := h.state().Get("naechsterVersuch")
		h.probe().Has("ok", "false")
		h.state().Has("naechsterVersuch", due)

		h.receiver.Answer(nil)
		h.probe().Has("ok", "true")
		h.Sleep(time.Hour)
		retry := h.receiver.Want(3)[2]
		Equal(t, "spacing", retry.At.Sub(fourth.At), 30*time.Second)
		Equal(t, "id", retry.ID, first.ID)
		Equal(t, "number", retry.Header.Get("X-DMS-Versuch"), "5")
	})
}

func TestAProbeWorksWhileOffButNotWhileLockedOrWithoutATarget(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		h.patch(`{"aktiv":false}`).Want(200)
		h.probe().Want(200).Has("ok", "true")
		h.state().Has("zustand", "aus")
		h.anna.Do("PUT werkbank/ziele", `[]`).Want(200)
		h.probe().Want(409, "no longer approved")
		h.anna.Do("PUT werkbank/ziele", `["http://nodered.lan:1880"]`).Want(200)
		h.anna.Do("PATCH werkbank/webhooks/"+h.hook.ID, `{"aktiv":false}`).Want(200)
		h.probe().Want(409, "locked")
		h.Sleep(time.Hour)
		h.receiver.One()
	})
}

func TestAWaitingProbeObeysARemovedTarget(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.receiver.Answer(Hang)
		h.anna.Push(1)
		h.Sleep(3 * time.Second)
		status := make(chan int)
		go func() { status <- h.probe().Status }()
		h.Sleep(time.Second)
		h.anna.Do("PUT werkbank/ziele", `[]`).Want(200)
		Equal(t, "status", <-status, 409)
		h.Sleep(time.Hour)
		h.receiver.One()
	})
}

func TestProbesAndEditsShareALimitPerUser(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		for i := range 15 {
			h.probe().Want(200)
			h.patch(fmt.Sprintf(`{"url":"%s/%d"}`, h.receiver.URL, i)).Want(200)
		}
		Equal(t, "Retry-After", h.probe().Want(429, "30").Header.Get("Retry-After"), "60")
		h.patch(`{"url":"http://elsewhere.lan"}`).Want(429)
		h.anna.Do("GET werkbank/ziele", "").Lacks("elsewhere")
		h.patch(`{"name":"Küche"}`).Want(200).Has("url", h.receiver.URL+"/14")
		h.receiver.Want(30)

		ben := h.User("ben")
		ben.Do("POST "+ben.Webhook(h.receiver.URL).Path+"/probe", "").Want(200)
		h.Sleep(time.Minute)
		h.probe().Want(200)
	})
}
