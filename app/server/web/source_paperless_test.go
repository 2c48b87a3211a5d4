package web_test

import (
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/source/paperless/paperlesstest"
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
		g.open(newPaperless)
		test(t, g)
	})
}

func (g *guidedForm) open(path string) {
	g.action, _, _ = strings.Cut(path, "?")
	g.page = g.browser.Get(path).Want(200)
}

var (
	sentByItself = regexp.MustCompile(`<input type="(?:hidden|checkbox)" name="(\w+)" value="([^"]*)"( checked)?`)
	textInput    = regexp.MustCompile(`name="(vorlauf|linkUrl)"[^>]* value="([^"]*)"`)
	selected     = regexp.MustCompile(`(?s)<select[^>]* name="(\w+)"(.*?)</select>`)
	ownOption    = regexp.MustCompile(`value="(\d+)" selected`)
	tickedBox    = regexp.MustCompile(`name="(\w+)"[^>]* type="checkbox" value="1" checked`)
	previewed    = regexp.MustCompile(`data-counter="\w+">(\d+)<`)
)

// shown is what the page's form would send untouched.
func (g *guidedForm) shown() url.Values {
	values := url.Values{}
	for _, input := range sentByItself.FindAllStringSubmatch(g.page.Body, -1) {
		if strings.Contains(input[0], `"hidden"`) || input[3] != "" {
			values.Add(input[1], html.UnescapeString(input[2]))
		}
	}
	for _, input := range textInput.FindAllStringSubmatch(g.page.Body, -1) {
		values.Set(input[1], html.UnescapeString(input[2]))
	}
	for _, choice := range selected.FindAllStringSubmatch(g.page.Body, -1) {
		if option := ownOption.FindStringSubmatch(choice[2]); option != nil {
			values.Set(choice[1], option[1])
		}
	}
	for _, box := range tickedBox.FindAllStringSubmatch(g.page.Body, -1) {
		values.Set(box[1], "1")
	}
	return values
}

// picked is the picks among what is shown.
func (g *guidedForm) picked() (picks string) {
	shown := g.shown()
	for _, name := range []string{
		"postTags", "aufgabenTags", "fristFeld", "fristTags", "erledigtTags", "erledigtFeld",
		"nurEigene", "titel", "abhaken", "vorlauf", "linkUrl",
	} {
		if shown.Get(name) != "" {
			picks += " " + name + "=" + strings.Join(shown[name], ",")
		}
	}
	return strings.TrimSpace(picks)
}

// send sends the form, with the given fields in place of what it shows.
func (g *guidedForm) send(changes ...string) Response {
	g.T.Helper()
	values := g.shown()
	for pair := range slices.Chunk(changes, 2) {
		values.Set(pair[0], pair[1])
	}
	var fields []string
	for name, texts := range values {
		for _, text := range texts {
			fields = append(fields, name, text)
		}
	}
	g.page = g.browser.Post(g.action, fields...)
	return g.page.Lacks(paperlesstest.Token("anna"), paperlesstest.Token("admin"), paperlesstest.Token("doconly"))
}

const newPaperless = "/profil/quellen/neu?art=paperless"

// connectTo takes the first step.
func (g *guidedForm) connectTo(address, token string) Response {
	g.T.Helper()
	return g.send("url", address, "token", token, "name", "Archiv", "schritt", "auswahl")
}

func (g *guidedForm) connect(account string) Response {
	g.T.Helper()
	return g.connectTo(paperlessOrigin+"/dashboard", "Token "+paperlesstest.Token(account))
}

func (g *guidedForm) preview(fields ...string) (numbers string) {
	g.T.Helper()
	page := g.send(append(fields, "schritt", "vorschau")...).Want(200)
	for _, match := range previewed.FindAllStringSubmatch(page.Body, -1) {
		numbers += " " + match[1]
	}
	return strings.TrimSpace(numbers)
}

