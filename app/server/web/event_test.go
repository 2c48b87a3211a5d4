package web_test

import (
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

const eventWebhooks = "/werkbank/ereignis-webhooks"

func TestTheEventWebhookFormKeepsWhatWasTyped(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna")
		b := anna.Browser()
		b.Get(eventWebhooks).Want(200, "No event webhook yet", w.Base+"/api/v1/ereignisse")
		save := func(path, url string) Response {
			return b.Post(eventWebhooks+path, "url", url, "bekannte", "survey.closed",
				"ereignisse", "Document.Added; backup.finished,", "umfragen", "7, 8")
		}
		save("/neu", "https://10.0.0.8/").Want(422, "WEBHOOK_ALLOWED_PRIVATE_NETWORKS=10.0.0.8",
			`value="survey.closed" checked`, "Document.Added; backup.finished,", `value="7, 8"`)
		added := save("/neu", "https://example.org/a").Want(200, "whsec_")
		secret := regexp.MustCompile(`whsec_\w+`).FindString(added.Body)
		b.Get(eventWebhooks + "/1").Want(200).Lacks(secret)
		b.Post(eventWebhooks+"/1/geheimnis/anzeigen").Want(200, secret)
		b.Post(eventWebhooks+"/1/geheimnis").
			Want(200, "whsec_", "signs alongside until 13 Jan 2027, 07:30:00").Lacks(secret)

		b.Get(eventWebhooks+"/1/bearbeiten").
			Want(200, `value="survey.closed" checked`, `value="document.added, backup.finished"`)
		save("/1/bearbeiten", "https://example.org/b").Want(200, "Saved.")
		anna.Do("GET "+eventWebhooks[1:]+"/1", "").Has("url", "https://example.org/b",
			"ereignisse", `["document.added","backup.finished","survey.closed"]`, "umfragen", `["7","8"]`)

		ben := w.User("ben").Browser()
		ben.Get(eventWebhooks + "/1").Want(403)
		ben.Post(eventWebhooks + "/1/geheimnis/anzeigen").Want(403)
		b.Post(eventWebhooks+"/1/loeschen").Want(200, "No event webhook yet")
	})
}

func TestTheSurveyFieldsAreFoldedAwayUnlessInUse(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		const open, form = " open><summary>For survey tools", eventWebhooks + "/neu"
		b := w.Admin("anna").Browser()
		b.Get(form).Want(200, "no surveys of its own").Lacks(open)
		b.Post(form, "url", "x", "bekannte", "alert.triggered").Want(422).Lacks(open)
		b.Post(form, "url", "x", "bekannte", "survey.closed").Want(422, open)
		b.Post(form, "url", "https://example.org/a", "bekannte", "alert.triggered", "umfragen", "7").Want(200)
		b.Get(eventWebhooks+"/1/bearbeiten").Want(200, open)
	})
}

func TestADeliveryWithoutAReplySaysSo(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, receiver := w.Admin("anna"), w.Receiver("http://n8n.lan/")
		receiver.Answer(Hang)
		hook := anna.EventWebhook(receiver.URL, "a.b")
		anna.Publish("a.b", `{}`)
		w.Sleep(10 * time.Second)
		anna.Browser().Get("/"+hook.Path).Want(200, "1 attempt · not delivered")
	}, EventsAtHome)
}

func TestTheDeliveryLogShowsAndResendsFailures(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, receiver := w.Admin("anna"), w.Receiver("http://n8n.lan/")
		b, path := anna.Browser(), "/"+anna.EventWebhook(receiver.URL, "a.b").Path
		receiver.Answer(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "<h1>down</h1>", http.StatusBadGateway)
		})
		for range 51 {
			anna.Publish("a.b", `{"title":"<img src=x>"}`)
		}
		delivery := path + "/zustellungen/" + receiver.Take()[0].Header.Get("PollYou-Delivery")
		b.Get(eventWebhooks).Want(200, "The last 51 attempts failed.", "51 deliveries are pending.", "(HTTP 502)")
		first := b.Get(path+"?zustand=ausstehend").Want(200, "1 attempt", "next attempt").Lacks(delivery)
		next := regexp.MustCompile(`href="([^"]+)" rel="next"`).FindStringSubmatch(first.Body)[1]
		second := b.Get(html.UnescapeString(next)).Want(200, delivery)
		Equal(t, "deliveries on the second page", strings.Count(second.Body, path+"/zustellungen/"), 1)
		b.Get(path+"?zustand=zugestellt").Want(200, "no such delivery")
		b.Get(delivery).Want(200, "&lt;h1&gt;down", "&lt;img src=x&gt;").Lacks("<h1>down", "<img src=x")

		b.Post(path+"/ausschalten").Want(200, "51 events did not arrive.").Lacks("Resend all")
		b.Post(delivery+"/erneut").Want(409, "Switch it on")
		receiver.Answer(nil)
		b.Post(path+"/einschalten").Want(200, "Resend all")
		b.Post(delivery+"/erneut").Want(200, "resent as a new delivery")
		b.Post(path+"/zustellungen/erneut").Want(200, "50 events are being resent.")
		w.Sleep(0)
		receiver.Want(51)
		b.Get(path).Want(200, "Last delivered: a.b").Lacks("Resend all", "did not arrive")
	}, EventsAtHome)
}
