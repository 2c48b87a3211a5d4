package web_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/server/web"
)

var parameter = regexp.MustCompile(`\{\w+\}`)

const formType = "application/x-www-form-urlencoded"

func TestEveryRouteTurnsTheWrongVisitorAway(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		stranger, member, forger := w.Browser(), w.User("ben").Browser(), w.Admin("anna").Browser()
		forger.Header = append(forger.Header, "Origin", "http://zaehlwerk.lan:1880") // another service of the same NAS
		for _, route := range web.Routes() {
			path := parameter.ReplaceAllString(route.Path, "1")
			if !route.Open {
				got := stranger.Send(route.Method, path, formType, "").Want(200)
				landed, _, _ := strings.Cut(got.URL, "?")
				Equal(t, "where "+path+" leads", landed, w.Base+"/anmelden")
			}
			if route.Admins {
				member.Send(route.Method, path, formType, "").Want(403, "Only admins")
			}
			if route.Method == http.MethodPost {
				forger.Send("POST", path, formType, "").Want(403, "ZAEHLWERK_URL")
			}
		}
	})
}

func TestNobodySeesAnothersThings(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		anna.Do("PUT werkbank/ziele", `["http://nodered.lan"]`).Want(200)
		ben.Do("POST ich/eintraege", `{"art":"post","titel":"Arztbrief"}`).Want(201)
		ben.Push(4711)
		hook := ben.Webhook(w.Receiver("http://nodered.lan/ben").URL)
		admin := anna.Browser()
		for _, route := range web.Routes() {
			path := parameter.ReplaceAllString(route.Path, "1")
			if route.Method == http.MethodGet {
				admin.Get(path).Lacks("Arztbrief", "4711", "4,711", string(hook.Secret))
			}
			if strings.Contains(route.Path, "{id}") && !route.Admins && !strings.Contains(path, "schluessel") {
				admin.Send(route.Method, path, formType, "").Want(404)
			}
		}
		admin.Get("/werkbank/webhooks").Want(200, "ben · Flur", "http://nodered.lan/ben")
	})
}

func TestMaintenanceShowsUsersANoticeAndLetsAdminsIn(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben").Browser()
		anna.Do("PUT werkbank/wartung", `{"aktiv":true}`).Want(200)
		ben.Get("/").Want(503, "maintenance mode")
		ben.Post("/eintraege", "zeile", "Brief").Want(503, "Try again afterwards", `value="Brief"`)
		admin := anna.Browser()
		admin.Get("/werkbank/benutzer").Want(200, "Maintenance mode is on")
		admin.Post("/eintraege", "zeile", "Brief").Want(503, `value="Brief"`)
		anna.Do("PUT werkbank/wartung", `{"aktiv":false}`).Want(200)
		ben.Get("/").Want(200)
	})
}

func TestTheMarkGoesToTheOwnerAndTheAdmins(t *testing.T) {
	const mark = `class="mark"`
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		admin, owner, other := anna.Browser(), ben.Browser(), w.User("cem").Browser()
		anna.Do("PUT werkbank/ziele", `["http://nodered.lan"]`).Want(200)
		receiver := w.Receiver("http://nodered.lan/ben")
		hook := ben.Webhook(receiver.URL)
		page := "/profil/benachrichtigungen/" + hook.ID
		marked := func(sentence string) {
			t.Helper()
			owner.Get(page).Want(200, mark, sentence)
			admin.Get("/").Want(200, mark)
			other.Get("/").Want(200).Lacks(mark)
		}
		owner.Get("/").Want(200).Lacks(mark)

		receiver.Answer(Status(500))
		ben.Push(1)
		w.Sleep(time.Minute)
		marked("2 failures in a row")
		w.Sleep(24 * time.Hour)
		marked("Switched off after 12 failures")
		owner.Post(page + "/ausschalten").Want(200).Lacks(mark)
		admin.Get("/").Want(200).Lacks(mark)

		receiver.Answer(nil)
		owner.Post(page + "/einschalten").Want(200)
		admin.Post("/werkbank/webhooks", "ziele", "").Want(200)
		marked("The target is no longer approved")
		admin.Post("/werkbank/webhooks", "ziele", "http://nodered.lan").Want(200)
		admin.Post("/werkbank/webhooks/" + hook.ID + "/ausschalten").Want(200)
		marked("An admin has locked")
		owner.Post(page+"/einschalten").Want(403, "Only an admin")
	})
}
