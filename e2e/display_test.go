//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"zaehlwerk/e2e/harness"
)

func TestADisplayIsSetUpByItsCodeAndFollowsTheList(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t)
	anna := server.AddUser("Anna", false)
	b := harness.NewBrowser(t, "de")
	b.SignIn(server, "Anna")
	b.Click("Profil")
	b.Click("Quellen, Smart Home")
	b.Click("Anzeige")
	b.Inspect("display-setup")
	b.Fill("Wo steht sie", "Küche")
	b.Click("Anzeige einrichten")
	b.Inspect("display-handover")
	link := b.ReadQRCode()
	if shown := b.Text("#display-link"); link != shown {
		t.Fatalf("the code says %q, and the page %q", link, shown)
	}

	b.Open(link)
	b.Inspect("display")
	anna.Call("POST ich/eintraege", `{"art":"aufgabe","titel":"Steuer"}`, nil)
	b.See("Zu erledigen 1")

	// As after an upgrade, the server has another script than the open page.
	harness.Eval[bool](b, `document.querySelector("main").dataset.assets = "older"; true`)
	anna.Call("PUT ich/zahlen/post", `{"neuePost":4711}`, nil)
	b.Await("4.711")
	if assets := harness.Eval[string](b, `document.querySelector("main").dataset.assets`); assets == "older" {
		t.Error("the display did not reload")
	}

	server.Run("", "user", "add", "Ben", "--admin")
	server.Client("Ben", "werkbank").Call("PUT werkbank/wartung", `{"aktiv":true}`, nil)
	b.See("Wartung. Seit")
}

func TestADisplayOutlivesARestartOfTheServer(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t)
	anna := server.AddUser("Anna", false)
	link := server.Site + "/anzeige/" + server.Client("Anna", "zaehler").Key
	dashboard := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `<!DOCTYPE html><iframe src=%q width="340" height="170"></iframe>`, link)
	}))
	t.Cleanup(dashboard.Close)
	wall, framing := harness.NewBrowser(t, "de"), harness.NewBrowser(t, "de")
	wall.Open(link)
	framing.Open(dashboard.URL)
	frame := framing.Frame()
	bothShow := func(what string, shows func(text string) bool) {
		t.Helper()
		harness.Eventually(t, what+" on the wall", func() bool { return shows(wall.Text("main")) })
		harness.Eventually(t, what+" in the frame", func() bool { return shows(frame.Text("main")) })
	}

	anna.Call("PUT ich/zahlen/post", `{"neuePost":41}`, nil)
	bothShow("41", func(text string) bool { return strings.Contains(text, "41") })
	server.Kill()
	bothShow("the old number and a note", func(text string) bool {
		return strings.Contains(text, "41") && strings.Contains(text, "Keine Verbindung. Seit")
	})
	framing.Screenshot("display-offline-in-a-frame")
	server.Start()
	bothShow("no note", func(text string) bool {
		return strings.Contains(text, "41") && !strings.Contains(text, "Seit")
	})

	harness.Check(t, server.Stop())
	server.Start()
	anna.Call("PUT ich/zahlen/post", `{"neuePost":42}`, nil)
	bothShow("42", func(text string) bool { return strings.Contains(text, "42") })
}

// behindALogin is a proxy that lets through only the paths that pass, and asks for a login on all others.
func behindALogin(t *testing.T, server *harness.Server, passes func(path string) bool) string {
	target, err := url.Parse(server.URL)
	harness.Check(t, err)
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.ErrorLog = log.New(io.Discard, "", 0) // a display that leaves cancels its waiting request
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if passes(r.URL.Path) {
			forward.ServeHTTP(w, r)
		} else {
			http.Error(w, "sign in first", http.StatusUnauthorized)
		}
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func TestADisplayFollowsBehindALoginOrSaysThatItIsOld(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t)
	anna, path := server.AddUser("Anna", false), "/anzeige/"+server.Client("Anna", "zaehler").Key
	asInTheManual := behindALogin(t, server, func(path string) bool { return strings.HasPrefix(path, "/anzeige/") })
	withoutItsScript := behindALogin(t, server, func(path string) bool { return !strings.HasSuffix(path, ".js") })
	b := harness.NewBrowser(t, "de")
	const warning = "vielleicht nicht aktuell. Lade die Anzeige neu."
	letPass := func(seconds string) (shown string) {
		return harness.Eval[string](b, `for (const timer of document.getAnimations()) timer.currentTime += %s * 1000;
			document.body.innerText`, seconds)
	}

	b.OnEachPage(`delete window.AbortController; delete window.fetch`) // as on an old tablet
	b.Open(asInTheManual + path)
	for _, number := range []string{"57", "58", "59"} {
		if shown := letPass("60"); strings.Contains(shown, warning) {
			t.Errorf("a display that works says: %s", shown)
		}
		anna.Call("PUT ich/zahlen/post", `{"neuePost":`+number+`}`, nil)
		b.See("Neue Post " + number)
	}

	b.Open(withoutItsScript + path)
	letPass("100")
	b.See(warning)
	b.Screenshot("display-stalled")
}

