package web_test

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/server/web"
	"zaehlwerk/app/source/paperless/paperlesstest"
)

// holding is one account with one thing of every sort, each with words that occur nowhere else.
type holding struct {
	*Client
	// contents are titles, dates and links, and settings what an admin may see as well.
	contents, settings []string
	// ids name its things in any route.
	ids []string
}

// furnish gives an account its things. Accounts that are furnished in the order
// of their ids have that id on their webhook, source, alert and first key too.
func furnish(t *testing.T, c *Client, folder string) holding {
	name, id := c.User.Name, c.User.ID.String()
	due := time.Date(2026, time.March, int(c.User.ID), 0, 0, 0, 0, time.UTC)
	h := holding{
		Client:   c,
		contents: []string{due.Format("02.01.2006"), due.Format(time.DateOnly), "Titel-" + name, "Alarm-" + name},
		settings: []string{"Ordner-" + name, "Lampe-" + name, "/pfad-" + name},
		ids:      []string{id, "eintrag-" + id},
	}
	entry := fmt.Sprintf(`{"art":"post","titel":"Titel-%s","faellig":%q}`, name, due.Format(time.DateOnly))
	c.Do("PUT ich/eintraege/eintrag-"+id, entry).Want(201)
	c.Do("POST ich/alarme", `{"name":"Alarm-`+name+`","zaehler":"neuePost","schwelle":99}`).Want(201).Has("id", id)
	c.Do("POST ich/quellen", fmt.Sprintf(`{"art":"ordner","pfad":%q}`, folder)).Want(201).Has("id", id)
	receiver := c.World.Receiver("http://nodered.lan:" + id + "/pfad-" + name)
	Equal(t, "the webhook's id", c.WebhookFrom(fmt.Sprintf(`{"name":"Lampe-%s","url":%q}`, name, receiver.URL)).ID, id)
	return h
}

// addPaperless gives the account a document with a title and a link, and notes the ids of all its items.
func (h *holding) addPaperless() {
	name := h.User.Name
	archive := paperlesstest.NewServer(paperlesstest.V3)
	archive.Change(func(d *paperlesstest.Data) {
		d.SubPath, d.Documents = "/"+name, nil
		// With the same id and the same time of adding, all would be taken for one document on one server.
		added := Epoch.Add(-time.Duration(h.User.ID) * time.Hour)
		d.Add(paperlesstest.Document{Title: "Dokument-" + name, Tags: []int{paperlesstest.Inbox}, Added: added})
	})
	address := paperlessOf(h.User.ID.String())
	h.World.Net.Serve(address, archive)
	source := fmt.Sprintf(`{"art":"paperless","url":"%s/%s","token":%q,"titel":true,"abhaken":true}`,
		address, name, paperlesstest.Token("anna"))
	h.ids = append(h.ids, h.Do("POST ich/quellen", source).Want(201).Get("id"))
	h.contents = append(h.contents, "Dokument-"+name, "/"+name+"/documents")

	var items []struct {
		ID    string  `json:"id"`
		Group *string `json:"gruppe"`
		Title *string `json:"titel"`
	}
	h.Do("GET ich/posten", "").Want(200).Into(&items)
	for _, item := range items {
		if item.Group == nil && item.Title != nil {
			h.ids = append(h.ids, url.PathEscape(item.ID))
		}
	}
}

func paperlessOf(id string) string { return "http://paperless" + id + ".lan" }

// state is all that an account holds, as its own key reads it.
func (h holding) state() string {
	var all strings.Builder
	handover := "webhooks/" + h.ids[0] + "/vorlage"
	for _, path := range []string{"eintraege", "posten", "alarme", "zaehler", "gruppen", handover} {
		all.WriteString(h.Do("GET ich/"+path, "").Want(200).Body)
	}
	h.Do("GET ich/quellen/"+h.ids[0], "").Want(200)
	h.Do("GET ich/webhooks/"+h.ids[0], "").Has("zustand", "aktiv")
	return all.String()
}

// visitor is one row of the table.
type visitor struct {
	who string
	// own are the accounts whose things they may see and change.
	own []holding
	// key calls the API, and browser the pages. A key opens no page, except its display.
	key     *Client
	browser *Browser
}

func (v visitor) owns(h holding) bool {
	return slices.ContainsFunc(v.own, func(own holding) bool { return own.User.ID == h.User.ID })
}

func (v visitor) send(method, path string) Response {
	if !strings.HasPrefix(path, "/api") && path != "/metrics" {
		return v.browser.Send(method, path, formType, "titel=x&name=x&aktion=erledigen&mitzaehlen=1")
	}
	body := `{}`
	switch {
	case strings.Contains(path, "/posten/"):
		body = `{"erledigt":true}`
	case strings.Contains(path, "/ich/gruppen/"):
		body = `{"mitzaehlen":true}`
	}
	return v.key.Do(method+" "+path, body)
}

func everyRoute(w *World) []web.Route {
	var description struct {
		Paths map[string]map[string]struct{} `json:"paths"`
	}
	w.Anonymous().Do("GET /api/openapi.json", "").Want(200).Into(&description)
	routes := append(web.Routes(),
		web.Route{Method: http.MethodGet, Path: "/anzeige/{key}"},
		web.Route{Method: http.MethodGet, Path: "/anzeige/{key}/stand"})
	for _, path := range slices.Sorted(maps.Keys(description.Paths)) {
		for _, method := range slices.Sorted(maps.Keys(description.Paths[path])) {
			admins := strings.Contains(path, "/werkbank/")
			routes = append(routes, web.Route{Method: strings.ToUpper(method), Path: path, Admins: admins})
		}
	}
	return routes
}

