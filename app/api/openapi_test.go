package api_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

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
	described map[string]operation
	succeeded map[string]bool
}

func (t tour) call(status int, request, body string, header ...string) Response {
	t.World.T.Helper()
	got := t.Do(request, body, header...).Want(status)
	method, _, _ := strings.Cut(request, " ")
	for route, o := range t.described {
		if !regexp.MustCompile("^" + pathParameter.ReplaceAllString(route, "[^/]+") + "$").MatchString(method + " " + strings.TrimPrefix(got.URL, t.World.Base)) {
			continue
		}
		reply := o.Responses[strconv.Itoa(status)]
		if status >= 400 {
			reply = cmp.Or(reply, o.Responses["default"])
		} else if t.succeeded[route] = true; body != "" {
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

func TestRealRepliesFitTheDescription(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := tour{w.Admin("anna"), operations(w), map[string]bool{}}
		anna.numbers()
		anna.sources(t.TempDir())
		anna.webhooks()
		anna.events()
		anna.workbench()
		for route := range anna.described {
			Equal(t, route+" is on the tour", anna.succeeded[route], true)
		}
	}, EventsAtHome)
}

func (t tour) numbers() {
	t.call(200, "GET ich", "")
	t.call(304, "GET ich/zaehler", "", "If-None-Match", t.call(200, "GET ich/zaehler", "").Header.Get("ETag"))
	t.call(200, "PUT ich/zahlen/x", `{"neuePost":1}`)
	t.call(200, "PATCH ich/zahlen/x", `{"anstehend":1}`)
	t.call(422, "PATCH ich/zahlen/x", `{"anstehend":-1}`)
	t.call(200, "GET ich/quellen", "")
	t.call(204, "DELETE ich/zahlen/x", "")
	t.call(200, "GET ich/eintraege", "")
	t.call(201, "POST ich/eintraege", `{"art":"post","titel":"Brief"}`)
	t.call(201, "PUT ich/eintraege/a", `{"art":"frist","titel":"Steuer","faellig":"2027-01-31"}`)
	t.call(200, "PUT ich/eintraege/a", `{"art":"aufgabe","titel":"Steuer","faellig":null}`)
	t.call(200, "PATCH ich/eintraege/a", `{"erledigt":true}`)
	t.call(200, "GET ich/eintraege/a", "")
	t.call(200, "GET ich/eintraege", "")
	t.call(204, "DELETE ich/eintraege/a", "")
	t.call(404, "GET ich/eintraege/a", "")
}

func (t tour) sources(folder string) {
	created := t.call(201, "POST ich/quellen", fmt.Sprintf(`{"art":"ordner","name":"Scanner","pfad":%q}`, folder))
	source, poke := "ich/quellen/"+created.Get("id"), strings.TrimPrefix(created.Get("anstossUrl"), t.World.Base)
	t.call(200, "GET "+source, "")
	t.call(200, "PATCH "+source, `{"name":"Flur"}`)
	t.call(202, "GET "+poke, "")
	t.call(202, "POST "+poke, "")
	t.call(200, "GET werkbank/quellen", "")
	t.call(200, "PUT werkbank/quellen", `[]`)
	t.call(200, "GET ich/quellen", "")
	t.call(204, "DELETE "+source, "")
}

func (t tour) webhooks() {
	receiver := t.World.Receiver("http://nodered.lan")
	hook := "/webhooks/" + t.call(201, "POST ich/webhooks", `{"url":"http://nodered.lan","zugang":{"token":"abc"}}`).Get("id")
	t.call(200, "POST ich"+hook+"/probe", "")
	receiver.Answer(Reset)
	t.call(200, "PATCH ich"+hook, `{"url":"http://nodered.lan/neu"}`)
	t.World.Sleep(time.Second)
	for _, path := range []string{"ich/webhooks", "ich" + hook, "ich" + hook + "/zustellungen", "ich" + hook + "/vorlage", "werkbank/webhooks"} {
		t.call(200, "GET "+path, "")
	}
	t.call(200, "POST ich"+hook+"/geheimnis", "")
	t.call(200, "PATCH werkbank"+hook, `{"aktiv":false}`)
	t.call(409, "POST ich"+hook+"/probe", "")
	t.call(204, "DELETE ich"+hook, "")
	t.call(204, "DELETE werkbank/webhooks/"+t.Webhook(receiver.URL).ID, "")
}

func (t tour) events() {
	alert := t.call(201, "POST ich/alarme", `{"name":"Frist","zaehler":"ueberfaellig","schwelle":1,"teilen":false}`).Get("id")
	t.call(200, "GET ich/alarme", "")
	t.call(204, "DELETE ich/alarme/"+alert, "")

	const all = "werkbank/ereignis-webhooks"
	t.World.Receiver("http://n8n.lan").Answer(Status(500))
	hook := all + "/" + t.call(201, "POST "+all, `{"url":"http://n8n.lan","ereignisse":["vote.created"]}`).Get("id")
	t.call(202, "POST ereignisse", `{"type":"vote.created","data":{"poll":{"id":"p"}}}`)
	t.World.Sleep(time.Second)
	delivery := "/zustellungen/" + t.call(200, "GET "+hook+"/zustellungen", "").Get("0.id")
	t.call(200, "PATCH "+hook, `{"aktiv":false}`)
	t.call(200, "PATCH "+hook, `{"aktiv":true}`)
	for _, request := range []string{
		"GET " + all, "GET " + hook, "GET " + hook + delivery, "GET " + hook + "/geheimnis",
		"POST " + hook + "/geheimnis", "POST " + hook + "/probe", "POST " + hook + "/zustellungen/erneut",
	} {
		t.call(200, request, "")
	}
	t.call(201, "POST "+hook+delivery+"/erneut", "")
	t.call(201, "POST werkbank"+delivery+"/erneut", "")
	t.call(204, "DELETE "+hook, "")
}

func (t tour) workbench() {
	t.call(200, "PUT werkbank/ziele", `["http://homey.lan"]`)
	for _, path := range []string{"werkbank/ziele", "werkbank/protokoll", "werkbank/wartung", "/metrics", "/api/gesundheit", "/api/openapi.json"} {
		t.call(200, "GET "+path, "")
	}
	t.call(200, "PUT werkbank/wartung", `{"aktiv":true}`)
	t.call(503, "GET /api/gesundheit", "")
	t.call(503, "GET ich", "")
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
			Equal(t, c.body+" fits", described[c.route].RequestBody.check(c.body) == nil, false)
		}
	})
}
