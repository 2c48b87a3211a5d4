package display_test

import (
	"fmt"
	"html"
	"image/png"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/config"
)

func displayOf(c *Client) string { return "/anzeige/" + c.WithLevel("zaehler").Key }

var tags = regexp.MustCompile(`(?s)<head>.*</head>|<aside.*</aside>|<[^>]*>`)

// words are what a page or a board says.
func words(markup string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(markup, " "))), " ")
}

func find(t *testing.T, pattern, text string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("nothing matches %s in %s", pattern, text)
	}
	return match[1]
}

func TestOnlyAKeyForTheNumbersOpensADisplay(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna")
		anna.Push(4711)
		b := anna.Browser() // her session counts for nothing here
		for _, below := range []string{"", "/stand"} {
			for _, level := range []string{"lesen", "schreiben", "werkbank", "ereignisse", "ueberwachung"} {
				key := anna.WithLevel(level).Key
				b.Get("/anzeige/"+key+below).Want(403, "not meant for a display").Lacks("4,711")
			}
			b.Get("/anzeige/dms_guess"+below).Want(401, "Profile → Display").Lacks("4,711")
			w.Browser().Get(displayOf(anna)+below).Want(200, "4,711")
		}
		for _, pasted := range []string{"/", "%20", "?theme=x"} {
			w.Browser().Get(displayOf(anna)+pasted).Want(200, "4,711")
		}
		b.Post(displayOf(anna)).Want(405)
	})
}

func TestGuessingIsSlowedAndKeepsNoDisplayOut(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		path, b := displayOf(w.User("anna")), w.Browser()
		for range 20 {
			b.Get("/anzeige/dms_guess").Want(401)
		}
		b.Get("/anzeige/dms_guess").Want(429)
		b.Get(path).Want(200)
	})
}

func TestADisplayMayBeFramedLeadsNowhereAndKeepsItsKey(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		path := displayOf(w.User("anna"))
		page := w.Browser().Get(path).Want(200).Lacks("<a ", "<form")
		for name, want := range map[string]string{
			"Referrer-Policy": "no-referrer", "Cache-Control": "no-store", "Set-Cookie": "", "X-Frame-Options": "",
		} {
			Equal(t, name, page.Header.Get(name), want)
		}
		policy := page.Header.Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "frame-ancestors") {
			t.Errorf("the policy is %q", policy)
		}
		w.Browser().Get(path + "/more").Want(404) // and not the sign-in, whose address would repeat the key

		w.Check(w.App.DB.Write(func(tx *db.Tx) error { return tx.Exec(`DROP TABLE counters`) }))
		w.Browser().Get(path).Want(500, "<script")
		Equal(t, "the script's answer", w.Browser().Get(path+"/stand").Want(500).Body, "")
		if log := w.Log(); !strings.Contains(log, "route=/anzeige/{key}") || strings.Contains(log, "dms_") {
			t.Errorf("the log says: %s", log)
		}
	})
}

func TestAllThatADisplayNeedsLiesUnderItsOwnPath(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		path, b := displayOf(w.User("anna")), w.Browser()
		page := b.Get(path).Want(200)
		needed := regexp.MustCompile(`(?:href|src|data-address)="(.*?)"`).FindAllStringSubmatch(page.Body, -1)
		Equal(t, "two icons, manifest, style, script and the next board", len(needed), 6)
		for _, match := range needed {
			if !strings.HasPrefix(match[1], path+"/") {
				t.Errorf("it needs %s", match[1])
			}
			b.Get(match[1]).Want(200)
		}
	})
}

func TestAGroupsDisplayHasALineForEachMemberWhoCounts(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben, cem := w.User("Anna"), w.User("<i>Ben"), w.User("Cem")
		home := w.Group("Haushalt", anna, ben, cem)
		anna.Do("POST ich/eintraege", `{"art":"frist","titel":"Arzt","faellig":"2027-01-01"}`).Want(201)
		home.Do("POST ich/eintraege", `{"art":"aufgabe","titel":"Steuer"}`).Want(201)
		anna.Push(2)
		cem.Push(4711)
		anna.CountIn(home, true)
		ben.CountIn(home, true)
		Equal(t, "the group's", words(w.Browser().Get(displayOf(home)).Want(200).Body),
			"Neue Post 2 Zu erledigen 1 Anstehend 0 Überfällig 1 <i>Ben Nichts offen Anna 2 Neue Post 1 Überfällig")
		Equal(t, "a member's", words(w.Browser().Get(displayOf(cem)).Want(200).Body),
			"Neue Post 4.711 Zu erledigen 1 Anstehend 0 Überfällig 0")
	})
}