func TestThePaperlessFormFromTokenToWorkflow(t *testing.T) {
	inGuidedForm(t, func(t *testing.T, g *guidedForm) {
		g.connect("anna").Want(200, "as anna", "names suggest").Lacks("Inbox Ben", "Notiz", "superuser", "All members")
		Equal(t, "picks", g.picked(),
			"aufgabenTags=2 fristFeld=1 erledigtTags=3 erledigtFeld=2 titel=1 abhaken=1 vorlauf=7")
		Equal(t, "preview", g.preview(), "5 11 5 4")
		g.anna.Do("GET ich/quellen", "").Has("#", "0")
		g.anna.Do("GET werkbank/quellen", "").Has("#", "0")
		g.send("schritt", "auswahl").Want(200, "Step 2").Lacks("names suggest")
		Equal(t, "preview", g.preview("nurEigene", "1", "abhaken", "1", "vorlauf", " 8 "), "3 9 5 3")
		g.send().Want(200, "counts from now on", "Document Added", "without a dot", "/api/anstoss/")
		saved := g.anna.Do("GET ich/quellen", "").Has("0.name", "Archiv", "0.url", paperlessOrigin,
			"0.zahlen.zuErledigen", "9", "0.nurEigene", "true", "0.titel", "true",
			"0.abhaken", "true", "0.erkennen", "true", "0.vorlauf", "8")

		// Editing needs no token, and gets past a tag that is gone.
		g.archive.Change(func(d *paperlesstest.Data) { d.DeleteTag(paperlesstest.Done) })
		g.open("/profil/quellen/" + saved.Get("0.id"))
		g.connectTo(paperlessOrigin, "").Want(200, "The tag “Erledigt” was deleted")
		Equal(t, "picks", g.picked(),
			"aufgabenTags=2 fristFeld=1 erledigtFeld=2 nurEigene=1 titel=1 abhaken=1 vorlauf=8")
		Equal(t, "preview", g.preview("fristFeld", "", "erledigtFeld", "", "nurEigene", ""), "5 12 0 0")
		g.send().Want(200, "Saved.")
		g.anna.Do("GET ich/quellen", "").
			Has("#", "1", "0.zahlen.zuErledigen", "12", "0.fristFeld", "null",
				"0.erledigtTags", "[]", "0.nurEigene", "false", "0.erkennen", "false")
	})
}

func TestThePaperlessFormKeepsWhatWasEntered(t *testing.T) {
	inGuidedForm(t, func(t *testing.T, g *guidedForm) {
		g.connect("nobody").Want(422, "does not accept the token", paperlessOrigin+"/dashboard", "Archiv")
		g.connectTo(paperlessOrigin+"/wrong", paperlesstest.Token("anna")).
			Want(422, "wrong path", "keep the token that you just entered")
		g.connectTo(paperlessOrigin, "").Want(200, "Step 2")
		g.send("schritt", "vorschau", "aufgabenTags", "3").Want(422, "cannot mean both")
		g.send("schritt", "vorschau", "aufgabenTags", "7", "vorlauf", "bald").Want(422, "Step 2", `value="bald"`)
		g.send("schritt", "vorschau", "vorlauf", "3", "linkUrl", "ftp://nas").Want(422, "Step 2", `value="ftp://nas"`)

		g.Sleep(time.Hour)
		g.send("schritt", "vorschau", "linkUrl", "").Want(422, "Step 1", "Enter the token again")
		g.connect("anna").Want(200, "Step 2")
		Equal(t, "picks", g.picked(),
			"aufgabenTags=7 fristFeld=1 erledigtTags=3 erledigtFeld=2 titel=1 abhaken=1 vorlauf=3")
	})
}

