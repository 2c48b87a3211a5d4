//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"zaehlwerk/app/base/when"
	"zaehlwerk/app/source/paperless/paperlesstest"
	"zaehlwerk/e2e/harness"
)

func TestTheOverviewOnAPhone(t *testing.T) {
	t.Parallel()
	listScenes{
		"a line becomes an entry":             linesBecomeEntries,
		"a tick shows before its reply":       tickBeforeItsReply,
		"a tick outlives its page":            tickAndLeave,
		"one's own tick is no news":           ownTickIsNoNews,
		"resting and a new deadline":          restingAndMoving,
		"what was done is found and reopened": foundAndReopened,
	}.play(t, "de")
}

func (s listScene) asAPhone() { harness.Run(s.Browser, chromedp.EmulateViewport(390, 844)) }

// states says how each row of that title looks.
func (s listScene) states(title string) string {
	return harness.Eval[string](s.Browser, `[...document.querySelectorAll("[data-row]")]
		.filter((row) => row.checkVisibility() && row.querySelector(".title").textContent === %s)
		.map((row) => row.dataset.state).join(" ")`, title)
}

func (s listScene) awaitStates(title, states string) {
	s.T.Helper()
	harness.Eventually(s.T, title+" to be "+states, func() bool { return s.states(title) == states })
}

// The grammar's own tests hold the dates to a fixed day. Here, the day is whichever it is.
func linesBecomeEntries(t *testing.T, s listScene) {
	s.asAPhone()
	s.visit("/")
	for _, c := range []struct{ line, title, repeat string }{
		{"Kfz-Steuer 31.1. jährlich", "Kfz-Steuer", `{"alle":1,"einheit":"jahr"}`},
		{"morgen Zählerstand melden", "Zählerstand melden", "null"},
		{"Gelbe Tonne Dienstag alle 2 Wochen", "Gelbe Tonne", `{"alle":2,"einheit":"woche"}`},
		{fmt.Sprint("TÜV 03/", time.Now().Year()+1), "TÜV", "null"},
		{"Hausrat kündigen 3 Monate vor 31.12.", "Hausrat kündigen", "null"},
		{"dentist in 2 weeks", "dentist", "null"},
		{"Rechnung 12.50 € an Müller", "Rechnung 12.50 € an Müller", "null"},
	} {
		day := when.ReadLine(c.line, today()).Day
		shown, kind := "Ohne Datum", "aufgabe"
		if day != "" {
			shown, kind = day.Time().Format("2.1.2006"), "frist"
		}
		wantSame(t, "a date in "+c.line, day != "", c.title != c.line)

		s.TapAt(harness.Eval[harness.Spot](s.Browser,
			`{const box = field("Neuer Eintrag").getBoundingClientRect(); ({x: box.x + 150, y: box.y + 20})}`))
		s.Press(c.line)
		harness.Eventually(t, "the preview of "+c.line, func() bool {
			understood := s.Text("#understood")
			return strings.HasPrefix(understood, c.title+" ") && strings.Contains(understood, shown)
		})
		if c.title == "Gelbe Tonne" {
			s.See("Alle 2 Wochen")
			s.Inspect("overview-typing")
			s.asAPhone()
		}
		s.Press("\r")
		s.See("„" + c.title + "“")
		wantSame(t, "the field afterwards", s.Value("Neuer Eintrag"), "")

		stored := s.anna.Call("GET ich/eintraege", "", nil)
		for _, field := range []string{`"art":"` + kind, `"titel":"` + c.title + `"`, `"wiederholung":` + c.repeat} {
			wantSame(t, field+" in "+stored, strings.Contains(stored, field), true)
		}
		wantSame(t, "the date of "+c.line, s.anna.entries()[0].Due, string(day))
		s.anna.deleteAll()
	}
	s.Type("Neuer Eintrag", "Miete morgen")
	s.Click("Mehr …")
	wantSame(t, "the title in the whole form", s.Value("Titel"), "Miete")
}

