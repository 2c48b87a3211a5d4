//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"zaehlwerk/e2e/harness"
)

// listScene is a fresh tab of someone whose list is empty.
type listScene struct {
	T *testing.T
	*harness.Browser
	anna   listUser
	server *harness.Server
}

type listScenes map[string]func(*testing.T, listScene)

// play runs the scenes in turn, in one browser that asks for a language and shows Anna's German pages.
func (scenes listScenes) play(t *testing.T, language string) {
	server := harness.Serve(t)
	anna, b := listUser{server.AddUser("Anna", false)}, harness.NewBrowser(t, language)
	b.SignIn(server, "Anna")
	if language != "de" {
		b.Open(server.Site + "/profil")
		b.Fill("Language", "Deutsch")
		b.Click("Save")
	}
	b.Open("about:blank")
	for name, scene := range scenes {
		anna.deleteAll()
		t.Run(name, func(t *testing.T) { scene(t, listScene{t, b.NewTab(t), anna, server}) })
	}
}

func (s listScene) visit(path string) { s.Open(s.server.Site + path) }

func (s listScene) awaitToDo(number string) { s.See("Zu erledigen " + number + " Anstehend") }

// rowPlaces says where in the window each row is.
func (s listScene) rowPlaces() string {
	return harness.Eval[string](s.Browser, `[...document.querySelectorAll("[data-row]")]
		.map((row) => row.querySelector(".title").textContent + " at " + row.getBoundingClientRect().top).join(", ")`)
}

func TestTheListHoldsStillAndKeepsFollowing(t *testing.T) {
	t.Parallel()
	listScenes{
		"a double tap ticks one entry":           doubleTap,
		"a live update moves no row in use":      liveUpdate,
		"a tick neither scrolls nor moves a row": tickFarDown,
		"the last entry of page 2":               lastOfPageTwo,
		"after a refused entry":                  followingAfterARefusal,
		"with the focus in the list":             followingWithFocus,
		"a slow click":                           slowClick,
		"after a cancelled save":                 cancelledSave,
		"long numbers fit their tiles":           longNumbers,
	}.play(t, "de")
}

func TestANoticeAboveTheListWaitsForTheMouseToLeave(t *testing.T) {
	t.Parallel()
	listScenes{"a request for approval": noticeAbove}.play(t, "de")
}

func noticeAbove(t *testing.T, s listScene) {
	s.anna.addTasks(2)
	other := s.NewTab(t)
	other.Open(s.server.Site + "/profil/quellen/neu?art=paperless")
	other.Fill("Adresse", s.server.URL)
	other.Fill("API-Token", "0123456789abcdef")
	other.Click("Verbinden")
	s.ToFront()
	s.visit("/")
	s.PointAt(s.Find("„Aufgabe 1“ abhaken"))
	before := s.rowPlaces()

	harness.Eval[bool](other, `visible("button", %s).click(), true`, "Um Freigabe bitten")
	harness.Eventually(t, "the request", func() bool {
		const asked = `fetch("/").then((reply) => reply.text()).then((page) => page.includes(%s))`
		return harness.Eval[bool](s.Browser, asked, s.server.URL)
	})
	s.anna.Call("PATCH ich/eintraege/2", `{"erledigt":true}`, nil)
	s.awaitToDo("1")
	wantSame(t, "rows", s.rowPlaces(), before)
	wantSame(t, "above the list", s.Text("#requests"), "")
	s.PointAt(harness.Spot{X: 4, Y: 4})
	s.See(s.server.URL)
}

func doubleTap(t *testing.T, s listScene) {
	s.anna.addTasks(3)
	s.visit("/")
	first := s.Find("„Aufgabe 1“ abhaken")
	s.TapAt(first)
	s.TapAt(first)
	s.awaitToDo("2")
	s.TapAt(first) // a slow second tap, after the answer
	s.Tap("„Aufgabe 3“ abhaken")
	s.awaitToDo("1")
	wantSame(t, "done", s.anna.doneTitles(), "[Aufgabe 1 Aufgabe 3]")
}

func liveUpdate(t *testing.T, s listScene) {
	s.anna.addTasks(3)
	s.visit("/")
	second, margin := s.Find("„Aufgabe 2“ abhaken"), harness.Spot{X: 4, Y: 400}
	before := s.rowPlaces()
	s.TapAt(margin)
	s.anna.Call("PATCH ich/eintraege/1", `{"erledigt":true}`, nil)
	s.anna.add("neu", "frist", "Mahnung", daysFromNow(-3))
	harness.Eventually(t, "the new number", func() bool {
		s.TapAt(margin) // the finger stays about
		return s.Text("[data-counter=ueberfaellig]") == "1"
	})
	s.See("Es gibt Neues")
	wantSame(t, "rows", s.rowPlaces(), before)
	s.TapAt(second)
	s.awaitToDo("1")
	wantSame(t, "done", s.anna.doneTitles(), "[Aufgabe 1 Aufgabe 2]")
	s.Tap("Es gibt Neues")
	s.See("Mahnung")
}

