// Package display serves the four numbers to a wall tablet or a dashboard's frame.
//
// A display has its key in its address, since a frame of another origin gets no cookie. So it stands apart from the
// pages: it knows no session, may be framed, and sends no referrer.
package display

import (
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"zaehlwerk/app/server"
	"zaehlwerk/app/server/site"
	"zaehlwerk/static"
	"zaehlwerk/views"
)

const (
	pattern = views.DisplayPath + "{key}"
	// livePath, below a display, is where its script asks for the next board.
	livePath = "/stand"

	contentPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
		"manifest-src 'self'; form-action 'none'; base-uri 'none'"
)

type handlers struct {
	server.Services
	stopping <-chan struct{}
	// waiting has a token for each request that waits for a change.
	waiting chan struct{}
}

// New makes the handler of all paths below [views.DisplayPath]. stopping is closed when the server shuts down.
func New(services server.Services, stopping <-chan struct{}) http.Handler {
	s := &handlers{Services: services, stopping: stopping, waiting: make(chan struct{}, maxWaiting)}
	router := chi.NewRouter()
	router.Use(withHeaders)
	router.Get(pattern, s.page)
	router.Head(pattern, s.page)
	router.Get(pattern+livePath, s.live)
	for _, asset := range static.OfDisplay {
		router.Get(pattern+asset.Path, asset.ServeHTTP)
	}
	return router
}

func withHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("X-Robots-Tag", "noindex")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// page has the script even if it shows a refusal, so that it comes back by itself once the cause is gone.
func (s *handlers) page(w http.ResponseWriter, r *http.Request) {
	status := http.StatusOK
	shown, err := s.look(r)
	if err != nil {
		status, shown = s.refusal(w, r, err)
	}
	p := shown.page
	p.Base, p.Path = s.Site.Path(""), views.DisplayPath+url.PathEscape(site.Param(r, "key"))
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_ = views.Display(p, p.Path+livePath, shown.update).Render(r.Context(), w) // it fails only if the browser has gone
}

// live answers the script. An outage has no body, so that the display keeps its numbers.
func (s *handlers) live(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", "*") // a sandboxed frame has no origin of its own
	status := http.StatusOK
	shown, err := s.awaitChange(r, r.URL.Query().Get("bekannt"))
	if err != nil {
		status, shown = s.refusal(w, r, err)
		shown.update.Pause = pauseWhenRefused.Milliseconds()
	}
	if status >= http.StatusInternalServerError {
		w.WriteHeader(status)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(shown.update) // it fails only if the browser has gone
}