func TestEachStepOfThePaperlessFormIsAPageToGoBackTo(t *testing.T) {
	inGuidedForm(t, func(t *testing.T, g *guidedForm) {
		const want = "aufgabenTags=7 fristFeld=1 erledigtTags=3 erledigtFeld=2 abhaken=1 vorlauf=7"
		picks := strings.TrimPrefix(g.connect("anna").URL, g.Base)
		g.preview("aufgabenTags", "7", "titel", "")
		preview := strings.TrimPrefix(g.page.URL, g.Base)

		g.archive.Change(func(d *paperlesstest.Data) { d.Tags[1].Name = "Neu benannt" })
		g.open(picks)
		g.page.Want(200, "Step 2", "Neu benannt")
		Equal(t, "picks after the browser's Back", g.picked(), want)
		g.open(preview)
		g.page.Want(200, "Step 3")
		g.open(newPaperless)
		g.page.Want(200, "Step 1", paperlessOrigin, "Archiv", "keep the token that you just entered")

		g.open(picks)
		g.send("schritt", "verbindung").Want(200, "Step 1", paperlessOrigin)
		g.connectTo(paperlessOrigin, "").Want(200, "Step 2")
		Equal(t, "picks after the form's Back", g.picked(), want)

		g.preview()
		g.send().Want(200, "counts from now on")
		g.open(preview)
		g.page.Want(200, "Step 1").Lacks("Archiv")
	})
}

func TestThePaperlessFormPreselectsWhatAnotherSourceUses(t *testing.T) {
	inGuidedForm(t, func(t *testing.T, g *guidedForm) {
		g.Admin("ben").Do("POST ich/quellen", `{"art":"paperless","url":"`+paperlessOrigin+`","token":"`+
			paperlesstest.Token("ben")+`","postTags":[4],"aufgabenTags":[7,4],"fristFeld":1,"vorlauf":14,
			"abhaken":true,"nurEigene":true,"linkUrl":"https://docs.example.org"}`).Want(201)
		g.connect("anna").Want(200, "another source").Lacks("Inbox Ben")
		Equal(t, "picks", g.picked(),
			"aufgabenTags=7 fristFeld=1 titel=1 abhaken=1 vorlauf=14 linkUrl=https://docs.example.org")

		g.Net.Serve("http://paperless:8000", g.archive)
		g.open(newPaperless)
		g.connectTo("http://paperless:8000", paperlesstest.Token("anna")).
			Want(200, "names suggest", "most likely cannot reach")
	})
}

func TestThePaperlessFormFoldsAwayOnlyWhatIsNotSet(t *testing.T) {
	inGuidedForm(t, func(t *testing.T, g *guidedForm) {
		folded := func() string {
			_, fold, _ := strings.Cut(g.page.Body, `<details class="more">`)
			return strings.Join((&guidedForm{page: Response{Body: fold}}).shown()[field.Asked], " ")
		}
		g.connect("anna")
		Equal(t, "with a suggested checkbox", folded(), "postTags fristTags vorlauf linkUrl nurEigene")
		g.preview("erledigtFeld", "", "fristTags", "2", "linkUrl", "https://docs.example.org")
		g.send("schritt", "auswahl")
		Equal(t, "after other picks", folded(), "postTags erledigtFeld vorlauf nurEigene")
	})
}

func TestThePaperlessFormOfAGroupSaysWhoSeesAndChanges(t *testing.T) {
	inGuidedForm(t, func(_ *testing.T, g *guidedForm) {
		ben := g.User("ben")
		group := g.Group("Haushalt", g.anna, ben)
		sources := "/gruppen/" + group.User.ID.String() + "/quellen/"
		g.open(sources + "neu?art=paperless")
		g.connect("anna").Want(200, "Step 2", "All members", "change it too")
		g.preview()
		g.page.Want(200, "All members")
		g.send().Want(200, "counts from now on")
		group.Do("GET ich/zaehler", "").Has("ueberfaellig", "4")

		// Anna's token shows no other member her tags.
		g.browser = ben.Browser()
		g.open(sources + group.Do("GET ich/quellen", "").Get("0.id"))
		g.connectTo(paperlessOrigin, "").Want(422, "Step 1").Lacks("Überweisen")
	})
}

