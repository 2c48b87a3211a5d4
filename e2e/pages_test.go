//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"zaehlwerk/e2e/harness"
)

// furnish gives Anna something to see on every page.
func furnish(t *testing.T, server *harness.Server) {
	anna := server.Client("Anna", "werkbank")
	server.Run("", "user", "add", "Ben", "--email", "ben@example.org")
	for _, entry := range [][3]string{
		{"frist", "Kfz-Steuer überweisen", daysFromNow(-2)}, {"frist", "Handyvertrag kündigen", daysFromNow(5)},
		{"aufgabe", "Zählerstand melden", daysFromNow(2)}, {"aufgabe", "Belege für die Steuer sortieren", ""},
		{"post", "Brief von der Krankenkasse", ""},
	} {
		anna.Call("POST ich/eintraege", fmt.Sprintf(`{"art":%q,"titel":%q,"faellig":%q}`, entry[0], entry[1], entry[2]),
			nil)
	}
	scans := t.TempDir()
	for i := range 3 {
		harness.Check(t, os.WriteFile(filepath.Join(scans, fmt.Sprint(i, ".pdf")), nil, 0o600))
	}
	anna.Call("POST ich/quellen", fmt.Sprintf(`{"art":"ordner","name":"Scanner","pfad":%q}`, scans), nil)
	anna.Call("PUT ich/zahlen/Einkaufsliste", `{"zuErledigen":5}`, nil)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/flur" {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(receiver.Close)
	anna.Call("POST ich/webhooks", fmt.Sprintf(`{"name":"Flurlampe","url":"%s/flur"}`, receiver.URL), nil)
	anna.Call("POST ich/webhooks", fmt.Sprintf(`{"name":"Küche","url":"%s/kueche"}`, receiver.URL), nil)
	anna.Call("POST ich/alarme", `{"name":"Frist verpasst","zaehler":"ueberfaellig","schwelle":2}`, nil)
	anna.Call("POST werkbank/ereignis-webhooks",
		fmt.Sprintf(`{"url":"%s/archiv","ereignisse":["document.added"]}`, receiver.URL), nil)
	anna.Call("POST ereignisse", `{"type":"document.added","data":{"pages":2}}`, nil)
}

// The tour follows every link, so a new page is inspected without being listed here.
func TestEveryPageIsAccessible(t *testing.T) {
	t.Parallel()
	for _, language := range []string{"de", "en"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			server := harness.Serve(t, "WEBHOOK_ALLOW_HTTP=true", "WEBHOOK_ALLOWED_PRIVATE_NETWORKS=127.0.0.1")
			b := harness.NewBrowser(t, language)
			inspect := func(name string) {
				b.Inspect(language + "-" + strings.Trim(regexp.MustCompile(`\W+`).ReplaceAllString(name, "-"), "-"))
			}
			for _, url := range []string{
				server.Site + "/anmelden", server.Site + "/passwort-vergessen", server.Site + "/nirgends",
				server.SetupLink(),
			} {
				b.Open(url)
				inspect(strings.Split(url, "/")[3])
			}
			b.Fill("Name", "Anna")
			b.Enter()
			inspect("refused")
			b.Fill("Passw", harness.Password)
			b.Enter()
			inspect("first-overview")
			furnish(t, server)

			pages := []string{"/"}
			for i := 0; i < len(pages); i++ {
				b.Open(server.Site + pages[i])
				if pages[i] == "/" {
					inspect("overview")
				}
				harness.Eval[bool](b,
					`document.querySelectorAll("details:not(.confirm)").forEach((fold) => (fold.open = true)); true`)
				inspect("open" + pages[i])
				const links = `[...document.querySelectorAll("a[href^='/']:not([download])")]
					.map((a) => a.pathname + a.search)`
				for _, link := range harness.Eval[[]string](b, links) {
					alike := func(known string) bool {
						return digits.ReplaceAllString(known, "/ID") == digits.ReplaceAllString(link, "/ID")
					}
					if !strings.HasPrefix(link, "/api/") && !slices.ContainsFunc(pages, alike) {
						pages = append(pages, link)
					}
				}
			}
			for _, path := range []string{"/profil/benachrichtigungen/1", "/werkbank/protokoll", "/werkbank/wartung"} {
				if !slices.Contains(pages, path) {
					t.Errorf("the tour %v missed %s", pages, path)
				}
			}
			b.Open(server.Site + regexp.MustCompile(`/passwort/\w+`).
				FindString(server.Run("", "user", "password", "Ben")))
			inspect("invitation")
		})
	}
}

// digits matches the ids in a path.
var digits = regexp.MustCompile(`/[0-9a-f-]*\d[0-9a-f-]*`)

func TestTheListWorksByKeyboardAndWithoutScripts(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t)
	server.AddUser("Anna", false)
	b := harness.NewBrowser(t, "de")
	b.WithoutScripts()
	b.SignIn(server, "Anna")
	tabTo := func(words string) {
		t.Helper()
		for range 30 {
			b.Press("\t")
			const isFocused = `{const e = document.activeElement;
				tidy(e.ariaLabel ?? e.labels?.[0]?.innerText ?? e.innerText).startsWith(%s)}`
			if harness.Eval[bool](b, isFocused, words) {
				return
			}
		}
		t.Fatalf("the tab key never reaches %q", words)
	}
	tabTo("Neuer Eintrag")
	b.Press("Steuer")
	b.Enter()
	b.See("Zu erledigen 1")
	tabTo("„Steuer“ abhaken")
	b.Enter()
	b.See("Zu erledigen 0")
	b.Click("Erledigt")
	tabTo("Alle erledigten löschen")
	b.Press("\r")
	tabTo("Ja:")
	b.Enter()
	b.See("Gelöscht.")
	b.Click("Profil")
	if harness.Eval[bool](b, `document.querySelector("[data-copy]").checkVisibility()`) {
		t.Error("a copy button shows, so the script ran")
	}
}
