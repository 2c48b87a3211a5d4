// Package web serves the pages. Its handlers parse, call and render.
//
// A file holds one page and the forms on it. A form that is taken leads on to
// a page; one that is refused shows its page again with all that was typed.
package web

import (
	"net/http"
	"path"
	"slices"

	"github.com/go-chi/chi/v5"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/memory"
	"zaehlwerk/app/server"
	"zaehlwerk/app/webhook/receiver"
	"zaehlwerk/static"
	"zaehlwerk/views"
)

type handlers struct {
	server.Services
	origins *http.CrossOriginProtection

	// What a session needs on its next page stays in memory, so that no secret is in a cookie or an address.
	flashes    memory.Held[string, views.Flash]
	progresses memory.Held[string, progress]
	logins     memory.Tickets[string, receiver.Login]
}

func (s *handlers) routes() []route {
	return withGroups(slices.Concat(
		signInRoutes(), passwordLinkRoutes(), profileRoutes(),
		overviewRoutes(), itemRoutes(), entryRoutes(), sourceRoutes(),
		webhookRoutes(), webhookFormRoutes(), alertRoutes(), reminderRoutes(),
		s.allWebhookRoutes(), s.placeRoutes(), s.requestRoutes(),
		calendarRoutes(), eventRoutes(), userRoutes(), auditRoutes(), upkeepRoutes(),
	))
}

// New makes the handler of all pages.
func New(services server.Services) http.Handler {
	s := &handlers{Services: services, origins: http.NewCrossOriginProtection()}
	if origin := s.Site.Origin(); origin != "" {
		// On plain http a browser sends no Sec-Fetch-Site, and a proxy may rewrite Host.
		_ = s.origins.AddTrustedOrigin(origin) // it was checked at the start
	}
	router := chi.NewRouter()
	for _, asset := range static.All {
		router.Get(asset.Path, packed(asset.ServeHTTP))
	}
	for _, route := range s.routes() {
		serve := s.serve(route)
		if route.path == views.OverviewPath {
			serve = packed(serve)
		}
		router.Method(route.method, route.path, serve)
		if route.method == http.MethodGet { // for monitors; chi's middleware for it would link in half a megabyte
			router.Head(route.path, serve)
		}
	}
	toFirstTab := func(v *visit) error { return v.redirect(views.AllWebhooksPath) }
	router.Get("/werkbank", s.serve(page("", admins, toFirstTab)))
	unknown := s.serve(page("", anyone, func(*visit) error { return fault.ErrNotFound }))
	router.NotFound(unknown)
	router.MethodNotAllowed(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			unknown(w, r)
			return
		}
		// A refused form leaves its own address in the browser, where a reload or a bookmark asks for it.
		page := s.Site.Path(pageAbove(router, r.URL.EscapedPath()))
		http.Redirect(w, r, page, http.StatusSeeOther) //nolint:gosec // the router has just matched it
	})
	return router
}

// pageAbove returns the nearest page on the way to an address.
func pageAbove(router chi.Routes, address string) string {
	for address != "/" && !router.Match(chi.NewRouteContext(), http.MethodGet, address) {
		address = path.Dir(address)
	}
	return address
}