func TestAMembersFormAddsTheirPrivateInboxToAnothersPicks(t *testing.T) {
	inGuidedForm(t, func(t *testing.T, g *guidedForm) {
		g.anna.Do("POST ich/quellen", `{"art":"paperless","url":"`+paperlessOrigin+`","token":"`+
			paperlesstest.Token("anna")+`","postTags":[1]}`).Want(201)
		g.browser = g.Admin("ben").Browser()
		g.open(newPaperless)
		g.connect("ben").Want(200, "another source")
		Equal(t, "preview", g.preview(), "5 0 0 0")
	})
}

func TestTwoSourcesOnOnePaperlessGetNoWarning(t *testing.T) {
	inGuidedForm(t, func(_ *testing.T, g *guidedForm) {
		for range 2 {
			g.open(newPaperless)
			g.connect("anna")
			g.preview()
			g.send().Want(200, "counts from now on").Lacks("twice")
		}
	})
}

// bare leaves Paperless as it is after its installation, with an inbox and a tag for to-dos.
func bare(d *paperlesstest.Data) {
	d.Fields, d.Tags, d.Documents = nil, d.Tags[:2], d.Documents[:2]
}

func TestTheFormSetsPaperlessUpWithOneTapEach(t *testing.T) {
	inGuidedForm(t, func(t *testing.T, g *guidedForm) {
		g.archive.Change(bare)
		g.connect("anna").Want(200, "Make the field “Due date”", "Make the tag “Done”")
		g.send("schritt", "feld").Want(200, "Step 2", "Make the tag").Lacks("Make the field")
		g.preview()
		g.page.Want(200, "Deadlines cannot be ticked off")
		g.send("schritt", "auswahl")
		g.send("schritt", "tag").Want(200, "Step 2").Lacks("Make the tag")
		Equal(t, "picks", strings.Join(strings.Fields(g.picked())[:3], " "),
			"aufgabenTags=2 fristFeld=100 erledigtTags=102")
		g.preview()
		g.page.Want(200, "Save and make the workflow").Lacks("cannot be ticked off")
		g.send("anstoss", "1").Want(200, "changes arrive at once")

		saved := g.anna.Do("GET ich/quellen", "")
		g.browser.Post("/profil/quellen/"+saved.Get("0.id")+"/anstoss").Want(200, "It is set up")
		g.archive.Change(func(d *paperlesstest.Data) {
			Equal(t, "the tag", d.Tags[2], paperlesstest.Tag{ID: 102, Name: "Done"})
			Equal(t, "the field", d.Fields[0], paperlesstest.Field{ID: 100, Name: "Due date", Type: "date"})
			Equal(t, "workflows", len(d.Workflows), 1)
			Equal(t, "its address", d.Workflows[0].Webhook, saved.Get("0.anstossUrl"))
		})

		// One workflow serves the whole household.
		g.open(newPaperless)
		g.connect("admin")
		g.preview()
		g.page.Lacks("workflow")
	})
}

func TestAWorkflowOfADeletedSourceIsNoPoke(t *testing.T) {
	inGuidedForm(t, func(t *testing.T, g *guidedForm) {
		g.archive.Change(func(d *paperlesstest.Data) {
			d.Workflows = []paperlesstest.Workflow{{ID: 1, Name: "Zählwerk", Webhook: g.Base + "/api/anstoss/gone"}}
		})
		g.connect("anna")
		g.preview()
		g.send("anstoss", "1").Want(200, "changes arrive at once")
		g.archive.Change(func(d *paperlesstest.Data) { Equal(t, "name", d.Workflows[1].Name, "Zählwerk 2") })
	})
}

func TestTheFormNamesWhatKeepsItFromSettingPaperlessUp(t *testing.T) {
	inGuidedForm(t, func(_ *testing.T, g *guidedForm) {
		g.archive.Change(bare)
		g.connect("ben").Want(200, "add_customfield", "add_tag").Lacks("Make the")
		g.send("schritt", "tag").Want(409, "Step 2", "add_tag")
		g.preview()
		g.page.Want(200, "add_workflow").Lacks("Save and make")
		g.send("anstoss", "1").Want(200, "The source is saved, but", "add_workflow")
		g.browser.Post("/profil/quellen/"+g.anna.Do("GET ich/quellen", "").Get("0.id")+"/anstoss").
			Want(409, "add_workflow")

		g.archive.Change(func(d *paperlesstest.Data) {
			d.Fields = []paperlesstest.Field{{ID: 1, Name: "Due date", Type: "string"}}
			d.Tags[1].Parent = paperlesstest.Inbox
		})
		g.open(newPaperless)
		g.connect("anna")
		g.send("schritt", "feld").Want(409, "Step 2", "“Due date” is taken")
		g.preview()
		g.page.Want(200, "cannot be marked as read")
	})
}

