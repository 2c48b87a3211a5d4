// Package api is the JSON interface. Its handlers parse, call and render.
//
// One table of routes gives the router, the rule on who may call what, and the
// OpenAPI description, so the three cannot disagree.
package api

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/server"
)

var methods = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}

type handlers struct {
	server.Services
	stalled func() time.Time
}

func (s *handlers) routes() []route {
	return slices.Concat(
		s.healthRoutes(), s.stateRoutes(),
		s.counterRoutes(), s.itemRoutes(), s.entryRoutes(), s.sourceRoutes(), s.webhookRoutes(), s.alertRoutes(),
		s.dailyMailRoutes(), s.groupRoutes(),
		s.workbenchRoutes(), s.eventRoutes(), s.metricsRoutes(), s.descriptionRoutes(),
	)
}

// New makes the handler of /api and /metrics. stalled returns since when delivery has stood still, or the zero time.
func New(services server.Services, stalled func() time.Time) http.Handler {
	s := &handlers{services, stalled}
	router := chi.NewRouter()
	for _, route := range s.routes() {
		router.Method(route.method, route.path, s.serve(route))
		if route.method == http.MethodGet { // for monitors; chi's middleware for it would link in half a megabyte
			router.Head(route.path, s.serve(route))
		}
		if route.anyOrigin {
			router.Options(route.path, preflight)
		}
	}
	router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		s.newCall(w, r).fail(fault.New(fault.NotFound, "api.no_route"))
	})
	router.MethodNotAllowed(func(w http.ResponseWriter, r *http.Request) {
		for _, method := range methods {
			if router.Match(chi.NewRouteContext(), method, r.URL.EscapedPath()) {
				w.Header().Add("Allow", method)
			}
		}
		c := s.newCall(w, r)
		allowed := strings.Join(w.Header().Values("Allow"), ", ")
		c.reply(http.StatusMethodNotAllowed, problem{i18n.M("api.no_method", allowed).In(c.language())})
	})
	return router
}