// network lies between a phone and the server. It can hold a tick back, or lose everything.
type network struct {
	isDown  atomic.Bool
	verdict chan bool
}

// throughANetwork signs Anna in again, through a network that holds each tick until it is told whether to pass it on.
func (s listScene) throughANetwork(t *testing.T) *network {
	target, err := url.Parse(s.server.URL)
	harness.Check(t, err)
	forward, n := httputil.NewSingleHostReverseProxy(target), &network{verdict: make(chan bool, 1)}
	passes := func(r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, "/abhaken") {
			return !n.isDown.Load()
		}
		body, _ := io.ReadAll(r.Body) // only from here on does a server notice that the browser gave up
		r.Body = io.NopCloser(bytes.NewReader(body))
		select {
		case passes := <-n.verdict:
			return passes
		case <-r.Context().Done():
			return false
		case <-t.Context().Done():
			return false
		}
	}
	between := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if passes(r) {
			forward.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	t.Cleanup(between.Close)
	s.SignIn(&harness.Server{Site: between.URL}, "Anna")
	return n
}

func tickBeforeItsReply(t *testing.T, s listScene) {
	s.anna.addTasks(3)
	n := s.throughANetwork(t)
	s.Tap("„Aufgabe 1“ abhaken")
	s.awaitStates("Aufgabe 1", "done")
	wantSame(t, "done before the server has heard of it", s.anna.doneTitles(), "[]")
	n.verdict <- true
	s.awaitToDo("2")
	s.See("Rückgängig")

	s.Tap("„Aufgabe 2“ abhaken")
	s.awaitStates("Aufgabe 2", "done")
	n.isDown.Store(true)
	n.verdict <- false
	s.awaitStates("Aufgabe 2", "open")
	s.See("Keine Antwort")
	s.See("nicht zu erreichen")
	n.isDown.Store(false)
	harness.Eventually(t, "both notes to go", func() bool {
		shown := harness.Eval[string](s.Browser, "document.body.innerText")
		return !strings.Contains(shown, "Keine Antwort") && !strings.Contains(shown, "nicht zu erreichen")
	})
}

func tickAndLeave(t *testing.T, s listScene) {
	s.anna.addTasks(1)
	n := s.throughANetwork(t)
	s.Tap("„Aufgabe 1“ abhaken")
	s.awaitStates("Aufgabe 1", "done")
	s.Reload()
	n.verdict <- true
	harness.Eventually(t, "the tick", func() bool { return s.anna.doneTitles() == "[Aufgabe 1]" })
}

func ownTickIsNoNews(t *testing.T, s listScene) {
	s.anna.Call("POST ich/eintraege", fmt.Sprintf(`{"art":"frist","titel":"Miete","faellig":%q,
		"wiederholung":{"alle":1,"einheit":"monat"}}`, daysFromNow(-40)), nil)
	s.anna.addTasks(2)
	s.visit("/")
	before := s.rowPlaces()
	s.Tap("„Miete“ abhaken")
	s.See("Die nächste ist noch offen")
	s.anna.Call("PATCH ich/eintraege/2", `{"erledigt":true}`, nil) // its number shows that a refresh has followed
	harness.Eventually(t, "the next refresh", func() bool {
		s.TapAt(harness.Spot{X: 2, Y: 400})
		return s.Text("[data-counter=zuErledigen]") == "1"
	})
	offered := harness.Eval[bool](s.Browser, `!document.getElementById("list-waiting").hidden`)
	wantSame(t, "new rows are offered", offered, false)
	wantSame(t, "rows", s.rowPlaces(), before)
}

