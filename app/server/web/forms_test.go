package web_test

import (
	"html"
	"regexp"
	"strconv"
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
)

func shownSecret(t *testing.T, page Response) string {
	t.Helper()
	match := regexp.MustCompile(`<code id="secret">([^<]+)`).FindStringSubmatch(page.Body)
	if match == nil {
		t.Fatalf("the page shows no secret: %s", page.Body)
	}
	return match[1]
}

func TestARefusedFormNamesItsFieldAndKeepsWhatWasTyped(t *testing.T) {
	for _, c := range []struct {
		path, field, cause string
		typed              []string
	}{
		{"/eintraege", "zeile", "only a date", []string{"zeile", "31.1.2028"}},
		{"/eintraege/neu", "faellig", "ambiguous", []string{"titel", "Steuer", "faellig", "03/11/2027"}},
		{"/profil", "zeitzone", "unknown", []string{"email", "anna@example.org", "zeitzone", "Berlin"}},
		{"/profil/quellen/neu", "pfad", "full path", []string{"art", "ordner", "name", "Flur", "pfad", "scans"}},
		{
			"/profil/benachrichtigungen/neu", "url", "ZAEHLWERK_HOME_NETWORKS",
			[]string{"empfaenger", "standard", "name", "Lampe", "url", "http://example.org/x"},
		},
		{"/werkbank/webhooks", "ziele", "Line 3", []string{"ziele", "http://a.lan\r\n\r\nb.lan:1880"}},
		{"/werkbank/quellen", "quellen", "Line 1", []string{"quellen", "ftp://nas"}},
		{"/werkbank/benutzer", "email", "not an e-mail", []string{"name", "Ben", "email", "ben@"}},
	} {
		Run(t, func(t *testing.T, w *World) {
			anna := w.Admin("anna")
			b := anna.Browser()
			before := anna.Do("GET werkbank/protokoll", "").Body
			page := b.Post(c.path, c.typed...).Want(422, c.cause)
			if !regexp.MustCompile(`aria-invalid="true"[^>]* name="` + c.field + `"`).MatchString(page.Body) {
				t.Errorf("%s does not mark %s", c.path, c.field)
			}
			for i := 1; i < len(c.typed); i += 2 {
				page.Want(422, html.EscapeString(c.typed[i]))
			}
			Equal(t, "audit log", anna.Do("GET werkbank/protokoll", "").Body, before)
		})
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const text = `"><script>alert(1)</script>`
	Run(t, func(t *testing.T, w *World) {
		anna := w.Admin(text)
		b := anna.Browser()
		b.Post("/eintraege", "titel", text).Want(200)
		b.Post("/profil/schluessel", "name", text, "recht", "lesen").Want(200)
		b.Post("/profil/quellen/neu", "art", "ordner", "name", text, "pfad", t.TempDir()).Want(200)
		b.Post("/profil/benachrichtigungen/neu", "name", text, "url", "http://nodered.lan/"+text).Want(200)
		for _, path := range []string{
			"/", "/eintraege/1", "/profil", "/profil/quellen", "/profil/benachrichtigungen",
			"/profil/benachrichtigungen/1", "/profil/benachrichtigungen/1/bearbeiten",
			"/werkbank/webhooks", "/werkbank/quellen", "/werkbank/benutzer", "/werkbank/protokoll",
		} {
			page := b.Get(path).Want(200, html.EscapeString(text)).Lacks("<script>alert")
			first, _, _ := strings.Cut(page.Header.Get("Content-Security-Policy"), ";")
			Equal(t, "the policy's first rule", first, "default-src 'none'")
		}
	})
}

func TestASecretIsShownOnceAndSurvivesALiveUpdate(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		b := w.Admin("anna").Browser()
		first := shownSecret(t, b.Post("/profil/benachrichtigungen/neu", "url", "http://nodered.lan/x"))
		b.Get("/profil/benachrichtigungen/1").Want(200).Lacks(first)
		b.Get("/profil/benachrichtigungen/1/vorlage").Want(200, "DMS_GEHEIMNIS").Lacks(first)

		b.Header = append(b.Header, "Zaehlwerk-Live", "1") // as another tab's script asks
		live := b.Post("/profil/benachrichtigungen/1/geheimnis").Want(200)
		b.Header = b.Header[:2]
		second := shownSecret(t, b.Get("/profil/benachrichtigungen/1"))
		if second == first {
			t.Errorf("the secret is still %s", first)
		}
		live.Lacks(second)
	})
}

