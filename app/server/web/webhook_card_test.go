package web_test

import (
	"net/http"
	"regexp"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/views"
)

const newWebhook = webhooks + "/neu?empfaenger=standard"

// firstIn returns the pattern's group in a page.
func firstIn(t *testing.T, page Response, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(page.Body)
	if match == nil {
		t.Fatalf("%s lacks %s", page.URL, pattern)
	}
	return match[1]
}

func badgeIn(t *testing.T, page Response) string {
	t.Helper()
	return firstIn(t, page, `class="badge \w+">([^<]+)`)
}

func TestTheCardAgreesWithTheLatestAttempt(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, nodeRED := w.Admin("anna"), w.Receiver("http://nodered.lan:1880")
		b := anna.Browser()
		nodeRED.Answer(Status(http.StatusNotFound))
		b.Post(newWebhook, "url", nodeRED.URL, "auffrischen", "60").Want(200)
		w.Sleep(2 * time.Second)
		Equal(t, "before the import", badgeIn(t, b.Get(webhooks).Want(200, "HTTP 404").Lacks(`class="mark"`)),
			"Being set up")
		Equal(t, "after a failed probe", badgeIn(t, b.Post(webhooks+"/1/probe")), "Being set up")

		nodeRED.Answer(nil)
		Equal(t, "after a good probe", badgeIn(t, b.Post(webhooks+"/1/probe").Lacks(`class="mark"`)), "Reachable")
		w.Sleep(30 * time.Second)
		Equal(t, "after the retry", badgeIn(t, b.Get(webhooks)), "Active")

		nodeRED.Answer(Status(http.StatusUnauthorized))
		Equal(t, "after a failed probe", badgeIn(t, b.Post(webhooks+"/1/probe")), "Failing")
		nodeRED.Answer(nil)
		w.Sleep(time.Minute)
		Equal(t, "after a good refresh", badgeIn(t, b.Get(webhooks)), "Active")

		nodeRED.Answer(Status(http.StatusUnauthorized))
		anna.Push(1)
		w.Sleep(5 * time.Second)
		Equal(t, "failing within its first hour", badgeIn(t, b.Get(webhooks).Want(200, `class="mark"`)), "Failing")
	})
}

func TestThePagesSayWhatIsApproved(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna")
		b, url := anna.Browser(), w.Receiver("http://nodered.lan/x").URL
		b.Post(newWebhook, "url", url).Want(200, "http://nodered.lan is thereby approved for everyone")
		b.Post(webhooks+"/1/bearbeiten", "url", url, "name", "Flur").Want(200).Lacks("thereby approved")
		anna.Do("PUT werkbank/ziele", `[]`).Want(200)
		b.Post(webhooks+"/1/bearbeiten", "url", url, "name", "Diele").Want(200, "Saved. The target is no")
		b.Post(webhooks + "/1/ausschalten").Want(200)
		b.Post(webhooks+"/1/einschalten").Want(200, "Nothing is sent until").Lacks("current numbers shortly")
		b.Post(webhooks+"/1/freigabe").Want(200, "Approved.", "Active")
	})
}

func TestAWebhookThatAskedForItsTargetStartsByItself(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben, box := w.Admin("anna"), w.User("ben"), w.Receiver("http://box.lan/post")
		b := ben.Browser()
		refused := b.Post(newWebhook, "url", box.URL, "name", "Flur", "zugang.token", "tk_geheim").Want(422)
		ticket := firstIn(t, refused, `name="gemerkt" value="(\w+)"`)
		asked := b.Post(newWebhook, "url", box.URL, "name", "Flur", "gemerkt", ticket, views.AskField, "1")
		Equal(t, "badge", badgeIn(t, asked.Want(200, "whsec_")), "Awaits approval")
		w.Sleep(2 * time.Hour)
		box.Want(0)
		ben.Do("GET ich/zustand", "").Want(200)

		anna.Do("PUT werkbank/ziele", `["http://box.lan"]`).Want(200)
		w.Sleep(0)
		Equal(t, "login", box.One().Header.Get("Authorization"), "Bearer tk_geheim")
	})
}

func TestARefusedFormKeepsItsPassword(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		b, box := w.Admin("anna").Browser(), w.Receiver("http://box.lan/post")
		save := func(fields ...string) Response { return b.Post(newWebhook, append(fields, "url", box.URL)...) }
		const held = `name="gemerkt" value="(\w+)"`
		ticket := firstIn(t, save("zugang.passwort", "sesam4711").Want(422).Lacks("sesam4711"), held)
		ticket = firstIn(t, save("gemerkt", ticket).Want(422, "is kept"), held)
		save("gemerkt", "OLD", "zugang.benutzer", "anna").Want(422, "no longer kept")
		save("gemerkt", ticket, "zugang.benutzer", "anna").Want(200)
		w.Sleep(0)
		_, password, _ := (&http.Request{Header: box.One().Header}).BasicAuth()
		Equal(t, "password", password, "sesam4711")
	})
}

