package api_test

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/household/audit"
)

type decision struct {
	routes, callers string
	inMaintenance   bool
}

const levels = "zaehler lesen schreiben kalender werkbank ereignisse ueberwachung"

// decisions say who may call a route. The first that matches counts, and a route without one fails the test.
var decisions = []decision{
	{`GET /api/(gesundheit|openapi\.json)`, "nobody " + levels, true},
	{`(GET|POST) /api/anstoss/\{token\}`, "nobody " + levels, false},
	{`GET /api/v1/ich/(zaehler|zustand)`, "zaehler lesen schreiben werkbank", false},
	{`GET /api/v1/ich(/.+)?`, "lesen schreiben werkbank", false},
	{`\w+ /api/v1/ich/.+`, "schreiben werkbank", false},
	{`POST /api/v1/werkbank/.+/probe`, "werkbank", false},
	{`GET /api/v1/werkbank/zustand|GET /metrics`, "werkbank ueberwachung", true},
	{`\w+ /api/v1/werkbank/.+`, "werkbank", true},
	{`POST /api/v1/ereignisse`, "werkbank ereignisse", false},
}

var pathParameter = regexp.MustCompile(`\{\w+\}`)

func TestWhoMayCallEachRoute(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, carla := w.Admin("anna"), w.Admin("carla")
		type caller struct {
			*Client
			countsAs string
		}
		callers := map[string]caller{
			"no key": {w.Anonymous(), "nobody"}, "a made-up key": {&Client{World: w, Key: "dms_X"}, "nobody"},
			"a former admin's werkbank key":   {carla, "schreiben"},
			"a former admin's ereignisse key": {carla.WithLevel("ereignisse"), "barred"},
		}
		for level := range strings.FieldsSeq(levels) {
			callers[level] = caller{anna.WithLevel(level), level}
		}
		w.Check(w.App.Accounts.SetAdmin(audit.CommandLine, carla.User.ID, false))

		for _, route := range slices.Sorted(maps.Keys(operations(w))) {
			at := slices.IndexFunc(decisions, func(d decision) bool {
				return regexp.MustCompile("^(" + d.routes + ")$").MatchString(route)
			})
			if at < 0 {
				t.Errorf("%s: nobody has decided who may call it", route)
				continue
			}
			allowed, request := strings.Fields(decisions[at].callers), pathParameter.ReplaceAllString(route, "999")
			for name, c := range callers {
				got := c.Do(request, "")
				switch what := fmt.Sprintf("%s with %s", route, name); {
				case slices.Contains(allowed, c.countsAs) || slices.Contains(allowed, "nobody"):
					if got.Status == 401 || got.Status == 403 || got.Status >= 500 {
						t.Errorf("%s is refused with %d: %s", what, got.Status, got.Body)
					}
				case c.countsAs == "nobody":
					Equal(t, what, got.Status, http.StatusUnauthorized)
				default:
					Equal(t, what, got.Status, http.StatusForbidden)
				}
			}
			w.Check(w.App.Maintenance.Set("anna", true))
			Equal(t, route+" rests in maintenance",
				strings.Contains(anna.Do(request, "").Body, "is in maintenance mode"), !decisions[at].inMaintenance)
			w.Check(w.App.Maintenance.Set("anna", false))
			w.Sleep(time.Minute) // for the limit on bad keys
		}
	})
}

func TestAKeyAsPeoplePasteIt(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		key := w.User("ben").Key
		for _, header := range []string{"Bearer " + key, "bearer  " + key + " ", `Bearer "` + key + `"`} {
			w.Anonymous().Do("GET /api/v1/ich/", "", "Authorization", header).Want(200).
				Has("name", "ben", "schluessel.recht", "schreiben")
		}
		for _, header := range []string{key, "Basic " + key, "Bearer"} {
			refusal := w.Anonymous().Do("GET ich", "", "Authorization", header).Want(401, "Authorization: Bearer dms_")
			Equal(t, "challenge", refusal.Header.Get("WWW-Authenticate"), "Bearer")
		}
	})
}

func TestBadKeysAreSlowedPerAddressAndAValidOneNever(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben, stranger := w.User("ben"), &Client{World: w, Key: "dms_X"}
		exhaust := func() {
			for range 20 {
				stranger.Do("GET ich", "", "X-Forwarded-For", "203.0.113.1").Want(401)
			}
			stranger.Do("GET ich", "", "X-Forwarded-For", "203.0.113.1").Want(429)
			ben.Do("GET ich", "", "X-Forwarded-For", "203.0.113.1").Want(200)
		}
		exhaust()
		// The header of a stranger counts for nothing.
		stranger.Do("GET ich", "", "X-Forwarded-For", "203.0.113.2").Want(429)
		w.Sleep(time.Minute)
		stranger.Do("GET ich", "").Want(401)

		w.Flags.TrustedProxies = ClientAddress
		w.Restart()
		exhaust()
		stranger.Do("GET ich", "", "X-Forwarded-For", "203.0.113.2, 203.0.113.1").Want(429)
		stranger.Do("GET ich", "", "X-Forwarded-For", "203.0.113.2").Want(401)
	})
}
