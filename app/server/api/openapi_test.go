package api_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	. "zaehlwerk/app/apptest"
)

type content struct {
	Content map[string]struct{ Schema *jsonschema.Schema }
}

type operation struct {
	RequestBody *content
	Responses   map[string]*content
}

// operations returns what the server describes, by "GET /path".
func operations(w *World) map[string]operation {
	var description struct {
		Paths map[string]map[string]operation
	}
	w.Anonymous().Do("GET /api/openapi.json", "").Want(200).Has("openapi", "3.1.0").Into(&description)
	all := map[string]operation{}
	for path, methods := range description.Paths {
		for method, o := range methods {
			all[strings.ToUpper(method)+" "+path] = o
		}
	}
	return all
}

// check says how a body differs from its description.
func (c *content) check(body string) error {
	described, isJSON := c.Content["application/json"]
	if !isJSON {
		if (body == "") != (len(c.Content) == 0) {
			return fmt.Errorf("the body is %q", body)
		}
		return nil
	}
	var value any
	if err := json.Unmarshal([]byte(body), &value); err != nil {
		return err
	}
	forbidMore(described.Schema)
	schema, err := described.Schema.Resolve(nil)
	if err != nil {
		return err
	}
	return schema.Validate(value)
}

// forbidMore makes a field that is not described an error. Clients must allow for those; this server sends none.
func forbidMore(schema *jsonschema.Schema) {
	if schema.Items != nil {
		forbidMore(schema.Items)
	}
	for _, property := range schema.Properties {
		schema.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
		forbidMore(property)
	}
}

// tour calls routes, and holds each request and reply against the description.
type tour struct {
	*Client
	described  map[string]operation
	succeeded  map[string]bool
	transcript *strings.Builder
}

func (t tour) call(status int, request, body string, header ...string) Response {
	t.World.T.Helper()
	got := t.Do(request, body, header...).Want(status)
	t.World.Sleep(0)
	if request != "GET /api/openapi.json" { // it has a file of its own
		t.note(request, body, got)
	}
	method, _, _ := strings.Cut(request, " ")
	path, _, _ := strings.Cut(strings.TrimPrefix(got.URL, t.World.Base), "?")
	for route, o := range t.described {
		if !regexp.MustCompile("^" + pathParameter.ReplaceAllString(route, "[^/]+") + "$").
			MatchString(method + " " + path) {
			continue
		}
		reply := o.Responses[strconv.Itoa(status)]
		if status >= 400 {
			reply = cmp.Or(reply, o.Responses["default"])
		} else {
			t.succeeded[route] = true
		}
		if status < 400 && body != "" {
			Equal(t.World.T, route+": the request", o.RequestBody.check(body), nil)
		}
		if reply == nil {
			t.World.T.Fatalf("%s: status %d is not described", route, status)
		}
		Equal(t.World.T, route+": the reply", reply.check(got.Body), nil)
		return got
	}
	t.World.T.Fatalf("%s is not described", request)
	return got
}

// legs are the parts of the tour. Each starts in an empty world, and has its replies pinned.
var legs = map[string]func(tour){
	"numbers":   tour.numbers,
	"sources":   tour.sources,
	"webhooks":  tour.webhooks,
	"events":    tour.events,
	"groups":    tour.groups,
	"workbench": tour.workbench,
}

func TestRealRepliesArePinnedAndFitTheDescription(t *testing.T) {
	var described map[string]operation
	succeeded := map[string]bool{}
	for name, leg := range legs {
		Run(t, func(t *testing.T, w *World) {
			described = operations(w)
			anna := tour{w.Admin("anna"), described, succeeded, new(strings.Builder)}
			leg(anna)
			pin(t, name+".txt", anna.transcript.String())
		}, EventsAtHome)
	}
	for route := range described {
		if !succeeded[route] {
			t.Errorf("%s is not on the tour", route)
		}
	}
}

func TestTheDescriptionRefusesTheValuesThatTheServerDoes(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, described := w.Admin("anna"), operations(w)
		for _, c := range []struct{ route, body string }{
			{"PUT /api/v1/ich/zahlen/{name}", `{"neuePost":null}`},
			{"PUT /api/v1/ich/zahlen/{name}", `{"neuePost":1.5}`},
			{"POST /api/v1/ich/eintraege", `{"art":"post","titel":"x","erledigt":null}`},
		} {
			anna.Do(pathParameter.ReplaceAllString(c.route, "x"), c.body).Want(422)
			if described[c.route].RequestBody.check(c.body) == nil {
				t.Errorf("the description of %s allows %s", c.route, c.body)
			}
		}
	})
}
