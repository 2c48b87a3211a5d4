// Package feed serves an account's deadlines as a calendar that phones subscribe to.
//
// Like a display, a feed has its key in its address, since calendar apps send no
// header. It is made anew for each request and stores nothing. The same list gives
// the same bytes, so a reader that sends the ETag back gets 304.
package feed

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/maintenance"
	"zaehlwerk/app/server"
	"zaehlwerk/app/server/site"
	"zaehlwerk/views"
)

type handlers struct{ server.Services }

// New makes the handler of all paths below [views.CalendarPath].
func New(services server.Services) http.Handler {
	s := &handlers{services}
	router := chi.NewRouter()
	router.Get(views.CalendarPath+"{file}", s.serve)
	router.Head(views.CalendarPath+"{file}", s.serve)
	return router
}

func (s *handlers) serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "private, no-cache")
	w.Header().Set("X-Robots-Tag", "noindex")
	content, err := s.read(r)
	if err != nil { // never an empty calendar, which would erase the reader's events
		status, f := site.Refusal(w, r, s.Log, err)
		http.Error(w, f.In(i18n.Negotiate(r.Header.Get("Accept-Language"))), status)
		return
	}
	sum := sha256.Sum256(content)
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sum[:16]))
	w.Header().Set("Content-Type", "text/calendar; charset=utf-8")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

func (s *handlers) read(r *http.Request) ([]byte, error) {
	key := strings.TrimSuffix(input.Unquote(site.Param(r, "file")), views.CalendarEnding)
	owner, err := s.Accounts.CalendarOwner(s.Site.Caller(r), key)
	if err != nil {
		return nil, err
	}
	if s.DB.Damage() != nil { // deadlines may be missing without any error, and the reader would erase them
		return nil, fault.New(fault.Unavailable, "error.database_damaged")
	}
	if err := maintenance.Refuse(s.DB); err != nil {
		return nil, err
	}
	p := &views.Page{Language: owner.Speaks(), Zone: s.Accounts.Zone(owner), Base: s.Site.Absolute(r, "")}
	events, err := s.eventsOf(owner, p)
	if err != nil {
		return nil, err
	}
	return encode(owner.ID, p.T("calendar.name", owner.Name), events), nil
}
