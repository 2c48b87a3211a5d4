package apptest

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"testing"
)

// Response is a whole reply.
type Response struct {
	t testing.TB
	// URL is the last address asked, after any redirects.
	URL    string
	Status int
	Header http.Header
	Body   string
}

// Want ends the test unless the reply has that status and holds all the texts.
func (r Response) Want(status int, texts ...string) Response {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("%s: status %d, want %d: %s", r.URL, r.Status, status, r.Body)
	}
	for _, text := range texts {
		if !strings.Contains(r.Body, text) {
			r.t.Fatalf("%s: the reply lacks %q: %s", r.URL, text, r.Body)
		}
	}
	return r
}

// Lacks ends the test if the reply holds any of the texts.
func (r Response) Lacks(texts ...string) Response {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.Body, text) {
			r.t.Fatalf("%s: the reply holds %q: %s", r.URL, text, r.Body)
		}
	}
	return r
}

// Into decodes the body.
func (r Response) Into(target any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.Body), target); err != nil {
		r.t.Fatalf("%s: %v: %s", r.URL, err, r.Body)
	}
}

// Get returns the JSON value at a path such as "0.letzteZustellung.ok": a text
// without its quotes, anything else as JSON. "#" is a list's length.
func (r Response) Get(path string) string {
	r.t.Helper()
	value := json.RawMessage(r.Body)
	for step := range strings.SplitSeq(path, ".") {
		var list []json.RawMessage
		members := map[string]json.RawMessage{}
		if json.Unmarshal(value, &list) == nil && list != nil {
			members["#"] = json.RawMessage(strconv.Itoa(len(list)))
			for i, item := range list {
				members[strconv.Itoa(i)] = item
			}
		} else {
			_ = json.Unmarshal(value, &members) // anything else has no members
		}
		value = members[step]
		if value == nil {
			r.t.Fatalf("%s: the reply has no %s: %s", r.URL, path, r.Body)
		}
	}
	text := string(value)
	_ = json.Unmarshal(value, &text) // anything but a text stays JSON
	return text
}

// Has ends the test unless the values at the paths are as given, paths and values in turn.
func (r Response) Has(pairs ...string) Response {
	r.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := r.Get(pairs[i]); got != pairs[i+1] {
			r.t.Fatalf("%s: %s is %s, want %s: %s", r.URL, pairs[i], got, pairs[i+1], r.Body)
		}
	}
	return r
}