func restingAndMoving(t *testing.T, s listScene) {
	due := daysFromNow(5)
	s.anna.add("steuer", "frist", "Steuer", due)
	s.visit("/")
	s.Tap("Mehr zu „Steuer“")
	s.Inspect("overview-opened")
	s.Tap("Morgen")
	s.See("Anstehend 0")
	wantSame(t, "a resting row looks like no paid one", s.states("Steuer"), "resting")
	wantSame(t, "the deadline", s.anna.entries()[0].Due, due)
	s.Inspect("overview-resting")
	s.Tap("Rückgängig")
	s.See("Anstehend 1")

	s.Tap("Mehr zu „Steuer“")
	s.Click("Frist ändern")
	s.Type("Neue Frist", "übermorgen")
	s.Enter()
	s.See("Die Frist von")
	wantSame(t, "the deadline before it is confirmed", s.anna.entries()[0].Due, due)
	s.Inspect("deadline-question")
	s.Click("Ja: Frist ändern")
	s.See("Die Frist ist jetzt")
	wantSame(t, "the deadline has changed", s.anna.entries()[0].Due != due, true)
	s.Click("Rückgängig")
	wantSame(t, "the deadline after the undo", s.anna.entries()[0].Due, due)
}

func foundAndReopened(t *testing.T, s listScene) {
	s.anna.add("alt", "aufgabe", "Müllgebühr 2026", "")
	s.anna.add("neu", "aufgabe", "Müllgebühr 2027", "")
	s.anna.Call("PATCH ich/eintraege/alt", `{"erledigt":true}`, nil)
	s.visit("/")
	harness.Eval[bool](s.Browser, `document.querySelector("[name=suche]").focus(), true`)
	s.Press("muellgebuehr")
	s.Enter()
	s.See("Offen Müllgebühr 2027")
	wantSame(t, "what was done is found once", s.states("Müllgebühr 2026"), "done")
	s.Inspect("search")

	s.Click("Erledigt")
	s.Tap("Rückgängig : Müllgebühr 2026")
	harness.Eventually(t, "the undo", func() bool { return s.anna.doneTitles() == "[]" })
	s.See("Erledigt Rückgängig gemacht")
	s.Inspect("done-undone")
	s.Click("Übersicht")
	wantSame(t, "the reopened entry", s.states("Müllgebühr 2026"), "open")
}