// readable is a reply's text, with an export unpacked.
func readable(t *testing.T, got Response) string {
	if got.Header.Get("Content-Type") != "application/zip" {
		return got.Body
	}
	archive, err := zip.NewReader(strings.NewReader(got.Body), int64(len(got.Body)))
	Equal(t, "opening the export", err, nil)
	var text strings.Builder
	for _, file := range archive.File {
		data, err := fs.ReadFile(archive, file.Name)
		Equal(t, "reading "+file.Name, err, nil)
		text.Write(data)
	}
	return text.String()
}

// survey is the household that the table runs in.
type survey struct {
	t     *testing.T
	all   []holding
	group holding
}

func newSurvey(t *testing.T, w *World) survey {
	anna, ben, cem, root := w.User("anna"), w.User("ben"), w.User("cem"), w.Admin("root")
	group := w.Group("Haushalt", anna, ben)
	anna.CountIn(group, true)
	scans, s := t.TempDir(), survey{t: t}
	root.Do("PUT werkbank/quellen", fmt.Sprintf(`[%q,%q,%q,%q,%q,%q]`, scans,
		paperlessOf("1"), paperlessOf("2"), paperlessOf("3"), paperlessOf("4"), paperlessOf("5"))).Want(200)
	root.Do("PUT werkbank/ziele", `["http://nodered.lan:1","http://nodered.lan:2","http://nodered.lan:3",
		"http://nodered.lan:4","http://nodered.lan:5"]`).Want(200)
	for _, c := range []*Client{anna, ben, cem, root, group} {
		folder := filepath.Join(scans, "Ordner-"+c.User.Name)
		w.Check(os.Mkdir(folder, 0o700))
		w.Check(os.WriteFile(filepath.Join(folder, "Titel-"+c.User.Name+".pdf"), []byte("%PDF"), 0o600))
		s.all = append(s.all, furnish(t, c, folder))
	}
	for i := range s.all {
		s.all[i].addPaperless()
	}
	s.group = s.all[len(s.all)-1]
	return s
}

var addsEntries = regexp.MustCompile(`^/eintraege(/neu)?$|/ich/eintraege/import$`)

// visit calls a route with every id of every account, and returns all that came back.
func (s survey) visit(v visitor, route web.Route) string {
	pattern := strings.NewReplacer("{gruppe}", s.group.ids[0], "{key}", v.key.Key).Replace(route.Path)
	changes := route.Method != http.MethodGet
	if changes && (route.Admins && v.key.User.Admin || pattern == "/abmelden") {
		return "" // they may, and the rest of the table could not go on
	}
	if changes && addsEntries.MatchString(pattern) {
		return "" // they go to the visitor's own list
	}
	if !parameter.MatchString(pattern) {
		ofOwnGroup := strings.Contains(route.Path, "{gruppe}") && v.owns(s.group)
		if changes && ofOwnGroup && !strings.HasSuffix(pattern, "/export") {
			return ""
		}
		return s.look(v, route, pattern)
	}
	var seen strings.Builder
	for _, h := range s.all {
		for _, id := range h.ids {
			if !changes || !v.owns(h) {
				seen.WriteString(s.look(v, route, parameter.ReplaceAllLiteralString(pattern, id)))
			}
		}
	}
	return seen.String()
}

func (s survey) look(v visitor, route web.Route, path string) string {
	got := v.send(route.Method, path)
	text := readable(s.t, got)
	signedIn := !strings.Contains(got.URL, "/anmelden")
	if strings.Contains(route.Path, "{gruppe}") && signedIn && !v.owns(s.group) && got.Status != http.StatusNotFound {
		s.t.Errorf("%s gets %d for %s %s, want 404", v.who, got.Status, route.Method, path)
	}
	for _, h := range s.all {
		hidden := h.contents
		if !route.Admins || !v.key.User.Admin {
			hidden = slices.Concat(hidden, h.settings)
		}
		for _, word := range hidden {
			if !v.owns(h) && strings.Contains(text, word) {
				s.t.Errorf("%s sees %q in %s %s", v.who, word, route.Method, path)
			}
		}
	}
	return text
}

func TestNobodySeesOrChangesAnothersPartOnAnyRoute(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		s := newSurvey(t, w)
		anna, ben, cem, root, group := s.all[0], s.all[1], s.all[2], s.all[3], s.group
		wall := group.WithLevel("zaehler")
		w.Browser().Get("/anzeige/"+wall.Key).Want(200, "<dt>anna</dt>").Lacks("<dt>ben</dt>")
		visitors := []visitor{ // the keys come first, since a member may revoke them
			{"the group's display key", nil, wall, w.Browser()},
			{"a group key that a member made", []holding{group}, anna.For(group.Client), w.Browser()},
			{"a member who counts", []holding{anna, group}, anna.Client, anna.Browser()},
			{"the other member", []holding{ben, group}, ben.Client, ben.Browser()},
			{"a non-member", []holding{cem}, cem.Client, cem.Browser()},
			{"an admin who is no member", []holding{root}, root.Client, root.Browser()},
		}
		routes := everyRoute(w)
		for _, v := range visitors {
			before := map[string]string{}
			for _, h := range s.all {
				before[h.User.Name] = h.state()
			}
			var seen strings.Builder
			for _, route := range routes {
				seen.WriteString(s.visit(v, route))
			}
			for _, h := range s.all {
				Equal(t, "what "+h.User.Name+" has after "+v.who, h.state(), before[h.User.Name])
			}
			for _, h := range v.own { // or the words would prove nothing
				for _, word := range slices.Concat(h.contents[1:], h.settings) { // English pages lack the German date
					if !strings.Contains(seen.String(), word) {
						t.Errorf("%s never sees %q, which is theirs", v.who, word)
					}
				}
			}
		}
		t.Logf("%d routes", len(routes))
	})
}
