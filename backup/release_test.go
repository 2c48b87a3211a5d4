package backup_test

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/source/paperless/paperlesstest"
	"zaehlwerk/app/transport/signature"
	"zaehlwerk/backup"
)

var keep = flag.String("keep", "", "write this release's test data to testdata/`NAME` first")

const releasePassphrase = "eine Sicherung von früher"

// releaseFacts are what a folder's data must still do.
type releaseFacts struct {
	APIKey                 string
	Secret, EventSecret    signature.Secret
	MessageBody, EventBody string
	// Group is nil for a release without groups.
	Group *groupFacts `json:",omitempty"`
	// ScriptKey is that of a user with pushed numbers, a done entry and a broker. The first release has none.
	ScriptKey string `json:",omitempty"`
}

type groupFacts struct {
	Key, MemberKey string
	Numbers        counter.Numbers
}

// neighbours are the servers that the kept household talks to.
type neighbours struct {
	webhook, events, source, archive, phone *Receiver

	broker *Broker
}

func meetNeighbours(w *World) neighbours {
	EventsAtHome(&w.Flags)
	n := neighbours{
		webhook: w.Receiver("http://nodered.lan:1880/zaehler"),
		events:  w.Receiver("http://n8n.lan:5678/hook"),
		source:  w.Receiver("http://dms.lan"),
		archive: w.Receiver("http://paperless.lan"),
		phone:   w.Receiver("http://ntfy.lan/kept-topic"),
		broker:  w.Broker("mqtt://broker.lan"),
	}
	n.broker.Follow(BrokerRules{User: "cem", Password: "kept password"})
	n.archive.Answer(paperlesstest.NewServer(paperlesstest.V3).ServeHTTP)
	n.phone.Answer(ConfirmAsNtfy)
	n.source.Answer(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"zuErledigen":4}`) })
	return n
}

func writeRelease(t *testing.T, folder string) {
	w := New(t, NewNetwork(), "http://zaehlwerk.lan:8420")
	n := meetNeighbours(w)
	w.Start()
	anna := w.Admin("anna")
	anna.Browser()
	anna.Do("POST ich/quellen", fmt.Sprintf(`{"art":"dms","url":%q,"token":"dms_kept"}`, n.source.URL)).
		Want(http.StatusCreated)
	anna.Do("POST ich/eintraege", `{"art":"post","titel":"Brief vom Finanzamt"}`).Want(http.StatusCreated)
	anna.Do("POST ich/eintraege", `{"art":"frist","titel":"Müll","faellig":"2027-01-13"}`).Want(http.StatusCreated)
	anna.Do("POST ich/alarme", `{"name":"Viel Post","zaehler":"neuePost","schwelle":9}`).Want(http.StatusCreated)
	n.webhook.Answer(Status(http.StatusServiceUnavailable))
	n.events.Answer(Status(http.StatusServiceUnavailable))
	facts := releaseFacts{APIKey: anna.Key, Secret: anna.Webhook(n.webhook.URL).Secret}
	facts.EventSecret = anna.EventWebhook(n.events.URL, "document.added").Secret
	anna.Publish("document.added", `{"title":"Rechnung"}`)
	facts.MessageBody, facts.EventBody = n.webhook.One().Body, n.events.One().Body
	facts.Group = writeGroup(w, n)
	facts.ScriptKey = writeScriptUser(w)

	var file bytes.Buffer
	w.Check(w.App.Backups.Create(context.Background(), "anna", &file,
		must(backup.NewPassphrase(releasePassphrase, releasePassphrase))))
	w.Stop()
	w.Check(os.MkdirAll(filepath.Join(folder, "data"), 0o755))
	for name, content := range map[string][]byte{
		"backup.tar.age":     file.Bytes(),
		"facts.json":         append(must(json.MarshalIndent(facts, "", "  ")), '\n'),
		"data/zaehlwerk.db":  []byte(w.DataFiles()["zaehlwerk.db"]),
		"data/key.txt":       []byte(w.DataFiles()["key.txt"]),
		"data/instance.json": []byte(w.DataFiles()["instance.json"]),
	} {
		w.Check(os.WriteFile(filepath.Join(folder, name), content, 0o644))
	}
}

// writeGroup adds a group with a repeating entry, and a member with Paperless and a phone.
func writeGroup(w *World, n neighbours) *groupFacts {
	ben := w.Admin("ben")
	group := w.Group("Haushalt", ben)
	ben.CountIn(group, true)
	ben.Do("POST ich/eintraege", `{"art":"aufgabe","titel":"Reifen wechseln"}`).Want(http.StatusCreated)
	group.Do("PUT ich/eintraege/miete", `{"art":"frist","titel":"Miete","faellig":"2027-01-31","vorlauf":30,
		"wiederholung":{"alle":1,"einheit":"monat"}}`).Want(http.StatusCreated)
	ben.Do("POST ich/quellen", fmt.Sprintf(`{"art":"paperless","url":%q,"token":%q,"aufgabenTags":[2],"fristFeld":1}`,
		n.archive.URL, paperlesstest.Token("anna"))).Want(http.StatusCreated)
	ben.WebhookFrom(fmt.Sprintf(`{"empfaenger":"ntfy","url":%q,"ruhezeit":{"von":"23:00","bis":"05:00"}}`, n.phone.URL))
	return &groupFacts{Key: group.Key, MemberKey: ben.Key, Numbers: group.Counters().Numbers}
}

// writeScriptUser adds what the others lack, and sets up the daily backup.
func writeScriptUser(w *World) (key string) {
	cem := w.Admin("cem")
	cem.WithLevel("lesen")
	for _, key := range must(w.App.Accounts.Keys(cem.User.ID)) {
		if key.Level == "lesen" {
			w.Check(w.App.Accounts.RevokeKey(cem.User.Acting(), key.ID))
		}
	}
	cem.Do("PUT ich/zahlen/briefkasten", `{"neuePost":2}`).Want(http.StatusOK)
	cem.Do("PUT ich/eintraege/steuer", `{"art":"aufgabe","titel":"Steuer abgeben"}`).Want(http.StatusCreated)
	cem.Do("PATCH ich/eintraege/steuer", `{"erledigt":true}`).Want(http.StatusOK)
	cem.WebhookFrom(`{"empfaenger":"mqtt","url":"mqtt://broker.lan","praefix":"flur/cem",
		"zugang":{"benutzer":"cem","passwort":"kept password"}}`)
	w.SetUpDailyBackup("cem", sheet, "30")
	w.Sleep(time.Second)
	return cem.Key
}

func checkScriptUser(t *testing.T, cem *Client, n neighbours) {
	cem.Do("GET ich/zaehler", "").Want(http.StatusOK).Has("neuePost", "2", "zuErledigen", "0")
	cem.Do("GET ich/eintraege", "").Want(http.StatusOK).Has("0.titel", "Steuer abgeben", "0.erledigt", "true")
	wantIn(t, "the broker's numbers", n.broker.Retained("flur/cem"), `"neuePost":2`)
	status := must(cem.World.App.Backups.Status())
	Equal(t, "the daily backup's days", status.Keep, 30)
	Equal(t, "revoked keys", must(db.Value[int](cem.World.App.DB, `SELECT count(*) FROM revoked_keys`)), 1)
}

func checkGroup(t *testing.T, w *World, n neighbours, facts groupFacts) {
	group, ben := &Client{World: w, Key: facts.Key}, &Client{World: w, Key: facts.MemberKey}
	Equal(t, "the group's numbers", group.Counters().Numbers, facts.Numbers)
	ben.Do("GET ich/quellen", "").Want(http.StatusOK).Has("0.fehler", "null")
	ben.Do("GET ich/posten", "").Want(http.StatusOK, "Miete", "Reifen wechseln")
	ben.Do("GET ich/webhooks", "").Want(http.StatusOK).Has("0.ruhezeit.von", "23:00")
	group.Do("PATCH ich/eintraege/miete", `{"erledigt":true}`).Want(http.StatusOK).Has("faellig", "2027-02-28")
	n.phone.Want(0)
	group.Push(1)
	w.Sleep(time.Minute)
	n.phone.Want(1)
}

func TestWhatEveryReleaseWroteStillWorks(t *testing.T) {
	if *keep != "" {
		synctest.Test(t, func(t *testing.T) { writeRelease(t, filepath.Join("testdata", *keep)) })
	}
	for _, release := range must(os.ReadDir("testdata")) {
		if !release.IsDir() {
			continue
		}
		folder := filepath.Join("testdata", release.Name())
		for name, open := range map[string]func(*World){
			"database": func(w *World) {
				w.Check(os.CopyFS(w.Flags.Data, os.DirFS(filepath.Join(folder, "data"))))
				w.Start()
			},
			"backup": func(w *World) {
				w.Start()
				file := must(os.ReadFile(filepath.Join(folder, "backup.tar.age")))
				household{World: w}.restoreWith(file, must(backup.Passphrase(releasePassphrase)), backup.Choices{})
			},
		} {
			t.Run(release.Name()+"/"+name, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) { checkRelease(t, folder, open) })
			})
		}
	}
}

func checkRelease(t *testing.T, folder string, open func(*World)) {
	var facts releaseFacts
	w := New(t, NewNetwork(), "http://zaehlwerk.lan:8420")
	w.Check(json.Unmarshal(must(os.ReadFile(filepath.Join(folder, "facts.json"))), &facts))
	n := meetNeighbours(w)
	w.SetClock(Epoch.Add(time.Hour))
	open(w)
	w.Sleep(2 * time.Minute)

	message, event := n.webhook.One(), n.events.One()
	Equal(t, "the waiting message", message.Body, facts.MessageBody)
	Equal(t, "its signature", signature.Verify(facts.Secret, message.Header, []byte(message.Body), message.At), nil)
	Equal(t, "the pending event", event.Body, facts.EventBody)
	Equal(t, "its signature", event.Header.Get("PollYou-Signature"),
		signature.PollYou(event.At, []byte(event.Body), facts.EventSecret))
	Equal(t, "the source's token", n.source.Take()[0].Header.Get("Authorization"), "Bearer dms_kept")

	anna := &Client{World: w, Key: facts.APIKey}
	anna.Do("GET ich/zaehler", "").Want(http.StatusOK).Has("neuePost", "1", "zuErledigen", "4", "anstehend", "1")
	anna.Do("GET ich/eintraege", "").Want(http.StatusOK, "Brief vom Finanzamt", "Müll")
	anna.Do("GET ich/alarme", "").Want(http.StatusOK, "Viel Post")
	w.Browser().Post("/anmelden", "name", "anna", "passwort", Password).Want(http.StatusOK, "Signed in as")
	if facts.Group != nil {
		checkGroup(t, w, n, *facts.Group)
	}
	if facts.ScriptKey != "" {
		checkScriptUser(t, &Client{World: w, Key: facts.ScriptKey}, n)
	}
}