func TestAProbeKeepsTheSecretOnThePage(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		b := w.Admin("anna").Browser()
		const carried, shown = `name="geheimnis" value="(whsec_\w+)"`, `<code id="secret">(\w+)`
		created := b.Post(newWebhook, "url", w.Receiver("http://nodered.lan/x").URL)
		probed := b.Post(webhooks+"/1/probe", "geheimnis", firstIn(t, created, carried)).Want(200, `id="probe"`)
		Equal(t, "the secret", firstIn(t, probed, shown), firstIn(t, created, shown))
		Equal(t, "for the next probe", firstIn(t, probed, carried), firstIn(t, created, shown))
		b.Get(webhooks + "/1").Lacks(firstIn(t, created, shown))
	})
}

func TestTwoMembersGetTwoPathsAndATwinIsWarnedOf(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		const nodeRED = "http://nodered.lan:1880"
		anna, ben := w.Admin("anna").Browser(), w.User("ben").Browser()
		anna.Post(newWebhook, "url", nodeRED).Want(200, nodeRED+"/zaehlwerk-anna")
		ben.Get(webhooks+"/neu?empfaenger=standard").Want(200, nodeRED+"/zaehlwerk-ben", `name="auffrischen"`,
			`value="60"`)
		ben.Post(newWebhook, "url", nodeRED).Want(200, nodeRED+"/zaehlwerk-ben")

		twin := nodeRED + "/Zaehlwerk-Anna/"
		ben.Post(newWebhook, "url", twin).Want(422, "already sends to this address", `name="trotzdem"`)
		ben.Post(newWebhook, "url", twin, "trotzdem", twin).Want(200, "whsec_")
		ben.Post(webhooks+"/3/bearbeiten", "url", twin, "name", "Zwilling").Want(200, "Saved")
	})
}

func TestTheFormTakesNodeREDsAddressAsABrowserShowsIt(t *testing.T) {
	for _, rest := range []string{"", "/", "/#flow/3ecb90a01e3eaff6", "/ "} {
		Run(t, func(_ *testing.T, w *World) {
			anna := w.Admin("anna")
			b := anna.Browser()
			b.Post(newWebhook, "url", "http://NodeRED.lan:1880"+rest).Want(200)
			anna.Do("GET ich/webhooks/1", "").Has("url", "http://nodered.lan:1880/zaehlwerk-anna")
			b.Post(webhooks+"/1/bearbeiten", "url", "http://nodered.lan:1880/").Want(200)
			anna.Do("GET ich/webhooks/1", "").Has("url", "http://nodered.lan:1880/")
		})
	}
}

func TestTheHolidayFormPausesAllThatAreOn(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, box, _ := w.MoveIn()
		anna.Webhook(box.URL + "/zwei")
		anna.WebhookFrom(`{"url":"` + box.URL + `/aus","aktiv":false}`)
		b := anna.Browser()
		b.Post(webhooks+"/pause", "pauseBis", "31.2.2027").Want(422, "31.2.2027")
		b.Post(webhooks+"/pause", "pauseBis", "").Want(422)
		b.Post(webhooks+"/pause", "pauseBis", "3.2.2027").Want(200, "2 receivers are paused", "End the pause")
		anna.Do("GET ich/webhooks", "").Has("0.pauseBis", "2027-02-03", "1.pauseBis", "2027-02-03", "2.pauseBis",
			"null")
		b.Post(webhooks + "/pause/beenden").Want(200)
		anna.Do("GET ich/webhooks", "").Has("0.zustand", "aktiv", "1.zustand", "aktiv", "2.zustand", "aus")
	})
}

func TestACardSaysNothingUntrueWhileItsReceiverFails(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		const disturbed = "/werkbank/webhooks?gestoert=1"
		homey, lamp := w.Receiver("http://homey.lan/webhook?event=z"), w.Receiver("http://lamp.lan/x")
		anna := w.Admin("anna")
		b := anna.Browser()
		anna.WebhookFrom(`{"name":"Wohnzimmer","empfaenger":"homey","url":"` + homey.URL + `"}`)
		anna.WebhookFrom(`{"name":"Flur","auffrischen":60,"url":"` + lamp.URL + `"}`)
		w.Sleep(time.Second)
		b.Get(webhooks+"/1").Want(200, "always answers")
		b.Get(webhooks + "/2").Want(200).Lacks("Next attempt")
		b.Get(disturbed).Want(200, "No webhook is in trouble")

		homey.Answer(Status(500))
		b.Post(webhooks+"/1/probe").Want(200, "Failing", "HTTP 500").Lacks("always answers", attention)
		b.Get(disturbed).Want(200, "Wohnzimmer").Lacks("Flur")

		lamp.Answer(Status(502))
		w.Sleep(80 * time.Second)
		b.Get(webhooks+"/2").Want(200, "Failing", "Next attempt", "in 39 s")
		b.Get(disturbed).Want(200, "Wohnzimmer", "Flur")
	})
}

func TestTheAuditLogShowsTheTimeOfARestoredBackupInTheVisitorsZone(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna")
		w.Check(w.App.DB.Write(func(tx *db.Tx) error {
			return audit.Record(tx, "anna", "sicherung.eingespielt", "2027-01-11 02:00 UTC")
		}))
		anna.Browser().Get("/werkbank/protokoll").Want(200, "2027, 03:00").Lacks("UTC")
	})
}
