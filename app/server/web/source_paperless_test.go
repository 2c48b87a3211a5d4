package web_test

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/source/paperless/paperlesstest"
	"zaehlwerk/views"
)

const paperlessOrigin = "http://paperless.lan:8000"

// guidedForm fills in the source form page by page, as a browser would.
type guidedForm struct {
	*World
	anna    *Client
	browser *Browser
	archive *paperlesstest.Server
	action  string
	page    Response
}

func inGuidedForm(t *testing.T, test func(t *testing.T, g *guidedForm)) {
	t.Helper()
	Run(t, func(t *testing.T, w *World) {
		w.SetClock(time.Date(2026, 3, 10, 8, 0, 0, 0, time.UTC))
		g := &guidedForm{World: w, anna: w.Admin("anna"), archive: paperlesstest.NewServer(paperlesstest.V3)}
		w.Net.Serve(paperlessOrigin, g.archive)
		g.browser = g.anna.Browser()
		g.open("/profil/quellen/neu?art=paperless")
		test(t, g)
	})
}

func (g *guidedForm) open(path string) {
	g.action, _, _ = strings.Cut(path, "?")
	g.page = g.browser.Get(path).Want(200)
}

var (
	sentByItself = regexp.MustCompile(`<input type="(?:hidden|checkbox)" name="(\w+)" value="([^"]*)"( checked)?>`)
	previewed    = regexp.MustCompile(`data-counter="\w+">(\d+)<`)
)

// send sends the page's hidden fields and ticked tags, and the given fields.
func (g *guidedForm) send(fields ...string) Response {
	g.T.Helper()
	for _, input := range sentByItself.FindAllStringSubmatch(g.page.Body, -1) {
		if input[1] != views.SenderField && (strings.Contains(input[0], `"hidden"`) || input[3] != "") {
			fields = append(fields, input[1], html.UnescapeString(input[2]))
		}
	}
	g.page = g.browser.Post(g.action, fields...)
	return g.page.Lacks(paperlesstest.Token("anna"), paperlesstest.Token("admin"), paperlesstest.Token("doconly"))
}

func (g *guidedForm) connect(account string) Response {
	g.T.Helper()
	return g.send("url", paperlessOrigin+"/dashboard", "token", "Token "+paperlesstest.Token(account), "name", "Archiv")
}

func (g *guidedForm) preview(fields ...string) (numbers string) {
	g.T.Helper()
	for _, match := range previewed.FindAllStringSubmatch(g.send(append(fields, "schritt", "vorschau")...).Want(200).Body, -1) {
		numbers += " " + match[1]
	}
	return strings.TrimSpace(numbers)
}

func TestThePaperlessFormFromTokenToWorkflow(t *testing.T) {
	inGuidedForm(t, func(t *testing.T, g *guidedForm) {
		g.connect("anna").Want(200, "as anna", "Zu erledigen", "Fällig", "Bezahlt").Lacks("Inbox Ben", "Notiz", "superuser")
		Equal(t, "preview", g.preview("aufgabenTags", "2", "erledigtTags", "3", "fristFeld", "1"), "5 11 5 4")
		g.anna.Do("GET ich/quellen", "").Has("#", "0")
		g.anna.Do("GET werkbank/quellen", "").Has("#", "0")
		g.send("schritt", "auswahl").Want(200, `name="erledigtTags" value="3" checked`, `value="1" selected`)
		Equal(t, "preview", g.preview("fristFeld", "1", "nurEigene", "1"), "3 9 4 3")
		g.send().Want(200, "counts from now on", "Document Added", "/api/anstoss/")
		saved := g.anna.Do("GET ich/quellen", "").Has("0.name", "Archiv", "0.url", paperlessOrigin, "0.zahlen.zuErledigen", "9", "0.nurEigene", "true")

		// Editing needs no token, and gets past a tag that is gone.
		g.archive.Change(func(d *paperlesstest.Data) { d.Tags = slices.Delete(d.Tags, 2, 3) })
		g.open("/profil/quellen/" + saved.Get("0.id"))
		g.send("url", paperlessOrigin, "token", "", "name", "Archiv").Want(200, `name="aufgabenTags" value="2" checked`)
		Equal(t, "preview", g.preview("fristFeld", ""), "5 12 0 0")
		g.send().Want(200, "Saved.")
		g.anna.Do("GET ich/quellen", "").Has("#", "1", "0.zahlen.zuErledigen", "12", "0.fristFeld", "null", "0.erledigtTags", "[]", "0.nurEigene", "false")
	})
}