// Loopback is a secure context, as https is.
func TestADisplayStaysAwakeAndCanBeInstalledLikeThePages(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t)
	server.AddUser("Anna", false)
	b := harness.NewBrowser(t, "de")
	b.Open(server.Site + "/anmelden")
	if obstacles := b.ObstaclesToInstalling(); !slices.Contains(obstacles, "not-from-secure-origin") {
		t.Errorf("on plain http, which the manual rules out: %q", obstacles)
	}
	b.OnEachPage(`{
		const request = navigator.wakeLock.request.bind(navigator.wakeLock);
		navigator.wakeLock.request = async (type) => (window.lock = await request(type));
	}`)
	for _, path := range []string{"/anmelden", "/anzeige/" + server.Client("Anna", "zaehler").Key} {
		b.Open(server.URL + path)
		if obstacles := b.ObstaclesToInstalling(); len(obstacles) > 0 {
			t.Errorf("%s: %q", path, obstacles)
		}
	}
	harness.Eventually(t, "the wake lock", func() bool {
		return harness.Eval[bool](b, "window.lock?.released === false")
	})
}

// misfits lists what a scrollbar would be needed for, what sticks out of its tile, and digits that are too small.
const misfits = `{
	const box = (element) => element.getBoundingClientRect();
	const within = (a, b) =>
		a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
	const found = [], root = document.documentElement, screen = new DOMRect(0, 0, innerWidth, innerHeight);
	if (root.scrollWidth > innerWidth || root.scrollHeight > innerHeight) found.push("the page");
	for (const element of document.querySelectorAll(".number, .members span, .note")) {
		if (!within(box(element), screen)) found.push(element.textContent);
	}
	for (const tile of document.querySelectorAll(".number")) {
		const label = tile.querySelector("dt"), digits = tile.querySelector("text");
		if (label.scrollWidth > label.clientWidth) found.push(label.textContent);
		if (digits.getBBox().width > digits.ownerSVGElement.viewBox.baseVal.width) found.push(digits.textContent);
		const size = 100 * digits.getScreenCTM().a / Math.min(innerWidth, innerHeight);
		if (digits.textContent.length < 3 && size < 0.12) found.push(digits.textContent + " is small: " + size);
	}
	found
}`

func TestADisplayFillsEveryScreenWithoutAScrollbar(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t)
	admin := server.AddUser("Anna", true)
	names := []string{"Anna", "Ben", "Carla", "Maximiliane von Hohenberg-Lichtenstein", "Emil", "Frieda"}
	for _, name := range names[1:] {
		server.Run("", "user", "add", name)
	}
	for group, members := range map[string][]string{"Paar": names[:2], "Familie": names[:4], "WG": names} {
		var made struct {
			ID string `json:"id"`
		}
		list := `["` + strings.Join(members, `","`) + `"]`
		admin.Call("POST werkbank/gruppen", fmt.Sprintf(`{"name":%q,"mitglieder":%s}`, group, list), &made)
		for _, name := range members {
			member := server.Client(name, "schreiben")
			member.Call("PATCH ich/gruppen/"+made.ID, `{"mitzaehlen":true}`, nil)
			member.Call("PUT ich/zahlen/x", `{"neuePost":2,"zuErledigen":12,"anstehend":1,"ueberfaellig":1}`, nil)
		}
	}
	server.AddUser("Sammler", false).Call("PUT ich/zahlen/x", `{"neuePost":1000000000,"zuErledigen":888}`, nil)
	admin.Call("PUT werkbank/wartung", `{"aktiv":true}`, nil) // for the longest note

	screens := map[string][2]int64{
		"strip": {400, 100}, "frame": {300, 150}, "card": {480, 240}, "column": {160, 480}, "phone": {375, 667},
		"phone-across": {667, 320}, "tablet": {1024, 600}, "tablet-upright": {600, 1024}, "tv": {1920, 1080},
	}
	b := harness.NewBrowser(t, "de")
	for _, account := range []string{"Sammler", "Paar", "Familie", "WG"} {
		b.Open(server.Site + "/anzeige/" + server.Client(account, "zaehler").Key)
		b.See("Wartung.")
		for screen, size := range screens {
			harness.Run(b, chromedp.EmulateViewport(size[0], size[1]))
			if found := harness.Eval[[]string](b, misfits); len(found) > 0 {
				t.Errorf("%s on a %s: %q", account, screen, found)
			}
			b.Screenshot("display-" + account + "-" + screen)
		}
	}
}
