package web_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/source/paperless/paperlesstest"
)

const (
	askButton = `name="bitten"`
	attention = `class="mark"`
	newSource = "/profil/quellen/neu"
)

func TestAMemberAsksForATargetAndTheWebhookStartsByItself(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		box := w.Mailbox()
		anna, ben := w.Admin("anna").WithEmail("en"), w.User("ben").WithEmail("en")
		admin, member, lamp := anna.Browser(), ben.Browser(), w.Receiver("http://nodered.lan:1880/geheim")
		typed := []string{"empfaenger", "standard", "name", "Flur", "url", lamp.URL}
		ben.Do("POST ich/webhooks", `{"url":"`+lamp.URL+`"}`).Want(422, "not approved")
		member.Post(newWebhook, typed...).Want(422, askButton, `value="Flur"`).Lacks("this line")
		admin.Get("/").Want(200).Lacks(attention)

		member.Post(newWebhook, append(typed, "bitten", "1")...).Want(200, "Awaits approval")
		w.Sleep(time.Minute)
		lamp.Want(0)
		asked := box.One()
		Equal(t, "who is asked", asked.To, "anna@example.org")
		Equal(t, "the subject", asked.Subject, "Zählwerk: ben asks for an approval")
		admin.Get("/").Want(200, attention, "ben asks you to approve", "http://nodered.lan:1880").Lacks("geheim")
		w.User("cem").Browser().Get("/").Want(200).Lacks("nodered.lan")

		member.Get("/").Want(200, "“Flur” is waiting for approval").Lacks(attention)

		const grant, closeIt = "/werkbank/webhooks/anfragen/1/freigeben", "/profil/benachrichtigungen/1/verstanden"
		admin.Post(grant, "fuer", "http://nodered.lan:1880").Want(200, "Approved.").Lacks(attention, "asks you")
		w.Sleep(time.Minute)
		lamp.One()
		Equal(t, "who is told", box.One().To, "ben@example.org")
		member.Get("/").Want(200, "An admin has approved")
		admin.Post(closeIt).Want(404)
		member.Post(closeIt).Want(200).Lacks("An admin has approved")
		admin.Post(grant, "fuer", "http://nodered.lan:1880").Want(409, "already been answered")
	})
}

func TestAnAnswerIsForThePlaceThatTheAdminSaw(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		const request = "/werkbank/webhooks/anfragen/1"
		anna := w.Admin("anna")
		admin, member := anna.Browser(), w.User("ben").Browser()
		member.Post(newWebhook, "url", "http://a.lan/x", "bitten", "1").Want(200)
		member.Post("/profil/benachrichtigungen/1/bearbeiten", "url", "http://b.lan/x").Want(200, "Awaits approval")
		admin.Post(request+"/freigeben", "fuer", "http://a.lan").Want(409, "changed")
		anna.Do("GET werkbank/ziele", "").Has("#", "0")

		admin.Post(request+"/ablehnen", "fuer", "http://b.lan").Want(200, "Declined.").
			Lacks(attention, "no longer approved")
		member.Get("/").Want(200, "An admin has declined", "<code>http://b.lan").Lacks(attention)
		w.SetClock(w.Now().Add(7*24*time.Hour + time.Minute))
		member.Get("/").Want(200).Lacks("An admin has")
	})
}

func TestAskingIsLimited(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		member := w.User("ben").Browser()
		for i := range 10 {
			address := fmt.Sprintf("http://dms%d.lan", i)
			member.Post(newSource, "art", "dms", "url", address, "token", "x", "bitten", "1").Want(200)
		}
		member.Post(newSource, "art", "dms", "url", "http://more.lan", "token", "x", "bitten", "1").
			Want(429, "Wait a minute", `value="http://more.lan"`)
	})
}

func TestPaperlessGoesOnWithItsNextStepAfterTheApproval(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		g := &guidedForm{World: w, browser: ben.Browser(), archive: paperlesstest.NewServer(paperlesstest.V3)}
		var requests atomic.Int32
		w.Net.Serve(paperlessOrigin, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			g.archive.ServeHTTP(w, r)
		}))
		token := paperlesstest.Token("anna")
		typed := []string{"art", "paperless", "name", "Archiv", "url", paperlessOrigin, "schritt", "auswahl"}
		g.page = g.browser.Post(newSource, append(typed, "token", token)...).Want(422, askButton).Lacks(token)
		g.browser.Post(newSource, append(typed, "ticket", g.shown().Get("ticket"), "bitten", "1")...).
			Want(200, "Archiv", "Awaits approval")

		w.Restart()
		anna.Browser().Post("/werkbank/quellen/anfragen/1/freigeben", "fuer", paperlessOrigin).
			Want(200, "Not set up yet").Lacks("Readable")
		w.Sleep(time.Hour)
		Equal(t, "requests before the choices", requests.Load(), 0)
		g.browser.Get("/").Want(200, "An admin has approved what “Archiv” needs").Lacks(attention)

		g.page = g.browser.Get("/profil/quellen").Want(200, "Go on to the choices")
		send := func(step string) {
			values := g.shown()
			values.Set("schritt", step)
			g.page = g.browser.Send("POST", "/profil/quellen/1", "application/x-www-form-urlencoded", values.Encode()).
				Want(200)
		}
		send("auswahl")
		Equal(t, "whether titles are preselected", g.shown().Has("titel"), true)
		send("vorschau")
		send("")
		ben.Do("GET ich/quellen", "").Has("#", "1", "0.name", "Archiv", "0.fehler", "null")
		Equal(t, "whether it counts", ben.Counters().NewMail > 0, true)
		g.browser.Get("/").Want(200).Lacks("An admin has approved")
	})
}