func TestThePaperlessFormKeepsWhatWasEntered(t *testing.T) {
	inGuidedForm(t, func(t *testing.T, g *guidedForm) {
		g.connect("nobody").Want(422, "does not accept the token", paperlessOrigin+"/dashboard", "Archiv")
		g.send("url", paperlessOrigin+"/wrong", "token", paperlesstest.Token("anna")).Want(422, "wrong path", "keep the token that you just entered")
		g.send("url", paperlessOrigin, "token", "").Want(200, "Step 2")
		g.send("schritt", "vorschau", "aufgabenTags", "3", "erledigtTags", "3").Want(422, "cannot mean both", `name="aufgabenTags" value="3" checked`)

		g.page.Body = strings.Replace(g.page.Body, `name="aufgabenTags" value="3" checked`, `name="aufgabenTags" value="2" checked`, 1)
		g.Sleep(time.Hour)
		g.send("schritt", "vorschau").Want(422, "Step 1", "Enter the token again")
		g.connect("anna").Want(200, "Step 2")
		Equal(t, "preview", g.preview(), "5 11 0 0")
	})
}

func TestAHeldTokenGoesToNoOtherOriginOrUser(t *testing.T) {
	inGuidedForm(t, func(_ *testing.T, g *guidedForm) {
		other := g.Receiver("http://other.lan")
		choices := g.connect("anna").Want(200)
		g.send("url", other.URL, "schritt", "vorschau").Want(422, "Enter the token again")
		other.Want(0)
		g.page, g.browser = choices, g.Admin("ben").Browser()
		g.send("schritt", "vorschau").Want(422, "Enter the token again")
	})
}

func TestThePaperlessFormTouchesNothingUnapproved(t *testing.T) {
	inGuidedForm(t, func(t *testing.T, g *guidedForm) {
		g.browser = g.User("ben").Browser()
		g.connect("anna").Want(422, "not approved")
		Equal(t, "connections", len(g.Net.Dialled()), 0)
	})
}

func TestThePaperlessFormFitsTheAccount(t *testing.T) {
	inGuidedForm(t, func(t *testing.T, g *guidedForm) {
		g.archive.Change(func(d *paperlesstest.Data) {
			d.Tags = append(d.Tags, paperlesstest.Tag{ID: 8, Name: "Erledigt", Owner: paperlesstest.Ben}, paperlesstest.Tag{ID: 9, Name: "<b>"})
		})
		g.connect("admin").Want(200, "superuser", "Erledigt (id 3)", "Erledigt (id 8)", "&lt;b&gt;")

		g.open("/profil/quellen/neu?art=paperless")
		g.connect("doconly").Want(200, "view_tag", "view_customfield")
		Equal(t, "preview", g.preview(), "1 0 0 0")

		g.archive.Change(func(d *paperlesstest.Data) { d.Version, d.Tags[0].Inbox = "2.12.1", false })
		g.open("/profil/quellen/neu?art=paperless")
		g.connect("anna").Want(200, "sees no inbox tag")
		g.send("schritt", "vorschau", "fristFeld", "1").Want(422, "too old", "Step 2")
	})
}

func TestTheDMSForm(t *testing.T) {
	inGuidedForm(t, func(_ *testing.T, g *guidedForm) {
		office := New(g.T, g.Net, "http://office.lan")
		office.Start()
		there := office.User("anna")
		there.Push(4)
		g.open("/profil/quellen/neu?art=dms")
		g.send("url", office.Base+"/wrong", "token", there.Key, "name", "Büro").Want(422, "404").Lacks(there.Key)
		g.send("url", office.Base, "token", "", "name", "Büro").Want(200, "counts from now on", "Other DMS")
		g.anna.Do("GET ich/quellen", "").Has("0.zahlen.neuePost", "4")
	})
}