func TestFromTheFirstStartToAnInvitedUser(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		admin, setup := w.Browser(), regexp.MustCompile(`/einrichten/\w+`).FindString(w.Log())
		admin.Get("/").Want(200, "no account yet")
		admin.Get("/einrichten/GUESS").Want(404)
		admin.Post(setup, "name", "Anna", "passwort", "kurz").Want(422, "at least 8", `value="Anna"`).Lacks("kurz")
		admin.Post(setup, "name", " Anna ", "passwort", Password, "zeitzone", "Europe/Vienna").
			Want(200, "Signed in as Anna")
		w.Browser().Get(setup).Want(404)
		admin.Post("/werkbank/benutzer/1/loeschen").Want(409, "last admin")
		admin.Post("/werkbank/benutzer/1/rolle").Want(409, "last admin")

		link := strings.TrimPrefix(shownSecret(t, admin.Post("/werkbank/benutzer", "name", "Ben")), w.Base)
		ben, phone := w.Browser(), w.Browser()
		ben.Post(link, "passwort", Password).Want(200, "Signed in as Ben").Lacks("Workbench")
		w.Browser().Get(link).Want(404, "has been used")
		phone.Post("/anmelden", "name", "BEN ", "passwort", Password).Want(200, "Signed in as Ben")

		ben.Post("/profil/passwort", "bisher", "falsch", "passwort", "ein neues Passwort").
			Want(422, "not your password")
		ben.Post("/profil/passwort", "bisher", Password, "passwort", "ein neues Passwort").Want(200, "Signed in as Ben")
		phone.Get("/").Lacks("Signed in as")
		ben.Post("/profil", "sprache", "de").Want(200, "Angemeldet als Ben")
		admin.Post("/werkbank/benutzer/2/loeschen").Want(200, "Deleted")
		ben.Get("/").Want(200).Lacks("Ben")
	})
}

func TestALongListIsPaged(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		for i := range 51 {
			ben.Do("PUT ich/eintraege/a%2F"+strconv.Itoa(i), `{"art":"aufgabe","titel":"Nr. `+strconv.Itoa(i)+`."}`).
				Want(201)
		}
		b := ben.Browser()
		b.Get("/").Want(200, "Nr. 49.", "/?nach=y_50_entries").Lacks("Nr. 50.")
		b.Get("/?nach=y_50_entries").Want(200, "Nr. 50.").Lacks("Nr. 49.")
		b.Post("/posten/e51/abhaken", "weiter", "/?erledigt=1").Want(200, "Nr. 50.")
		b.Post("/eintraege", "titel", strings.Repeat("x", 70_000)).Want(413, "64 KB")
	})
}

func TestTheFirstSourceLeadsOnToAReceiver(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		const next = "Next: choose a receiver"
		b := w.Admin("anna").Browser()
		b.Get("/profil/quellen").Want(200).Lacks(next)
		b.Post("/profil/quellen/neu", "art", "ordner", "name", "Flur", "pfad", t.TempDir()).Want(200, next)
		b.Post("/profil/benachrichtigungen/neu", "url", "http://nodered.lan/x").Want(200)
		b.Get("/profil/quellen").Want(200).Lacks(next)
	})
}

func TestTheOnlyAdminIsNotOfferedToLeave(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		const users = "/werkbank/benutzer"
		b := w.Admin("anna").Browser()
		w.User("ben").Browser()
		b.Get(users).Want(200, users+"/2/rolle", users+"/2/loeschen").Lacks(users+"/1/rolle", users+"/1/loeschen")
		// She is only invited.
		b.Post(users, "name", "carla", "admin", "1").Want(200, users+"/3/loeschen").Lacks(users + "/1/rolle")
		b.Post(users+"/2/rolle", "admin", "1").Want(200, users+"/1/rolle", users+"/1/loeschen")
	})
}

func TestAFolderThatIsAddedTwiceIsRefused(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		b, folder := w.Admin("anna").Browser(), t.TempDir()
		b.Post("/profil/quellen/neu", "art", "ordner", "name", "Flur", "pfad", folder).Want(200).Lacks("counts twice")
		b.Post("/profil/quellen/neu", "art", "ordner", "name", "Büro", "pfad", folder+"/").
			Want(409, "“Flur”", "count twice")
	})
}