func TestCorrectingAWaitingFolderChangesItsRequest(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		admin, ben, folder := w.Admin("anna").Browser(), w.User("ben"), folderWithALetter(t)
		member, missing := ben.Browser(), folder+"-typo"
		member.Post(newSource, "art", "ordner", "name", "Scans", "pfad", missing, "bitten", "1").Want(200)
		member.Get("/").Want(200, "is waiting for approval").Lacks("days ago")
		admin.Get("/werkbank/quellen").Want(200, "Awaits approval").Lacks("Readable")
		admin.Post("/werkbank/quellen/anfragen/1/freigeben", "fuer", missing).Want(200)
		w.Sleep(time.Second)
		admin.Get("/werkbank/quellen").Want(200, "Unreadable").Lacks("Readable")
		member.Get("/").Want(200).Lacks("days ago")

		member.Post("/profil/quellen/1", "pfad", folder+"-again", "bitten", "1").Want(200, "Awaits approval")
		member.Post("/profil/quellen/1", "pfad", folder).Want(200, "Awaits approval")
		admin.Get("/").Want(200, "<code>"+folder+"</code>").Lacks("-again", "anfragen/2")
		admin.Post("/werkbank/quellen/anfragen/1/freigeben", "fuer", folder).Want(200)
		w.Sleep(time.Second)
		Equal(t, "letters", ben.Counters().NewMail, 1)
	})
}

func folderWithALetter(t *testing.T) string {
	folder := t.TempDir()
	Equal(t, "writing a letter", os.WriteFile(filepath.Join(folder, "Brief.pdf"), []byte("%PDF"), 0o600), nil)
	return folder
}

func TestAFolderIsApprovedForItsAccountAlone(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben, cem := w.Admin("anna"), w.User("ben"), w.User("cem")
		admin, annas, bens := anna.Browser(), folderWithALetter(t), folderWithALetter(t)
		admin.Post(newSource, "art", "ordner", "pfad", annas).Want(200)
		ben.Browser().Post(newSource, "art", "ordner", "pfad", bens, "bitten", "1").Want(200, "Awaits approval")
		Equal(t, "letters before the approval", ben.Counters().NewMail, 0)
		admin.Get("/").Want(200, attention, "Only ben will")
		admin.Post("/werkbank/quellen/anfragen/2/freigeben", "fuer", bens).Want(200)
		w.Sleep(5 * time.Second)
		Equal(t, "letters after it", ben.Counters().NewMail, 1)

		cem.Browser().Get(newSource+"?art=ordner").Want(200).Lacks(annas, bens)
		for _, folder := range []string{annas, bens} {
			cem.Do("POST ich/quellen", fmt.Sprintf(`{"art":"ordner","pfad":%q}`, folder)).Want(422, "not approved")
		}
		anna.Do("GET werkbank/quellen", "").Has("#", "0")
		anna.Do("PUT werkbank/quellen", `[]`).Want(200)
		admin.Get("/werkbank/quellen").Want(200, "Approved for one account alone", "privat/1/", "privat/2/")

		admin.Post("/werkbank/quellen/privat/1/entziehen").Want(200)
		w.Sleep(time.Minute)
		anna.Do("GET ich/quellen/1", "").Want(200, "no longer approved")
		ben.Do("GET ich/quellen/2", "").Has("fehler", "null")
		anna.Do("PATCH ich/quellen/1", `{"name":"Scanner"}`)
		admin.Get("/werkbank/quellen").Want(200).Lacks("privat/1/", "privat/3/")
	})
}

var listVersion = regexp.MustCompile(`name="fassung" value="(\w+)"`)

func TestAnOldTabDoesNotUndoAnothersSave(t *testing.T) {
	for page, field := range map[string]string{"/werkbank/webhooks": "ziele", "/werkbank/quellen": "quellen"} {
		Run(t, func(_ *testing.T, w *World) {
			anna := w.Admin("anna")
			b := anna.Browser()
			versionIn := func(got Response) string { return listVersion.FindStringSubmatch(got.Body)[1] }
			old := versionIn(b.Post(page, field, "http://a.lan\r\nhttp://b.lan").Want(200))
			b.Post(page, field, "http://a.lan", "fassung", old).Want(200)

			typed := "http://a.lan\nhttp://b.lan\nhttp://c.lan"
			mistyped := b.Post(page, field, typed+"\nd.lan", "fassung", old).Want(422)
			refused := b.Post(page, field, typed, "fassung", versionIn(mistyped)).
				Want(409, "changed elsewhere", typed, "<pre>http://a.lan</pre>")
			anna.Do("GET werkbank/"+field, "").Has("#", "1")
			b.Post(page, field, "http://a.lan\nhttp://c.lan", "fassung", versionIn(refused)).Want(200)
			anna.Do("GET werkbank/"+field, "").Has("#", "2", "1", "http://c.lan")
		})
	}
}