func TestADisplaySaysSinceWhenItsNumbersMayBeOld(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, scans := w.Admin("anna"), t.TempDir()
		anna.Do("POST ich/quellen", fmt.Sprintf(`{"art":"ordner","name":"Scanner","pfad":%q}`, scans)).Want(201)
		path := displayOf(anna)
		says := func(note, offline string) {
			t.Helper()
			update := w.Browser().Get(path + "/stand").Want(200)
			Equal(t, "the note", find(t, `class="note"[^>]*>(.*?)</p>`, update.Get("board")), note)
			Equal(t, "the note for an outage", update.Get("offline"), "Keine Verbindung. "+offline)
		}
		since := func(at time.Time) string {
			return "Seit 12.1., " + at.Add(time.Hour).Format("15:04") + " Uhr sind die Zahlen vielleicht nicht aktuell."
		}
		says("", since(Epoch))

		anna.Do("PUT werkbank/wartung", `{"aktiv":true}`).Want(200)
		w.Sleep(time.Hour)
		says("Wartung. "+since(Epoch), since(Epoch))
		anna.Do("PUT werkbank/wartung", `{"aktiv":false}`).Want(200)
		w.Sleep(0)
		says("", since(w.Now()))

		w.Check(os.Remove(scans))
		w.Sleep(time.Hour)
		stale, err := w.App.Sources.StaleSince(w.App.DB, anna.User.ID)
		w.Check(err)
		says(since(stale), since(stale))
	})
}

func TestAnOpenDisplayWritesNothingAndCountsAsUsed(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.User("anna")
		open := follow(w, displayOf(anna))
		w.Sleep(time.Hour) // the first use is saved
		files := func() map[string]string {
			files := w.DataFiles()
			delete(files, "zaehlwerk.db-shm") // readers note their place there
			return files
		}
		before := files()
		for begun := time.Now(); time.Since(begun) < 61*time.Minute; {
			<-open.next()
		}
		Equal(t, "changes to the files", cmp.Diff(before, files()), "")
		keys, err := w.App.Accounts.Keys(anna.User.ID)
		w.Check(err)
		Equal(t, "time since its last use", w.Now().Sub(keys[1].Used), 0)
	})
}

func TestAHomeScreenGetsNameIconAndStartBelowASubPath(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.User("anna")
		b := w.Browser()
		b.Base = ""
		resolve := func(base, reference string) string {
			from, err := url.Parse(base)
			w.Check(err)
			to, err := from.Parse(reference)
			w.Check(err)
			return to.String()
		}
		home, display := w.Base+"/haus", w.Base+"/haus"+displayOf(anna)
		for address, start := range map[string]string{home + "/anmelden": home + "/", display: display + "/"} {
			page := b.Get(address).Want(200)
			find(t, `(manifest-src 'self')`, page.Header.Get("Content-Security-Policy"))
			file := b.Get(resolve(address, find(t, `rel="manifest" href="(.*?)"`, page.Body))).Want(200)
			file.Has("name", "Zählwerk")
			Equal(t, "the start", resolve(file.URL, file.Get("start_url")), start)
			b.Get(start).Want(200)
			icon := resolve(file.URL, file.Get("icons.0.src"))
			Equal(t, "Apple's icon", resolve(address, find(t, `rel="apple-touch-icon" href="(.*?)"`, page.Body)), icon)
			picture, err := png.DecodeConfig(strings.NewReader(b.Get(icon).Want(200).Body))
			w.Check(err)
			Equal(t, "the icon's size", fmt.Sprintf("%dx%d", picture.Width, picture.Height), file.Get("icons.0.sizes"))
		}
	}, func(flags *config.Flags) { flags.URL = "http://zaehlwerk.lan:8420/haus" })
}
