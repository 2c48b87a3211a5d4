package web

import (
	"net/http"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/maintenance"
	"zaehlwerk/app/server/site"
	"zaehlwerk/views"
)

// access says who may use a route. The zero value admits nobody.
type access int

const (
	anyone access = iota + 1
	members
	admins
)

type handler func(*visit) error

type route struct {
	method, path string
	access       access
	handle       handler
	// again shows a refused form's page.
	again handler
	// parse reads a form's body. Without it, the body and its limit are left to the handler.
	parse handler
}

func page(path string, who access, show handler) route {
	return route{method: http.MethodGet, path: path, access: who, handle: show}
}

// form is a route that takes a form. If do fails with a fault, again shows it.
func form(path string, who access, do, again handler) route {
	return route{method: http.MethodPost, path: path, access: who, handle: do, again: again, parse: parseForm}
}

// upload is a form whose handler reads the body itself.
func upload(path string, who access, do, again handler) route {
	return form(path, who, do, again).parsedBy(nil)
}

func (r route) parsedBy(parse handler) route {
	r.parse = parse
	return r
}

func parseForm(v *visit) error {
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, site.MaxBody)
	if err := v.r.ParseForm(); err != nil {
		return site.BodyFault(err, "64 KB")
	}
	return nil
}

// groupPattern starts the routes on which a member acts for a group.
const groupPattern = account.GroupsPage + "/{gruppe}"

const contentPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func (s *handlers) serve(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("Referrer-Policy", "same-origin") // no-referrer would blank the Origin that forms are checked by
		w.Header().Set("Cache-Control", "no-store")
		v := &visit{handlers: s, w: w, r: r, status: http.StatusOK}
		if err := v.follow(route); err != nil {
			v.fail(err)
		}
	}
}

func (v *visit) follow(route route) error {
	if err := v.identify(); err != nil {
		return err
	}
	if route.access != anyone && v.user.ID == 0 {
		return v.redirect(signInFor(v.r))
	}
	return v.run(route)
}

// withGroups adds a group's twin of each route of the profile that a group has too.
func withGroups(routes []route) []route {
	for _, twin := range routes {
		if rest, shared := views.BelowProfile(twin.path); shared {
			twin.path = groupPattern + rest
			routes = append(routes, twin)
		}
	}
	return routes
}

func signInFor(r *http.Request) string {
	if r.Method != http.MethodGet {
		return views.SignInPath
	}
	return views.SignInFor(r.URL.RequestURI())
}

func (v *visit) run(route route) error {
	closed := route.access == members && v.inMaintenance
	switch {
	case route.access == 0, route.access == admins && !v.user.Admin:
		return fault.New(fault.Forbidden, "error.admins_only")
	case closed && !v.user.Admin && route.again == nil: // a form comes back with what was typed
		return maintenance.ErrActive
	case route.again != nil && v.origins.Check(v.r) != nil:
		return fault.New(fault.Forbidden, "form.cross_origin")
	}
	if err := v.enterGroup(); err != nil {
		return err
	}
	if route.again == nil {
		return route.handle(v)
	}
	if route.parse != nil {
		if err := route.parse(v); err != nil {
			return err
		}
	}
	// The page is not shown again: what was typed into it is another person's.
	if sender := v.given(views.SenderField); sender != nil && v.user.ID != 0 && *sender != v.user.ID.String() {
		return fault.New(fault.Conflict, "session.other_person", v.user.Name)
	}
	var err error = maintenance.ErrActive
	if !closed {
		err = route.handle(v)
	}
	if err == nil || fault.Is(err, fault.NotFound) {
		return err
	}
	status, f := site.Refusal(v.w, v.r, v.Log, err)
	v.status, v.refused = status, err
	v.refusal = views.Refusal{
		Action: views.ProfilePathOf(v.group.ID, v.r.URL.EscapedPath()), Values: v.r.PostForm,
		Field: f.Field, Problem: f.Message.In(v.language()),
	}
	v.offerToAsk(err)
	return route.again(v)
}