func tickFarDown(t *testing.T, s listScene) {
	s.anna.addTasks(30)
	s.visit("/")
	tick := s.Find("„Aufgabe 25“ abhaken")
	before := s.rowPlaces()
	s.TapAt(tick)
	s.awaitToDo("29")
	wantSame(t, "rows after the tick", s.rowPlaces(), before)
	undo := s.Find("Rückgängig")
	before = s.rowPlaces()
	s.TapAt(undo)
	s.awaitToDo("30")
	wantSame(t, "rows after the undo", s.rowPlaces(), before)
}

func lastOfPageTwo(t *testing.T, s listScene) {
	s.anna.addTasks(51)
	s.visit("/")
	s.Click("Weiter")
	second := harness.Eval[string](s.Browser, "location.search")
	s.Tap("„Aufgabe 51“ abhaken")
	s.awaitToDo("50")
	wantSame(t, "struck through", s.Text("[data-state=done] .title"), "Aufgabe 51")
	s.anna.Call("DELETE ich/eintraege/51", "", nil)
	s.visit("/" + second)
	s.See("Aufgabe 50")
}

func followingAfterARefusal(t *testing.T, s listScene) {
	s.visit("/")
	s.Type("Neuer Eintrag", "morgen")
	s.Enter()
	s.anna.add("brief", "post", "Arztbrief", "")
	s.See("Arztbrief")
	wantSame(t, "the typed line", s.Value("Neuer Eintrag"), "morgen")
	s.Inspect("overview-refused")
}

func followingWithFocus(t *testing.T, s listScene) {
	s.anna.addTasks(2)
	s.visit("/")
	harness.Eval[bool](s.Browser, `visible("button", %s).focus(), true`, "„Aufgabe 2“ abhaken")
	s.anna.add("brief", "post", "Arztbrief", "")
	s.See("Arztbrief")
	wantSame(t, "the focus", harness.Eval[string](s.Browser, "document.activeElement.title"), "„Aufgabe 2“ abhaken")
}

// A browser drops a click whose target is replaced while the button is down.
func slowClick(t *testing.T, s listScene) {
	s.anna.addTasks(1)
	s.visit("/")
	release := s.PressMouseAt(s.Find("Zu erledigen"))
	s.anna.addTasks(2)
	harness.Eval[bool](s.Browser, "refresh().then(() => true)")
	release()
	wantSame(t, "the page", harness.Eval[string](s.Browser, "location.search"), "?zahl=zuErledigen")
}

func cancelledSave(t *testing.T, s listScene) {
	target, err := url.Parse(s.server.URL)
	harness.Check(t, err)
	forward := httputil.NewSingleHostReverseProxy(target)
	var saves atomic.Int32
	cancelled := make(chan struct{})
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && r.URL.Path == "/eintraege/neu" && saves.Add(1) == 1 {
			select {
			case <-cancelled:
			case <-t.Context().Done():
			}
			return
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(slow.Close)
	site, err := url.Parse(s.server.Site)
	harness.Check(t, err)
	s.SignIn(&harness.Server{Site: strings.Replace(slow.URL, "127.0.0.1", site.Hostname(), 1)}, "Anna")
	s.Click("Neuer Eintrag")
	s.Type("Titel", "Steuer")
	s.Tap("Hinzufügen")
	harness.Eventually(t, "the first save", func() bool { return saves.Load() == 1 })
	harness.Run(s.Browser, chromedp.Stop())
	close(cancelled)
	s.Click("Hinzufügen")
	s.See("„Steuer“ steht jetzt auf deiner Liste.")
	wantSame(t, "entries", len(s.anna.entries()), 1)
}

func longNumbers(t *testing.T, s listScene) {
	const cramped = `[...document.querySelectorAll("[data-counter]")].filter((number) => {
		const text = document.createRange();
		text.selectNodeContents(number);
		return text.getClientRects().length > 1 || number.scrollWidth > number.clientWidth;
	}).map((number) => number.textContent).join(", ")`
	s.anna.Call("PUT ich/zahlen/viel", `{"neuePost":999,"zuErledigen":9999,"anstehend":999999,"ueberfaellig":1e9}`, nil)
	defer s.anna.Call("DELETE ich/zahlen/viel", "", nil)
	s.visit("/")
	s.awaitToDo("9.999")
	for _, width := range []int64{320, 375, 720, 1280} {
		s.Resize(width)
		wantSame(t, fmt.Sprint("cramped at ", width), harness.Eval[string](s.Browser, cramped), "")
	}
}
