package webhook_test

import (
	"net/http"
	"strconv"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func TestEveryAttemptSaysSinceWhenTheNumbersAreStale(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		const header = "X-DMS-Veraltet"
		confirmed := h.refreshed()
		h.anna.Do("PUT ich/zahlen/scanner", `{"neuePost":0,"gueltig":3600}`).Want(200)
		since := strconv.FormatInt(h.Now().Add(time.Hour+10*time.Minute).Unix(), 10)
		h.Sleep(time.Hour + 9*time.Minute + time.Second)
		for _, refresh := range h.receiver.Want(69) {
			Equal(t, "before the grace has passed", refresh.Header.Get(header), "")
		}

		h.Sleep(2 * time.Minute)
		refresh := h.receiver.Want(2)[1]
		Equal(t, "a refresh", refresh.Header.Get(header), since)
		Equal(t, "its body", refresh.Body, confirmed.Body)
		h.anna.Do("POST "+h.hook.Path+"/probe", "").Want(200)
		Equal(t, "a probe", h.receiver.One().Header.Get(header), since)
		h.receiver.Answer(Status(http.StatusBadGateway))
		h.anna.Push(5)
		h.Sleep(3 * time.Second)
		Equal(t, "a message", h.receiver.One().Header.Get(header), since)

		h.anna.Do("PUT ich/zahlen/scanner", `{"neuePost":0}`).Want(200)
		h.Sleep(30 * time.Second)
		Equal(t, "its retry, once the source is back", h.receiver.One().Header.Get(header), "")
	})
}

func TestASharedSourceMarksTheNumbersOfThoseWhoCountIt(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		ben, clara := h.User("ben"), h.User("clara")
		group := h.Group("Haushalt", h.anna, ben)
		clara.Webhook(h.receiver.URL + "/clara")
		h.receiver.One()
		group.Do("PUT ich/zahlen/scanner", `{"neuePost":0,"gueltig":60}`).Want(200)
		since := strconv.FormatInt(h.Now().Add(11*time.Minute).Unix(), 10)
		h.Sleep(time.Hour)

		h.anna.Push(1)
		h.Sleep(3 * time.Second)
		Equal(t, "a member's mark", h.receiver.One().Header.Get("X-DMS-Veraltet"), since)
		clara.Push(1)
		h.Sleep(3 * time.Second)
		Equal(t, "an outsider's mark", h.receiver.One().Header.Get("X-DMS-Veraltet"), "")
	})
}
