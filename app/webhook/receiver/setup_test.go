package receiver_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/webhook/receiver"
)

// recipe is how Anna sets one kind up.
type recipe struct {
	url    string
	login  receiver.Login
	system func() system
	// name is what the receiver calls a number.
	name func(counter.Name) string
	// requests is how many an attempt takes.
	requests int
}

func named(format string) func(counter.Name) string {
	return func(name counter.Name) string { return fmt.Sprintf(format, name) }
}

func labelled(format string, language i18n.Language) func(counter.Name) string {
	return func(name counter.Name) string { return fmt.Sprintf(format, name.Label().In(language)) }
}

var (
	token    = receiver.Login{Token: goodToken}
	password = receiver.Login{User: goodUser, Password: goodPassword}
)

var recipes = map[string]recipe{
	"standard": {
		"http://nodered.lan:1880/zaehlwerk", token, func() system { return &endpoint{} },
		named("%s"), 1,
	},
	"homeassistant": {
		"http://ha.lan:8123", token, func() system { return &homeAssistant{} },
		labelled("Zählwerk anna %s", i18n.English), 1,
	},
	"homey": {
		"http://homey.lan/webhook?event=post", token, func() system { return &homeyFlows{} },
		named("post $.%s"), 1,
	},
	"homey-variablen": {
		"http://homey.lan", token, func() system { return &homeyLogic{} },
		labelled("Zählwerk anna %s", i18n.German), 5,
	},
	"iobroker": {
		"http://iobroker.lan:8087", password, func() system { return &simpleAPI{} },
		named("0_userdata.0.zaehlwerk.anna.%s"), 1,
	},
	"openhab": {
		"http://openhab.lan:8080", token, func() system { return &openHAB{} },
		named("Zaehlwerk_anna_%s"), 4,
	},
	"mqtt": {
		"mqtt://broker.lan", password, func() system { return &broker{} },
		named("%s"), 8,
	},
	"ntfy": {
		"http://ntfy.lan/post", token, func() system { return &ntfyServer{} },
		named("%s"), 1,
	},
}

// script makes a receiver break down after a number of requests.
type script struct {
	mu           sync.Mutex
	broken, hang bool
	spare        int
}

func (s *script) breakAfter(requests int, hang bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.broken, s.hang, s.spare = true, hang, requests
}

func (s *script) mend() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.broken = false
}

func (s *script) next() (proceed, hang bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spare--
	proceed = !s.broken || s.spare >= 0
	return proceed, !proceed && s.hang
}

// home is Anna with a webhook to a running receiver.
type home struct {
	*World
	recipe
	script *script
	system system
	// wire is nil for MQTT.
	wire *Receiver
	anna *Client
	hook Hook
}

// inHome runs a test once the webhook's first message has arrived and its spacing has passed.
func inHome(t *testing.T, kind string, test func(t *testing.T, h home)) {
	t.Helper()
	inNewHome(t, kind, func(t *testing.T, h home) {
		if handover := h.anna.Do("GET "+h.hook.Path+"/vorlage", ""); handover.Status == http.StatusOK {
			h.Check(h.system.install(handover.Body))
		}
		h.edit(`{"aktiv":true}`)
		h.Sleep(time.Minute)
		h.wantShown(counter.Numbers{})
		if h.wire != nil {
			h.wire.Take()
		}
		test(t, h)
	})
}

// inNewHome runs a test with the webhook still off, and nothing set up at the receiver.
func inNewHome(t *testing.T, kind string, test func(t *testing.T, h home)) {
	t.Helper()
	Run(t, func(t *testing.T, w *World) {
		recipe, ok := recipes[kind]
		if !ok {
			t.Fatalf("the kind %s needs a recipe and a stand-in", kind)
		}
		h := home{World: w, recipe: recipe, script: &script{}, system: recipe.system(), anna: w.Admin("anna")}
		switch system := h.system.(type) {
		case *broker:
			system.start(w, h.url, h.script)
		case http.Handler:
			h.wire = w.Receiver(h.url)
			h.wire.Answer(h.script.before(system))
		}
		h.hook = h.anna.WebhookFrom(fmt.Sprintf(`{"empfaenger":%q,"url":%q,"zugang":%s,"aktiv":false}`,
			kind, h.url, asJSON(h.login)))
		test(t, h)
	})
}

// before also plays the proxy that turns a wrong login away where the receiver has none of its own.
func (s *script) before(system http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		proceed, hang := s.next()
		switch system.(type) {
		case *endpoint, *homeAssistant, *homeyFlows:
			if !hasToken(r) {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
		}
		switch {
		case hang:
			Hang(w, r)
		case proceed:
			system.ServeHTTP(w, r)
		default:
			w.WriteHeader(http.StatusInternalServerError)
		}
	}
}

func asJSON[T any](value T) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func (h home) edit(fields string) Response {
	h.T.Helper()
	edited := h.anna.Do("PATCH "+h.hook.Path, fields).Want(http.StatusOK)
	h.Sleep(0)
	return edited
}

// push changes the numbers and lets the wait pass.
func (h home) push(numbers counter.Numbers) {
	h.T.Helper()
	h.anna.Do("PUT ich/zahlen/test", asJSON(numbers)).Want(http.StatusOK)
	h.Sleep(3 * time.Second)
}

func (h home) state() Response { return h.anna.Do("GET "+h.hook.Path, "").Want(http.StatusOK) }

func (h home) probe() Response {
	return h.anna.Do("POST "+h.hook.Path+"/probe", "").Want(http.StatusOK)
}

func (h home) handover() string {
	return h.anna.Do("GET "+h.hook.Path+"/vorlage", "").Want(http.StatusOK).Body
}

func (h home) wantShown(numbers counter.Numbers) {
	h.T.Helper()
	for _, name := range counter.Names {
		Equal(h.T, h.name(name), h.system.shows(h.name(name)), fmt.Sprint(numbers.Get(name)))
	}
}

func (h home) wantFailure(texts ...string) {
	h.T.Helper()
	cause := h.state().Has("fehlschlaege", "1", "letzteZustellung.ok", "false").Get("letzteZustellung.fehler")
	for _, text := range texts {
		if !strings.Contains(cause, text) {
			h.T.Errorf("the cause %q lacks %q", cause, text)
		}
	}
}

func TestHomeAssistantsSensorsDifferBetweenAccountsAndInstances(t *testing.T) {
	ids := map[string]bool{}
	for _, name := range []string{"anna", "ben"} {
		Run(t, func(_ *testing.T, w *World) {
			owner := w.Admin(name)
			hook := owner.WebhookFrom(`{"empfaenger":"homeassistant","url":"http://ha.lan:8123","aktiv":false}`)
			text := owner.Browser().Get("/profil/benachrichtigungen/"+hook.ID+"/vorlage").Want(200, "Zählwerk "+name)
			ids[regexp.MustCompile(`unique_id: .*`).FindString(text.Body)] = true
		})
	}
	Equal(t, "different ids of two instances' first webhooks", len(ids), 2)
}
