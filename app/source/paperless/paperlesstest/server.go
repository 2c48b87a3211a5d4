// Package paperlesstest is a stand-in for Paperless-ngx. It filters documents
// as versions 2.20 and 3.0 do, which includes ignoring what they ignore.
package paperlesstest

import (
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The versions whose replies the stand-in follows.
const (
	V2 = "2.20.15"
	V3 = "3.0.5"
)

// Data is what a server holds, and how it is set up.
type Data struct {
	Accounts  []Account
	Tags      []Tag
	Fields    []Field
	Documents []Document

	Version string
	// SubPath is where it is served, such as "/paperless".
	SubPath string
	// OwnOrigin is where it believes itself to be, if not at the request's host.
	OwnOrigin string
	// MaxPageSize, unless zero, is lower than Paperless's own limit.
	MaxPageSize int
	// RemoteUserAPI has a wrong token answered with 403, as that setting does.
	RemoteUserAPI bool
}

// Add adds a document under the next id.
func (d *Data) Add(document Document) *Document {
	document.ID = len(d.Documents) + 1
	d.Documents = append(d.Documents, document)
	return &d.Documents[document.ID-1]
}

func (d *Data) atLeast(major, minor int) bool {
	version := make([]int, 2)
	_, _ = fmt.Sscanf(d.Version, "%d.%d", &version[0], &version[1]) // anything else is very old
	return slices.Compare(version, []int{major, minor}) >= 0
}

// Server is an [http.Handler] that answers as Paperless does.
type Server struct {
	mu   sync.Mutex
	data Data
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

var routes = map[string]struct {
	permission string
	answer     func(call) (int, any)
}{
	"/api/documents/":     {"view_document", call.documents},
	"/api/tags/":          {"view_tag", call.tags},
	"/api/custom_fields/": {"view_customfield", call.fields},
	"/api/ui_settings/":   {"view_uisettings", call.settings},
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status, body := s.answer(w.Header(), r)
	w.WriteHeader(status)
	_, _ = w.Write(body) // it fails only if the caller has gone
}

func (s *Server) answer(header http.Header, r *http.Request) (int, []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	path, below := strings.CutPrefix(r.URL.Path, s.data.SubPath)
	if _, known := routes[path]; !known || !below {
		header.Set("Location", s.data.SubPath+"/accounts/login/?next="+r.URL.Path)
		return http.StatusFound, nil
	}
	header.Set("Content-Type", "application/json")
	status, value := s.data.serve(header, r, path)
	body, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return status, body
}

func (d *Data) serve(header http.Header, r *http.Request, path string) (int, any) {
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
		if c.apiVersion, _ = strconv.Atoi(parameters["version"]); c.apiVersion < oldest || c.apiVersion > newest {
			return http.StatusNotAcceptable, object{"detail": `Invalid version in "Accept" header.`}
		}
	}
	var refusal string
	if c.account, refusal = d.authenticate(r.Header.Get("Authorization")); refusal != "" {
		if d.RemoteUserAPI {
			return http.StatusForbidden, object{"detail": refusal}
		}
		header.Set("WWW-Authenticate", "Token")
		return http.StatusUnauthorized, object{"detail": refusal}
	}
	header.Set("X-Version", d.Version)
	header.Set("X-Api-Version", strconv.Itoa(newest))
	if !c.account.Superuser && !slices.Contains(c.account.Permissions, routes[path].permission) {
		return http.StatusForbidden, object{"detail": "You do not have permission to perform this action."}
	}
	return routes[path].answer(c)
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
