package web

import (
	"strings"
	"testing"

	"zaehlwerk/app/household/approval"
)

// open lists what needs no session. Everything else is for members, or for
// admins if it lies below /werkbank, so a new route cannot be open by accident.
var open = []string{
	"/anmelden", "/abmelden", "/passwort-vergessen", "/passwort/{token}", "/einrichten/{token}",
	"/sw.js", "/geraet/zustand",
}

func TestEveryRouteDecidesWhoMayCallIt(t *testing.T) {
	var s handlers
	s.Targets, s.Places = approval.Targets(approval.Dependencies{}, nil), approval.Sources(approval.Dependencies{})
	for _, r := range s.routes() {
		want := members
		if strings.HasPrefix(r.path, "/werkbank/") {
			want = admins
		}
		for _, path := range open {
			if r.path == path || strings.HasPrefix(r.path, path+"/") {
				want = anyone
			}
		}
		if r.access != want {
			t.Errorf("%s %s has access %d, want %d", r.method, r.path, r.access, want)
		}
		if r.method != "GET" && r.again == nil {
			t.Errorf("%s %s is not a form, so nothing checks its origin", r.method, r.path)
		}
	}
}

// Route is what tests outside the package see of a route.
type Route struct {
	Method, Path string
	Open, Admins bool
}

// Routes lists all routes.
func Routes() (routes []Route) {
	var s handlers
	s.Targets, s.Places = approval.Targets(approval.Dependencies{}, nil), approval.Sources(approval.Dependencies{})
	for _, r := range s.routes() {
		routes = append(routes, Route{r.method, r.path, r.access == anyone, r.access == admins})
	}
	return routes
}
