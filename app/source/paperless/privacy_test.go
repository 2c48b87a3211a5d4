package paperless_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"testing"
	"time"

	"filippo.io/age"

	. "zaehlwerk/app/apptest"
	. "zaehlwerk/app/source/paperless/paperlesstest"
)

func (h household) unpackedBackup() string {
	identity, err := age.GenerateX25519Identity()
	h.Check(err)
	var file bytes.Buffer
	h.Check(h.App.Backups.Create(h.T.Context(), "anna", &file, identity.Recipient()))
	opened, err := age.Decrypt(&file, identity)
	h.Check(err)
	content, err := io.ReadAll(opened)
	h.Check(err)
	return string(content)
}

func (h household) unpackedExport() (content string) {
	var file bytes.Buffer
	h.Check(h.App.Backups.ExportAll(h.T.Context(), "anna", &file))
	archive, err := zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	h.Check(err)
	for _, member := range archive.File {
		text, err := fs.ReadFile(archive, member.Name)
		h.Check(err)
		content += string(text)
	}
	return content
}

func TestNoTitleAndNoWordOfATextIsStoredOrSent(t *testing.T) {
	const note = "Kontonummer 4711"
	inHousehold(t, V3, func(t *testing.T, h household) {
		mailbox, browser := h.Mailbox(), h.client.Browser()
		h.client.WithEmail("de")
		h.archive.Change(func(d *Data) { d.Document(5).Values[Note] = note })
		receiver, phone := h.Receiver("http://nodered.lan:1880/zaehler"), h.client.Phone("")
		h.client.Webhook(receiver.URL)
		h.client.Do("POST ich/alarme", `{"name":"Viel","zaehler":"neuePost","schwelle":6}`).Want(201)
		h.client.Do("PUT ich/tagesmail", `{"zeit":"07:30"}`).Want(200)
		h.add(finding + `,"titel":true`)

		// A letter arrives, ticks work and fail, the source fails for a day, and comes back.
		h.archive.Change(func(d *Data) { d.Add(Document{Tags: []int{Inbox}, Correspondent: 1, Text: bill}) })
		h.Sleep(2 * time.Minute)
		browser.Post("/posten/"+h.item(31).ID+"/abhaken", "aktion", "gelesen").Want(200)
		h.change(item{ID: "q1-31"}, undo).Want(200)
		h.change(h.item(31), `{"faellig":"`+h.item(31).Suggestion.Due+`"}`).Want(200)
		h.arrive(bill) // this one's suggestion waits
		task := h.item(5)
		h.change(task, `{"erledigt":true}`).Want(200)
		h.change(task, `{"erledigt":false}`).Want(200)
		h.change(task, `{"faellig":"2026-03-11"}`).Want(200)
		h.archive.Change(func(d *Data) { d.QueueDown = true })
		h.change(h.item(3), `{"gelesen":true}`).Want(409)
		h.server.Answer(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, Title, http.StatusBadGateway) })
		h.Sleep(24 * time.Hour)
		failing := h.client.Do("GET ich/quellen", "").Want(200, "502").Body
		h.server.Answer(h.archive.ServeHTTP)
		h.Sleep(10 * time.Minute)
		browser.Get("/").Want(200, Title, Utility).Lacks(note, "Fernwärme")
		h.client.Do("GET ich/posten", "").Want(200, "zahlbar")

		counterKey, stranger := h.client.WithLevel("zaehler"), h.Admin("ben")
		counterKey.Do("GET ich/posten", "").Want(403)
		// Each place comes with something that it must hold, so that the search cannot pass on nothing.
		for place, c := range map[string]struct{ content, proof string }{
			"the data folder":  {fmt.Sprint(h.DataFiles()), "2026-03-11"},
			"the backup":       {h.unpackedBackup(), "2026-03-11"},
			"the export":       {h.unpackedExport(), origin},
			"the log":          {h.Log(), "a source is failing"},
			"the mails":        {fmt.Sprint(mailbox.Want(3)), "Viel"},
			"the messages":     {fmt.Sprint(receiver.Take()), "ueberfaellig"},
			"the phone":        {fmt.Sprint(phone.Take()), "Dokument"},
			"the source":       {failing, origin},
			"the metrics":      {h.client.Do("GET /metrics", "").Body, "zaehlwerk_"},
			"the audit log":    {browser.Get("/werkbank/protokoll").Body, origin},
			"a zaehler key":    {counterKey.Do("GET ich/zaehler", "").Body, "neuePost"},
			"another's items":  {stranger.Do("GET ich/posten", "").Body, "[]"},
			"another's page":   {stranger.Browser().Get("/").Body, "ben"},
			"the admin's page": {stranger.Browser().Get("/werkbank/quellen").Body, origin},
		} {
			if !strings.Contains(c.content, c.proof) {
				t.Errorf("%s lacks %q", place, c.proof)
			}
			for _, private := range append(strings.Fields(bill), Title, Utility, TaxOffice, note, Content) {
				if len(private) > len("zum") && strings.Contains(c.content, private) {
					t.Errorf("%s holds %q", place, private)
				}
			}
		}
	})
}

func TestTurningTitlesOffForgetsThem(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		path := h.add(usual + `,"titel":true`)
		h.client.Do("PATCH "+path, `{"titel":false}`).Want(200)
		Equal(t, "item", h.item(4).String(), "||2026-02-08|[zuErledigen ueberfaellig] []")
	})
}
