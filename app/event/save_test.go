package event_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
)

const webhooks = "werkbank/ereignis-webhooks"

func TestByDefaultOnlyPublicHTTPSIsSaved(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.Admin("anna")
		w.Net.Name("inside.example.org", "10.0.0.8")
		w.Net.Name("outside.example.org", "93.184.216.34")
		save := func(url string) Response {
			return anna.Do("POST "+webhooks, fmt.Sprintf(`{"url":%q,"ereignisse":["a.b"]}`, url))
		}
		save("https://192.168.1.40/").Want(422, "WEBHOOK_ALLOWED_PRIVATE_NETWORKS=192.168.1.40").
			Lacks("WEBHOOK_ALLOW_HTTP")
		save("https://inside.example.org/").Want(422, "WEBHOOK_ALLOWED_PRIVATE_NETWORKS=10.0.0.8")
		save("http://inside.example.org/").Want(422, "WEBHOOK_ALLOWED_PRIVATE_NETWORKS", "WEBHOOK_ALLOW_HTTP")
		save("http://outside.example.org/").Want(422, "WEBHOOK_ALLOW_HTTP").Lacks("PRIVATE")
		save("http://unknown.example.org/").Want(422, "WEBHOOK_ALLOW_HTTP")
		save("mqtts://outside.example.org/").Want(422, "start with https://")
		save("outside.example.org").Want(422, "start with https://")
		save("https://unknown.example.org/").Want(201)
		id := save(" HTTPS://Outside.example.org:443/x ").Want(201).Has("url", "https://outside.example.org/x").
			Get("id")
		anna.Do("PATCH "+webhooks+"/"+id, `{"url":"https://10.0.0.8/"}`).Want(422, "WEBHOOK_ALLOWED_PRIVATE_NETWORKS")

		w.Net.Name("outside.example.org", "10.0.0.8")
		anna.Publish("a.b", `{}`)
		anna.Do("GET "+webhooks+"/"+id+"/zustellungen", "").Want(200, "WEBHOOK_ALLOWED_PRIVATE_NETWORKS=10.0.0.8")
		anna.Do("PATCH "+webhooks+"/"+id, `{"url":"https://outside.example.org/x","aktiv":false}`).Want(200)
		Equal(t, "addresses dialled", len(w.Net.Dialled()), 0)
	})
}

func TestARedirectIsNotFollowed(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		l.receiver.Answer(http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect).ServeHTTP)
		l.nextArrival()
		l.log("").Has("0.zustand", "ausstehend", "0.status", "307")
	})
}

func TestFiltersAreCleanedAndChecked(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		patch := func(body string) Response { return l.anna.Do("PATCH "+l.hook.Path, body) }
		patch(`{"ereignisse":[" Survey.Closed ","","survey.closed","a.b"],"umfragen":["7","7"]}`).Want(200).
			Has("ereignisse", `["survey.closed","a.b"]`, "umfragen", `["7"]`)
		patch(`{"ereignisse":[],"aktiv":false}`).Want(422, "at least one")
		patch(`{"ereignisse":["webhook.test"]}`).Want(422, "subscribed")
		patch(`{"ereignisse":["*"]}`).Want(422, "not an event type")
		patch(`{"umfragen":null}`).Want(200).Has("umfragen", "[]", "ereignisse.#", "2", "aktiv", "true")
		l.anna.Do("POST "+webhooks, `{"url":"http://n8n.lan/"}`).Want(422, "at least one")
	})
}

func TestTwentyWebhooksEachGetEveryEvent(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		for range 19 {
			l.anna.EventWebhook(l.receiver.URL, added)
		}
		l.anna.Do("POST "+webhooks, `{"url":"http://n8n.lan/","ereignisse":["a.b"]}`).Want(409, "20")
		l.publishMany(20, `{}`)
		l.receiver.Want(400)
	})
}

func TestEveryActionIsAudited(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		l.anna.Do("PATCH "+l.hook.Path, `{"umfragen":["7"]}`).Want(200)
		l.anna.Do("PATCH "+l.hook.Path, `{"umfragen":["7"],"aktiv":true}`).Want(200) // changes nothing
		l.turn(false)
		l.turn(true)
		l.anna.Do("GET "+l.hook.Path+"/geheimnis", "").Want(200)
		l.rotate()
		l.anna.Do("DELETE "+l.hook.Path, "").Want(204)
		l.anna.Do("DELETE "+l.hook.Path, "").Want(404)
		lines, err := l.App.Audit.List(0, 100)
		l.Check(err)
		var actions []string
		for _, line := range slices.Backward(lines) {
			if action, ok := strings.CutPrefix(string(line.Action), "ereignis_webhook."); ok {
				actions = append(actions, action)
				Equal(t, "line", line.Actor+" "+line.Subject, "anna #1 (http://n8n.lan:5678)")
			}
		}
		Equal(t, "actions", strings.Join(actions, " "),
			"angelegt geaendert ausgeschaltet eingeschaltet geheimnis_angezeigt geheimnis_erneuert geloescht")
	})
}

func TestASuccessAtAReplacedAddressSaysNothingOfTheNew(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		l.receiver.Answer(func(http.ResponseWriter, *http.Request) { time.Sleep(2 * time.Second) })
		l.publish()
		l.anna.Do("PATCH "+l.hook.Path, `{"url":"http://crm.lan/"}`).Want(200)
		l.Sleep(time.Minute)
		hook, err := l.App.Events.Get(db.ParseID(l.hook.ID))
		l.Check(err)
		Equal(t, "the last attempt", hook.Last, nil)
	})
}