func TestSavingAfterTheWarningAcceptsThatThereIsNoInbox(t *testing.T) {
	inGuidedForm(t, func(t *testing.T, g *guidedForm) {
		g.connect("anna")
		g.preview()
		g.send().Want(200, "counts from now on")
		g.archive.Change(func(d *paperlesstest.Data) { d.Tags[0].Owner = paperlesstest.Ben })
		g.Sleep(2 * time.Minute)
		g.browser.Get("/profil/quellen").Want(200, "no longer sees an inbox tag", "Accept the new state")
		g.open("/profil/quellen/" + g.anna.Do("GET ich/quellen", "").Get("0.id"))
		g.connectTo(paperlessOrigin, "").Want(200, "sees no inbox tag")
		Equal(t, "preview", g.preview(), "0 11 5 4")
		g.send().Want(200, "Saved.")
	})
}

func TestATokenOutlastsAMistypedAddressAndGoesToTheFirstGoodOne(t *testing.T) {
	inGuidedForm(t, func(_ *testing.T, g *guidedForm) {
		g.connectTo("paperless.lan:8000", paperlesstest.Token("anna")).
			Want(422, "must start with http://", "keep the token that you just entered").Lacks("MQTT")
		g.connectTo(paperlessOrigin, "").Want(200, "Step 2")
		other := g.Receiver("http://other.lan")
		g.send("url", other.URL, "schritt", "vorschau").Want(422, "Enter the token again")
		other.Want(0)
	})
}

func TestAHeldTokenGoesToNoOtherOriginOrUser(t *testing.T) {
	inGuidedForm(t, func(_ *testing.T, g *guidedForm) {
		other := g.Receiver("http://other.lan")
		choices := g.connect("anna").Want(200)
		g.send("url", other.URL, "schritt", "vorschau").Want(422, "Enter the token again")
		other.Want(0)
		ben := g.Admin("ben")
		g.page, g.browser = choices, ben.Browser()
		g.send("als", ben.User.ID.String(), "schritt", "vorschau").Want(422, "Enter the token again")
	})
}

func TestThePaperlessFormTouchesNothingUnapproved(t *testing.T) {
	inGuidedForm(t, func(t *testing.T, g *guidedForm) {
		g.browser = g.User("ben").Browser()
		g.browser.Post(g.action, "art", "paperless", "url", paperlessOrigin, "token", "0123", "schritt", "auswahl").
			Want(422, "not approved")
		Equal(t, "connections", len(g.Net.Dialled()), 0)
	})
}

func TestThePaperlessFormFitsTheAccount(t *testing.T) {
	inGuidedForm(t, func(t *testing.T, g *guidedForm) {
		g.archive.Change(func(d *paperlesstest.Data) {
			d.Tags = append(d.Tags,
				paperlesstest.Tag{ID: 8, Name: "Erledigt", Owner: paperlesstest.Ben},
				paperlesstest.Tag{ID: 9, Name: "<b>"})
		})
		g.connect("admin").Want(200, "superuser", "Erledigt (id 3)", "Erledigt (id 8)", "&lt;b&gt;")

		g.open(newPaperless)
		g.connect("doconly").Want(200, "view_tag", "view_customfield")
		Equal(t, "preview", g.preview(), "1 0 0 0")

		g.archive.Change(func(d *paperlesstest.Data) { d.Version, d.Tags[0].Inbox = "2.12.1", false })
		g.open(newPaperless)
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
