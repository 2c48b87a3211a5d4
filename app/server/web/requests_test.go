package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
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

		member.Post(newWebhook, append(typed, "bitten", "1")...).Want(200, "waiting for approval")
		w.Sleep(time.Minute)
		lamp.Want(0)
		asked := box.One()
		Equal(t, "who is asked", asked.To, "anna@example.org")
		Equal(t, "the subject", asked.Subject, "Zählwerk: ben asks for an approval")
		admin.Get("/").Want(200, attention, "ben asks you to approve", "http://nodered.lan:1880").Lacks("geheim")
		w.User("cem").Browser().Get("/").Want(200).Lacks("nodered.lan")

		admin.Post("/werkbank/webhooks/anfragen/1/freigeben").Want(200, "Approved.").Lacks(attention, "asks you")
		w.Sleep(time.Minute)
		lamp.One()
		Equal(t, "who is told", box.One().To, "ben@example.org")
		member.Get("/").Want(200, "An admin has approved")
		admin.Post("/anfragen/1/schliessen").Want(404)
		member.Post("/anfragen/1/schliessen").Want(200).Lacks("An admin has approved")
		admin.Post("/werkbank/webhooks/anfragen/1/freigeben").Want(409, "already been answered")
	})
}

func TestHowElseARequestEnds(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna")
		admin, member := anna.Browser(), w.User("ben").Browser()
		for _, host := range []string{"a", "b", "c", "a"} {
			member.Post(newWebhook, "empfaenger", "standard", "url", "http://"+host+".lan/"+fmt.Sprint(w.Now().Unix()),
				"bitten", "1").Want(200)
			w.Sleep(time.Second)
		}
		admin.Get("/").Want(200, "anfragen/3/").Lacks("anfragen/4/")

		admin.Post("/werkbank/webhooks/anfragen/1/ablehnen").Want(200, "Declined.")
		member.Post("/anfragen/2/schliessen").Want(200, "An admin has declined: <code>http://a.lan")
		admin.Post("/werkbank/webhooks/anfragen/2/freigeben").Want(409, "withdrawn")
		anna.Do("PUT werkbank/ziele", `["http://c.lan"]`).Want(200)
		admin.Get("/").Want(200).Lacks("asks you")
		member.Get("/").Want(200, "An admin has approved: <code>http://c.lan")

		w.SetClock(w.Now().Add(7 * 24 * time.Hour))
		w.Sleep(time.Hour)
		member.Get("/").Want(200).Lacks("An admin has")
	})
}

func TestAskingForAServerKeepsWhatWasTyped(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, member := w.Admin("anna"), w.User("ben").Browser()
		typed := []string{"art", "dms", "name", "Büro", "url", "http://dms.lan", "token", "s3cret"}
		member.Post(newSource, typed...).Want(422, askButton, `value="s3cret"`)
		member.Post(newSource, append(typed, "bitten", "1")...).
			Want(202, "waiting for approval", `value="Büro"`, `value="s3cret"`).Lacks(askButton)
		anna.Browser().Post("/werkbank/quellen/anfragen/1/freigeben").Want(200)
		anna.Do("GET werkbank/quellen", "").Has("#", "1", "0", "http://dms.lan")

		for i := range 10 {
			w.Sleep(10 * time.Second)
			address := fmt.Sprintf("http://dms%d.lan", i)
			member.Post(newSource, "art", "dms", "url", address, "token", "x", "bitten", "1").Want(202)
		}
		member.Post(newSource, "art", "dms", "url", "http://more.lan", "token", "x", "bitten", "1").
			Want(409, "already waiting for 10", `value="http://more.lan"`)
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
		ben.Browser().Post(newSource, "art", "ordner", "pfad", bens, "bitten", "1").Want(200, "waiting for approval")
		Equal(t, "letters before the approval", ben.Counters().NewMail, 0)
		admin.Get("/").Want(200, attention, "Only ben will")
		admin.Post("/werkbank/quellen/anfragen/1/freigeben").Want(200)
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
