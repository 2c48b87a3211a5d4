package webhook_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
)

const (
	secretSegment = "Hk3PfadGeheim"
	secretValue   = "Qz7AbfrageGeheim"
	secretPath    = "/api/" + secretSegment + "?auth=" + secretValue
)

func wantNotOnDisk(w *World, pieces ...string) {
	w.T.Helper()
	for name, content := range w.DataFiles() {
		for _, piece := range pieces {
			if strings.Contains(content, piece) {
				w.T.Errorf("%s holds %s", name, piece)
			}
		}
	}
}

func TestNoFileHoldsAPathOrAQuery(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{
		"quoted": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, "Cannot POST "+r.RequestURI, http.StatusNotFound)
		},
		"topic": func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintf(w, `{"topic":%q}`, secretSegment) },
		"redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "https://ha.example.org"+r.RequestURI, http.StatusPermanentRedirect)
		},
		"cut off": func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprint(w, strings.Repeat(" ", 1025-len(secretSegment)), secretSegment)
		},
	} {
		t.Run(name, func(t *testing.T) {
			Run(t, func(t *testing.T, w *World) {
				anna, receiver := w.Admin("anna"), w.Receiver("http://ha.lan"+secretPath)
				receiver.Answer(answer)
				hook, events := anna.Webhook(receiver.URL), anna.EventWebhook(receiver.URL, "a.b")
				anna.Publish("a.b", `{}`)
				anna.Do("POST "+hook.Path+"/probe", "").Want(200)
				anna.Do("POST "+events.Path+"/probe", "").Want(200)
				w.Restart()
				for _, arrival := range receiver.Want(4) {
					Equal(t, "the path that was called", arrival.URI, secretPath)
				}
				anna.Do("GET "+hook.Path, "").Want(200).Has("url", receiver.URL)
				anna.Do("GET "+events.Path, "").Want(200).Has("url", receiver.URL)
				anna.Do("GET "+hook.Path+"/zustellungen", "").Want(200, "…")
				wantNotOnDisk(w, secretSegment[:len(secretSegment)-1], secretValue)
			}, EventsAtHome)
		})
	}
}

// asReleased is a world on the released version's sample data, as these statements change it. It has yet to start.
func asReleased(t *testing.T, changes ...string) *World {
	t.Helper()
	w := New(t, NewNetwork(), "http://zaehlwerk.lan:8420")
	EventsAtHome(&w.Flags)
	w.Check(os.CopyFS(w.Flags.Data, os.DirFS("../../backup/testdata/first/data")))
	released, err := db.Open(w.Flags.Data+"/zaehlwerk.db", w.Now)
	w.Check(err)
	for _, change := range changes {
		w.Check(released.Write(func(tx *db.Tx) error { return tx.Exec(change) }))
	}
	w.Check(released.Close())
	return w
}

func releasedAnna(w *World) *Client {
	user, err := w.App.Accounts.Named("anna")
	w.Check(err)
	return (&Client{World: w, User: user}).WithLevel("lesen")
}

func TestReleasedAddressesAreSealedAndTheirQuotesBlanked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := asReleased(t,
			`UPDATE webhooks SET url = origin || '`+secretPath+`'`,
			`UPDATE event_webhooks SET url = origin || '`+secretPath+`'`,
			`UPDATE attempts SET status = 308, reply = 'Cannot POST `+secretPath+` {"topic":"`+secretSegment+`"}',
				cause = '{"key":"outbound.redirect","args":["308","https://x.lan`+secretPath+`"]}'`,
			`INSERT INTO events (uuid, type, kept_since, body) VALUES ('u', 'webhook.test', 1e18,
				'{"data":{"endpoint":{"id":"1","url":"http://n8n.lan:5678`+secretPath+`"}}}')`,
		)
		counters, events := w.Receiver("http://nodered.lan:1880"), w.Receiver("http://n8n.lan:5678")

		w.Start()
		wantNotOnDisk(w, secretSegment, secretValue)
		w.Sleep(2 * time.Minute)
		Equal(t, "the counter webhook's path", counters.One().URI, secretPath)
		Equal(t, "the event webhook's path", events.One().URI, secretPath)
		releasedAnna(w).Do("GET ich/webhooks/1/zustellungen", "").
			Want(200, "redirects (HTTP 308)").Has("1.antwort", `Cannot POST /… {"topic":"…"}`)
	})
}

func TestADatabaseErrorIsLoggedAndUsesUpNoAttempt(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, receiver, hook := w.MoveIn()
		events := anna.EventWebhook(w.Receiver("http://n8n.lan/hook").URL, "a.b")
		exec := func(statement string) {
			w.Check(w.App.DB.Write(func(tx *db.Tx) error { return tx.Exec(statement) }))
		}
		exec(`UPDATE secrets SET id = -id WHERE id != 1`) // under ids that are not in memory
		exec(`UPDATE webhooks SET secret_id = -secret_id, path_id = -path_id`)
		exec(`UPDATE event_webhooks SET secret_id = -secret_id, path_id = -path_id`)
		exec(`ALTER TABLE secrets RENAME COLUMN sealed TO unreadable`)
		anna.Push(1)
		anna.Publish("a.b", `{}`)
		w.Sleep(time.Minute)
		receiver.Want(0)
		for _, step := range []string{"read the address of webhook 1", "read the address of event webhook 1"} {
			if !strings.Contains(w.Log(), step) {
				t.Errorf("the log lacks %q", step)
			}
		}

		exec(`ALTER TABLE secrets RENAME COLUMN unreadable TO sealed`)
		w.Sleep(time.Minute)
		Equal(t, "attempt", receiver.One().Header.Get("X-DMS-Versuch"), "1")
		anna.Do("GET "+hook.Path+"/zustellungen", "").Want(200).Has("#", "2")
		anna.Do("GET "+events.Path+"/zustellungen", "").Want(200).Has("0.versuche", "1")
	}, EventsAtHome)
}