func TestEightRowsFitAPhoneAndATickedLetterStaysOneRow(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t, "ZAEHLWERK_POLL_INTERVAL=1h")
	admin := server.AddUser("Anna", true)
	s := listScene{T: t, Browser: harness.NewBrowser(t, "de"), anna: listUser{admin}, server: server}
	s.anna.add("1", "frist", "Kfz-Steuer überweisen", daysFromNow(-2))
	s.anna.add("2", "frist", "Zählerstand melden", daysFromNow(0))
	s.anna.Call("POST ich/eintraege", fmt.Sprintf(`{"art":"frist","titel":"Gelbe Tonne","faellig":%q,"vorlauf":3,
		"wiederholung":{"alle":2,"einheit":"woche"}}`, daysFromNow(3)), nil)
	s.anna.Call("POST ich/eintraege", fmt.Sprintf(`{"art":"frist","titel":"Hausrat kündigen","faellig":%q,"vorlauf":30,
		"notiz":"Police 4711-0815\nhttps://versicherung.example/kuendigen"}`, daysFromNow(20)), nil)
	s.anna.add("3", "frist", "Handyvertrag kündigen", daysFromNow(5))
	s.anna.add("4", "post", "Brief von der Krankenkasse", "")
	s.anna.add("5", "aufgabe", "Belege sortieren", "")
	s.anna.add("6", "aufgabe", "Winterreifen kaufen", "")
	s.anna.add("7", "frist", "Reisepass erneuern", daysFromNow(400))
	s.SignIn(server, "Anna")
	s.asAPhone()
	const inView = `{const bottom = document.getElementById("areas").getBoundingClientRect().top;
		[...document.querySelectorAll("[data-row]")]
			.filter((row) => row.checkVisibility() && row.getBoundingClientRect().bottom <= bottom).length}`
	wantSame(t, "headings", harness.Eval[int](s.Browser, `document.querySelectorAll("#items > div h2").length`), 6)
	wantSame(t, "rows in view below all six headings", harness.Eval[int](s.Browser, inView), 8)
	s.Picture("overview-first-screen", 390, 844, "light")
	s.Picture("overview-first-screen-dark", 390, 844, "dark")
	// Tap would first scroll the row away from the screen's edge.
	s.TapAt(harness.Eval[harness.Spot](s.Browser, `spotOf(visible("summary", "Mehr zu „Winterreifen kaufen“"))`))
	harness.Eventually(t, "the row's choices to clear the bar", func() bool {
		return harness.Eval[bool](s.Browser, `document.querySelector("details[open] > .opened")?.getBoundingClientRect()
			.bottom <= document.getElementById("areas").getBoundingClientRect().top`)
	})

	archive, address := startPaperless(t)
	archive.Change(func(d *paperlesstest.Data) {
		d.Add(paperlesstest.Document{
			Title: "Beitragsanpassung zum Jahreswechsel", Tags: []int{paperlesstest.Inbox, paperlesstest.ToDo},
		})
		d.Add(paperlesstest.Document{
			Title: "Jahresabrechnung", Tags: []int{paperlesstest.Inbox},
			Text: "Der Betrag ist zahlbar bis zum " + today().Add(4).Time().Format("02.01.2006") + ".",
		})
	})
	s.anna.Call("POST ich/quellen", fmt.Sprintf(`{"art":"paperless","url":%q,"token":%q,"titel":true,"abhaken":true,
		"erkennen":true,"aufgabenTags":[%d],"erledigtTags":[%d],"fristFeld":%d}`, address, paperlesstest.Token("anna"),
		paperlesstest.ToDo, paperlesstest.Done, paperlesstest.Due), nil)
	s.anna.Call("PUT ich/zahlen/Briefkasten", `{"neuePost":2}`, nil)
	s.visit("/?zahl=neuePost")
	s.See("Frist erkannt")
	s.Tap("Mehr zu „Briefkasten“")
	s.See("„Briefkasten“ nennt nur eine Anzahl")
	s.Inspect("overview-new-mail")
	s.Tap("Übernehmen")
	s.See("Frist gesetzt")
	s.visit("/")
	s.Tap("„Beitragsanpassung zum Jahreswechsel“ abhaken")
	s.See("Rückgängig : Beitragsanpassung")
	s.visit("/")
	wantSame(t, "the ticked letter", s.states("Beitragsanpassung zum Jahreswechsel"), "done")
	s.Inspect("overview-letters") // which finds a page that is too wide

	harness.Check(t, server.Stop())
	server.Start()
	s.visit("/?erledigt=1")
	s.See("Beitragsanpassung zum Jahreswechsel")
	s.Inspect("done")
	s.Click("Profil")
	s.Inspect("profile")
	s.Click("Werkbank")
	s.Click("Wartung")
	const tabsInOneLine = `{const tabs = [...document.querySelectorAll("#tabs a")];
		const current = document.querySelector("#tabs [aria-current]").getBoundingClientRect();
		tabs.every((tab) => tab.offsetTop === tabs[0].offsetTop) && current.left >= 0 && current.right <= innerWidth}`
	wantSame(t, "six tabs in one line, the current one in view", harness.Eval[bool](s.Browser, tabsInOneLine), true)
	s.Screenshot("tabs")
}

func TestAnOpenListSaysThatMaintenanceIsOn(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t)
	admin, ben := server.AddUser("Anna", true), listUser{server.AddUser("Ben", false)}
	ben.addTasks(1)
	b := harness.NewBrowser(t, "de")
	b.SignIn(server, "Ben")
	admin.Call("PUT werkbank/wartung", `{"aktiv":true}`, nil)
	harness.Eventually(t, "the reason", func() bool { return strings.Contains(b.Text("#offline"), "gewartet") })
	b.See("Diese Seite ist gerade nicht aktuell.")
	b.See("Aufgabe 1")
	admin.Call("PUT werkbank/wartung", `{"aktiv":false}`, nil)
	harness.Eventually(t, "the note to go", func() bool {
		return harness.Eval[bool](b, `document.getElementById("offline").hidden`)
	})
}
