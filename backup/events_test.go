package backup_test

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/transport/signature"
)

func TestAPendingEventSurvivesAKeyChangeAndAMoveInMidRotation(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		h := household{World: w, anna: w.Admin("anna"), receiver: w.Receiver("http://n8n.lan/")}
		h.hook = h.anna.EventWebhook(h.receiver.URL, "a.b")
		rotated := signature.Secret(h.anna.Do("POST "+h.hook.Path+"/geheimnis", "").Get("geheimnis"))
		h.anna.Do("POST ich/alarme", `{"zaehler":"neuePost","schwelle":1,"teilen":true}`).Want(http.StatusCreated)
		h.receiver.Answer(Hang)
		h.anna.Publish("a.b", `{}`)
		inFlight := h.receiver.One()
		h.Check(h.App.Backups.ChangeKey("anna"))
		file := h.backUp()

		h.onNewMachine()
		h.receiver.Take()
		h.receiver.Answer(nil)
		h.Start()
		h.restore(file, false)
		h.Sleep(2 * time.Minute)
		got := h.receiver.One()
		Equal(t, "body", got.Body, inFlight.Body)
		Equal(t, "signature", got.Header.Get("PollYou-Signature"),
			signature.PollYou(got.At, []byte(got.Body), rotated, h.hook.Secret))
		h.anna.Do("GET "+h.hook.Path, "").Has("ausstehend", "0")
		h.anna.Do("GET ich/alarme", "").Has("#", "1")

		h.anna.Publish("a.b", `{}`)
		_, organization, _ := strings.Cut(inFlight.Body, "organization_id")
		wantIn(t, "the next event", h.receiver.One().Body, organization)
	}, EventsAtHome)
}

func TestTheExportLeavesEventsOut(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.Admin("anna")
		hook := anna.EventWebhook("http://n8n.lan/", "a.b")
		anna.Publish("a.b", `{"title":"Stromrechnung"}`)
		var file bytes.Buffer
		w.Check(w.App.Backups.ExportAll(context.Background(), "anna", &file))
		var all []byte
		for _, member := range must(zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))).File {
			all = append(all, must(io.ReadAll(must(member.Open())))...)
		}
		wantIn(t, "the export", string(all), "anna")
		wantNotIn(t, "the export", string(all), "Stromrechnung", "http://n8n.lan/", string(hook.Secret))
	}, EventsAtHome)
}
