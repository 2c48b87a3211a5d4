//go:build e2e

package e2e

import (
	"strings"
	"syscall"
	"testing"

	"zaehlwerk/e2e/harness"
)

func TestOneTapHasABrowserNameWhatArrives(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t, "ZAEHLWERK_DEBOUNCE=100ms", "ZAEHLWERK_SPACING=100ms", "TZ="+zoneAtNoon(t).String())
	server.Site = server.URL // loopback counts as https
	anna, b := server.AddUser("Anna", true), harness.NewBrowser(t, "de")
	b.OnEachPage(`Intl.DateTimeFormat = () => ({resolvedOptions: () => ({timeZone: "UTC"})})`)
	service := b.UsePushService(server.URL)
	b.SignIn(server, "Anna")
	b.Open(server.URL + "/profil/erinnerungen")
	if first := b.Text("main section h2"); first != "Auf diesem Gerät" {
		t.Errorf("the first way is %q", first)
	}
	b.Inspect("reminders-offer")
	b.Click("Auf diesem Gerät erinnern")
	b.See("Dieses Gerät erinnert dich ab jetzt")
	first := service.Next()
	if subscribed := harness.Eval[string](b, "localStorage.sender"); first.Sender != subscribed {
		t.Errorf("the push is signed by %s, but the browser subscribed to %s", first.Sender, subscribed)
	}
	b.See("Zuletzt zugestellt")
	b.Inspect("reminders-device")

	anna.Call("POST ich/eintraege", `{"art":"post","titel":"Bescheid <Müll> & „Wasser“"}`, nil)
	shown := b.DeliverPush(server.URL, service.Next().Message)
	if shown.Title != "Zählwerk" || shown.Body != "Neu: Bescheid <Müll> & „Wasser“." {
		t.Errorf("the browser shows %+v", shown)
	}
	b.Open(shown.Navigate)
	b.See("Bescheid <Müll>")

	service.Gone.Store(first.Path)
	anna.Call("PUT ich/zahlen/test", `{"neuePost":1}`, nil)
	harness.Eventually(t, "the device to be switched off", func() bool {
		return strings.Contains(anna.Call("GET ich/webhooks/1", "", nil), "abgeschaltet")
	})
	b.Open(server.URL)
	if renewed := service.Next(); renewed.Path == first.Path {
		t.Errorf("it was renewed with the address that is gone")
	}
	b.Open(server.URL + "/profil/erinnerungen")
	b.Click("Details")
	b.Inspect("device-page")
	b.Click("Bearbeiten")
	b.Inspect("device-edit")

	harness.Check(t, syscall.Kill(server.PID(), syscall.SIGSTOP)) // from outside, a home network gives no answer at all
	b.Open(shown.Navigate)
	harness.Check(t, syscall.Kill(server.PID(), syscall.SIGCONT))
	b.See("Wahrscheinlich bist du gerade nicht zu Hause")
	b.Inspect("away")
	b.Open(server.URL + "/profil")
	b.Click("Abmelden")
	harness.Eventually(t, "the browser to drop its subscription", func() bool {
		return harness.Eval[bool](b, "!localStorage.endpoint")
	})
	if left := anna.Call("GET ich/webhooks", "", nil); strings.TrimSpace(left) != "[]" {
		t.Errorf("after signing out there is %s", left)
	}
	if stored := harness.Eval[[]string](b, "caches.keys()"); len(stored) > 0 {
		t.Errorf("the service worker has stored %v", stored)
	}
}

func TestThePageOfRemindersSaysWhyThisDeviceCannotRemind(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t)
	server.AddUser("Anna", true)
	b := harness.NewBrowser(t, "de")
	wantObstacle := func(words string) {
		t.Helper()
		b.Open(server.Site + "/profil/erinnerungen")
		b.See(words)
		first, page := b.Text("main section h2"), harness.Eval[string](b, "document.body.innerText")
		if first != "Mit der App ntfy" || strings.Contains(page, "Auf diesem Gerät erinnern") {
			t.Errorf("%s: the first way is %q on %s", words, first, page)
		}
	}
	b.SignIn(server, "Anna")
	wantObstacle("mit https:// beginnt")
	b.Inspect("reminders-http")

	server.Site = server.URL
	b.SignIn(server, "Anna")
	b.SetNotifications(server.URL, "denied")
	wantObstacle("darf hier keine Mitteilungen zeigen")
	b.OnEachPage(`delete window.PushManager`)
	wantObstacle("kann keine Erinnerungen empfangen")
	b.OnEachPage(`Object.defineProperties(navigator, {standalone: {value: false}, maxTouchPoints: {value: 5}})`)
	wantObstacle("Zum Home-Bildschirm")
}

func TestSigningOutOfADamagedDatabaseDropsTheSubscription(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t)
	server.Site = server.URL // loopback counts as https
	anna, b := server.AddUser("Anna", true), harness.NewBrowser(t, "de")
	anna.Call("POST ich/eintraege", `{"art":"post","titel":"Brief vom Finanzamt"}`, nil)
	b.UsePushService(server.URL)
	b.SignIn(server, "Anna")
	b.Open(server.URL + "/profil/erinnerungen")
	b.Click("Auf diesem Gerät erinnern")
	b.See("Dieses Gerät erinnert dich ab jetzt")
	restartWithout(t, server, "Brief vom Finanzamt")

	b.Open(server.URL + "/werkbank/wartung")
	b.See("Die Datenbank ist beschädigt")
	if !harness.Eval[bool](b, "!!localStorage.endpoint") {
		t.Fatal("the damage alone has ended the subscription")
	}
	b.Click("Abmelden")
	harness.Eventually(t, "the browser to drop its subscription", func() bool {
		return harness.Eval[bool](b, "!localStorage.endpoint")
	})
}
