package event_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func TestTheLogIsPagedAndFiltered(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		first, second := l.publish(), l.publish()
		l.breakReceiver()
		third := l.publish()
		l.log("?zustand=Ausstehend").Has("#", "1", "0.ereignis", third)
		page := l.log("?zustand=zugestellt&limit=1").Has("#", "1", "0.ereignis", second)
		next, _, _ := strings.Cut(strings.TrimPrefix(page.Header.Get("Link"), "<"+l.Base), ">")
		Equal(t, "link after the last page", l.anna.Do("GET "+next, "").Has("0.ereignis", first).Header.Get("Link"), "")
		l.anna.Do("GET "+l.hook.Path+"/zustellungen?zustand=weg", "").Want(422, "fehlgeschlagen")
		l.anna.Do("GET werkbank/ereignis-webhooks/99/zustellungen", "").Want(404)
	})
}

func TestTheWholeLogIsInOrderAcrossStatesAndPages(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		var published []string
		for range 3 {
			l.receiver.Answer(func(http.ResponseWriter, *http.Request) {})
			published = append(published, l.publish(), l.publish())
			l.breakReceiver()
			published = append(published, l.publish())
			l.turn(false)
			l.turn(true)
		}
		published = append(published, l.publish())
		l.state().Has("ausstehend", "1", "fehlgeschlagen", "3")
		var logged []string
		for next := l.hook.Path + "/zustellungen?limit=2"; next != ""; {
			page := l.anna.Do("GET "+next, "").Want(200)
			logged = append(logged, page.Get("0.ereignis"), page.Get("1.ereignis"))
			next, _, _ = strings.Cut(strings.TrimPrefix(page.Header.Get("Link"), "<"+l.Base), ">")
		}
		slices.Reverse(logged)
		Equal(t, "the log", strings.Join(logged, " "), strings.Join(published, " "))
	})
}

func TestTheDetailHasTheBodyAndAKilobyteOfEachReply(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		l.receiver.Answer(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusBadGateway)
			_, _ = io.WriteString(w, strings.Repeat("x", 2000))
		})
		sent := l.nextArrival()
		l.Sleep(66 * time.Second)
		l.anna.Do("GET "+l.hook.Path+"/zustellungen/"+sent.Header.Get("PollYou-Delivery"), "").Want(200).
			Has("rumpf", sent.Body, "verlauf.#", "2", "verlauf.0.versuch", "2", "verlauf.1.antwort",
				strings.Repeat("x", 1024))
	})
}

func TestAResendIsANewDeliveryOfTheSameEvent(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		first := l.nextArrival()
		resend := "/zustellungen/" + first.Header.Get("PollYou-Delivery") + "/erneut"
		for _, path := range []string{l.hook.Path, "werkbank"} {
			created := l.anna.Do("POST "+path+resend, "").Want(201).Has("zustand", "ausstehend", "ereignis", first.ID)
			l.Sleep(0)
			again := l.receiver.One()
			Equal(t, "body", again.Body, first.Body)
			Equal(t, "delivery", again.Header.Get("PollYou-Delivery"), created.Get("id"))
		}
		l.log("").Has("#", "3", "0.erneutGesendet", "false", "2.erneutGesendet", "true")
		l.anna.Do("POST "+l.anna.EventWebhook("http://other.lan/", added).Path+resend, "").Want(404)
		l.turn(false)
		l.anna.Do("POST "+l.hook.Path+resend, "").Want(409, "Switch it on")
	})
}

func TestTheTestEventGoesOutOnceAndCountsAsNoFailure(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		l.receiver.Answer(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "not now", http.StatusServiceUnavailable)
		})
		result := l.anna.Do("POST "+l.hook.Path+"/probe", "").Want(200).
			Has("ok", "false", "status", "503", "antwort", "not now\n", "art", "webhook.test")
		l.Sleep(day)
		got := l.receiver.One()
		wantSigned(t, got, l.hook.Secret)
		Equal(t, "body", got.Body, result.Get("rumpf"))
		wantIn(t, got.Body, `"endpoint":{"id":"1","url":"`+l.receiver.URL+`"}`)
		l.log("").Has("0.typ", "webhook.test", "0.zustand", "fehlgeschlagen")
		l.state().Has("fehlschlaege", "0", "fehlgeschlagen", "0")
		for range 30 {
			l.anna.Do("POST "+l.hook.Path+"/probe", "").Want(200)
		}
		l.anna.Do("POST "+l.hook.Path+"/probe", "").Want(429)
	})
}

func TestTheLogFindsAnEventOrADeliveryByItsID(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		wanted := l.publish()
		l.publish()
		l.Sleep(0)
		delivery := l.log("?suche=+"+strings.ToUpper(wanted)).Has("#", "1", "0.ereignis", wanted).Get("0.id")
		l.log("?suche="+delivery).Has("#", "1", "0.ereignis", wanted)
		l.log("?zustand=ausstehend&suche="+wanted).Has("#", "0")
		l.log("?suche=nonsense").Has("#", "0")
	})
}

func TestResendingAPendingDeliveryTakesItsPlace(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		l.receiver.Answer(Hang)
		l.publish()
		l.Sleep(0)
		resend := "POST " + l.hook.Path + "/zustellungen/" + l.log("").Get("0.id") + "/erneut"
		l.anna.Do(resend, "").Want(201)
		l.log("").Has("#", "1")
		l.Sleep(20 * time.Second)
		l.receiver.One()

		l.mendReceiver()
		l.anna.Do(resend, "").Want(201)
		l.Sleep(day)
		l.receiver.One()
		l.log("").Has("0.zustand", "zugestellt", "1.zustand", "fehlgeschlagen", "1.erneutGesendet", "true")
	})
}
