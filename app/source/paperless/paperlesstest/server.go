// Package paperlesstest is a stand-in for Paperless-ngx. It lists and changes
// documents as versions 2.20 and 3.0 do, which includes ignoring what they
// ignore and misleading where they mislead.
package paperlesstest

import (
	"compress/gzip"
	"encoding/json"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The versions whose replies the stand-in follows.
const (
	V2 = "2.20.15"
	V3 = "3.0.5"
)

// Server is an [http.Handler] that answers as Paperless does.
type Server struct {
	mu   sync.Mutex
	data Data
	// working is true while the worker has a document.
	working bool
}

// NewServer makes a server of that version with the [Household].
func NewServer(version string) *Server {
	s := &Server{data: Household()}
	s.data.Version = version
	return s
}

// Change changes the server between two requests.
func (s *Server) Change(change func(*Data)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.data)
	s.wakeWorker()
}

// object is a JSON object.
type object = map[string]any

// call is a request whose token was accepted.
type call struct {
	*Data
	r          *http.Request
	account    Account
	apiVersion int
}

// html is a reply that is no JSON.
type html string

// late is a reply that takes a while.
type late struct {
	page  html
	delay time.Duration
}

type route struct {
	// permission is empty if the route needs none, or checks for itself.
	permission string
	answer     func(call) (int, any)
}

var routes = map[string]route{
	"GET /api/documents/":            {"view_document", call.documents},
	"GET /api/tags/":                 {"view_tag", call.tags},
	"GET /api/custom_fields/":        {"view_customfield", call.fields},
	"GET /api/correspondents/":       {"view_correspondent", call.correspondents},
	"GET /api/ui_settings/":          {"view_uisettings", call.settings},
	"GET /api/statistics/":           {"", call.statistics},
	"GET /api/workflows/":            {"view_workflow", call.workflows},
	"POST /api/workflows/":           {"add_workflow", call.createWorkflow},
	"POST /api/tags/":                {"add_tag", call.createTag},
	"POST /api/custom_fields/":       {"add_customfield", call.createField},
	"POST /api/documents/bulk_edit/": {"", call.bulkEdit},
	"PATCH /api/documents/{id}/":     {"change_document", call.patch},
}

var idInPath = regexp.MustCompile(`/\d+/$`)

// smallestPacked is the size from which Django packs a reply.
const smallestPacked = 200

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status, body := s.answer(w.Header(), r)
	if len(body) < smallestPacked || !strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.WriteHeader(status)
		_, _ = w.Write(body) // it fails only if the caller has gone
		return
	}
	w.Header().Set("Content-Encoding", "gzip")
	w.WriteHeader(status)
	packer := gzip.NewWriter(w)
	_, _ = packer.Write(body)
	_ = packer.Close()
}

func (s *Server) answer(header http.Header, r *http.Request) (int, []byte) {
	var status int
	var value any
	s.Change(func(d *Data) { status, value = d.serve(header, r) })
	if reply, isLate := value.(late); isLate {
		time.Sleep(reply.delay)
		value = reply.page
	}
	if page, isHTML := value.(html); isHTML {
		header.Set("Content-Type", "text/html; charset=utf-8")
		return status, []byte(page)
	}
	header.Set("Content-Type", "application/json")
	body, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return status, body
}

func (d *Data) serve(header http.Header, r *http.Request) (int, any) {
	path, below := strings.CutPrefix(r.URL.Path, d.SubPath)
	route, known := routes[r.Method+" "+idInPath.ReplaceAllString(path, "/{id}/")]
	if !known || !below {
		header.Set("Location", d.SubPath+"/accounts/login/?next="+r.URL.Path)
		return http.StatusFound, html("")
	}
	oldest, newest := 1, 9
	if d.atLeast(3, 0) {
		oldest, newest = 9, 10
	}
	c := call{Data: d, r: r, apiVersion: newest}
	accepted, parameters, _ := mime.ParseMediaType(r.Header.Get("Accept"))
	if !slices.Contains([]string{"", "*/*", "application/json"}, accepted) {
		return http.StatusNotAcceptable, object{"detail": "Could not satisfy the request Accept header."}
	}
	if parameters["version"] != "" {
		c.apiVersion, _ = strconv.Atoi(parameters["version"])
		if c.apiVersion < oldest || c.apiVersion > newest {
			return http.StatusNotAcceptable, object{"detail": `Invalid version in "Accept" header.`}
		}
	}
	account, refusal := d.authenticate(r.Header.Get("Authorization"))
	if refusal != "" {
		if d.RemoteUserAPI {
			return http.StatusForbidden, object{"detail": refusal}
		}
		header.Set("WWW-Authenticate", "Token")
		return http.StatusUnauthorized, object{"detail": refusal}
	}
	header.Set("X-Version", d.Version)
	header.Set("X-Api-Version", strconv.Itoa(newest))
	c.account = account
	if route.permission != "" && !c.may(route.permission) {
		return http.StatusForbidden, notAllowed
	}
	return route.answer(c)
}

var notAllowed = object{"detail": "You do not have permission to perform this action."}

func (c call) may(permission string) bool {
	return c.account.Superuser || slices.Contains(c.account.Permissions, permission)
}

func (d *Data) authenticate(header string) (_ Account, refusal string) {
	token, isToken := strings.CutPrefix(header, "Token ")
	i := slices.IndexFunc(d.Accounts, func(a Account) bool { return Token(a.Name) == token })
	switch {
	case !isToken:
		return Account{}, "Authentication credentials were not provided."
	case strings.Contains(token, " "):
		return Account{}, "Invalid token header. Token string should not contain spaces."
	case i < 0:
		return Account{}, "Invalid token."
	case d.Accounts[i].Inactive:
		return Account{}, "User inactive or deleted."
	}
	return d.Accounts[i], ""
}
