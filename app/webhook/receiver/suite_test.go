package receiver_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/signature"
	"zaehlwerk/app/webhook/receiver"
)

var some = counter.Numbers{NewMail: 4, ToDo: 3, Upcoming: 2, Overdue: 1}

// typedKinds are those whose address is typed. A device has no login and no form, and tests of its own.
var typedKinds = slices.DeleteFunc(slices.Clone(receiver.Kinds), func(kind receiver.Kind) bool {
	return kind.Traits().Device
})

func forEveryKind(t *testing.T, test func(t *testing.T, h home)) {
	t.Helper()
	for _, kind := range typedKinds {
		t.Run(kind.Traits().Name, func(t *testing.T) { inHome(t, kind.Traits().Name, test) })
	}
}

func TestTheNumbersArrive(t *testing.T) {
	forEveryKind(t, func(t *testing.T, h home) {
		h.push(some)
		h.wantShown(some)
		h.state().Has("fehlschlaege", "0", "letzteZustellung.ok", "true", "hatZugang", "true").Lacks(goodToken,
			goodPassword)
		h.probe().Has("ok", "true")
		if h.wire == nil {
			return
		}
		for _, request := range h.wire.Want(2 * h.requests) {
			if err := signature.Verify(h.hook.Secret, request.Header, []byte(request.Body), h.Now()); err != nil {
				t.Errorf("%s %s: %v", request.Method, request.URI, err)
			}
		}
	})
}

func TestARefusedLoginIsNamedAndMended(t *testing.T) {
	forEveryKind(t, func(t *testing.T, h home) {
		h.edit(`{"zugang":{"benutzer":"zaehlwerk","passwort":"falsch"}}`)
		h.wantFailure(map[bool]string{true: "API key", false: "login"}[h.url == recipes["homey-variablen"].url])
		h.push(some)
		h.Sleep(time.Minute)
		h.wantShown(counter.Numbers{})

		h.edit(`{"zugang":` + asJSON(h.login) + `}`)
		h.wantShown(some)
		if log := h.Log(); strings.Contains(log, "falsch") || strings.Contains(log, goodToken) ||
			strings.Contains(log, goodPassword) {
			t.Error("a login is in the log")
		}
	})
}

func TestASilentLastRequestEndsAfterFiveSeconds(t *testing.T) {
	forEveryKind(t, func(_ *testing.T, h home) {
		h.script.breakAfter(h.requests-1, true)
		h.push(some)
		h.Sleep(5 * time.Second)
		h.wantFailure("no reply came within 5 s")
		h.state().Has("letzteZustellung.dauerMs", "5000")

		h.script.mend()
		h.Sleep(30 * time.Second)
		h.wantShown(some)
	})
}

func TestTheRequestsOfAnAttemptShareItsFiveSeconds(t *testing.T) {
	inHome(t, "openhab", func(_ *testing.T, h home) {
		h.wire.Answer(func(http.ResponseWriter, *http.Request) { time.Sleep(2 * time.Second) })
		h.push(some)
		h.Sleep(10 * time.Second)
		h.wantFailure("within 5 s")
		h.wire.Want(3)
	})
}

func TestAFailureHalfwayFailsTheAttemptAndAllIsSentAgain(t *testing.T) {
	forEveryKind(t, func(_ *testing.T, h home) {
		h.script.breakAfter(h.requests/2, false)
		h.push(some)
		h.Sleep(time.Second) // the MQTT client may sit on a message that long while its connection breaks
		h.wantFailure()

		h.script.mend()
		h.Sleep(30 * time.Second)
		h.wantShown(some)
		h.state().Has("fehlschlaege", "0", "letzteZustellung.versuch", "2")
	})
}

func TestHalfOfTheNewNumbersIsTakenBackWhenTheOldOnesReturn(t *testing.T) {
	for _, kind := range []string{"homey-variablen", "openhab", "mqtt"} {
		t.Run(kind, func(t *testing.T) {
			inHome(t, kind, func(t *testing.T, h home) {
				h.script.breakAfter(2, false)
				h.push(some)
				Equal(t, "the first number", h.system.shows(h.name(counter.NewMail)), "4")
				h.script.mend()
				h.push(counter.Numbers{})
				h.Sleep(30 * time.Second)
				h.wantShown(counter.Numbers{})
			})
		})
	}
}

func TestACrashInTheMiddleOfAnAttemptLosesNothing(t *testing.T) {
	forEveryKind(t, func(_ *testing.T, h home) {
		h.script.breakAfter(h.requests/2, true)
		h.push(some)
		h.Crash()
		h.script.mend()
		h.Start()
		h.Sleep(30 * time.Second)
		h.wantShown(some)
		h.state().Has("fehlschlaege", "0", "letzteZustellung.versuch", "1")
	})
}

func TestARestartSendsNothingThatHasArrived(t *testing.T) {
	forEveryKind(t, func(_ *testing.T, h home) {
		h.push(some)
		h.Restart()
		h.Sleep(time.Hour)
		h.anna.Do("GET "+h.hook.Path+"/zustellungen", "").Has("#", "2")
	})
}

func TestOnlyTheSignedPostGoesToAPlainlyApprovedTarget(t *testing.T) {
	for kind, recipe := range recipes {
		t.Run(kind, func(t *testing.T) {
			Run(t, func(_ *testing.T, w *World) {
				anna, ben := w.Admin("anna"), w.User("ben")
				draft := fmt.Sprintf(`{"empfaenger":%q,"url":%q,"aktiv":false}`, kind, recipe.url)
				origin := anna.Do("PUT werkbank/ziele", asJSON([]string{recipe.url})).Want(http.StatusOK).Get("0")
				if kind != "standard" && kind != "homeassistant" {
					ben.Do("POST ich/webhooks", draft).Want(http.StatusUnprocessableEntity, origin+" "+kind)
					anna.Do("PUT werkbank/ziele", asJSON([]string{origin + " " + kind})).Want(http.StatusOK)
				}
				ben.Do("POST ich/webhooks", draft).Want(http.StatusCreated)
			})
		})
	}
}

func TestEveryKindHasItsSentencesAndAnExampleThatItTakes(t *testing.T) {
	for _, kind := range typedKinds {
		traits := kind.Traits()
		parts := []string{"label", "about", "url_hint", "login_hint", "steps"}
		for _, part := range parts {
			if key := "receiver." + traits.Name + "." + part; i18n.M(key).In(i18n.German) == key {
				t.Errorf("the catalog lacks %s", key)
			}
		}
		if _, err := tidied(traits.Name, traits.Example); err != nil {
			t.Errorf("%s: %v", traits.Example, err)
		}
	}
}

func TestARedirectShowsAdminsNoNumbers(t *testing.T) {
	for _, kind := range typedKinds {
		if kind.Traits().Broker {
			continue
		}
		t.Run(kind.Traits().Name, func(t *testing.T) {
			inHome(t, kind.Traits().Name, func(_ *testing.T, h home) {
				h.wire.Answer(func(w http.ResponseWriter, r *http.Request) {
					http.Redirect(w, r, "https://moved.lan"+r.RequestURI, http.StatusMovedPermanently)
				})
				h.push(counter.Numbers{NewMail: 987654})
				h.wantFailure("https://moved.lan/")
				h.Admin("ben").Do("GET werkbank/webhooks", "").Want(http.StatusOK, "https://moved.lan/").Lacks("987654")
			})
		})
	}
}
