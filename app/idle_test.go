package app_test

import (
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	. "zaehlwerk/app/apptest"
)

// An SD card wears with each write.
func TestAnIdleInstanceWritesNothing(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		w.Mailbox()
		anna := w.Admin("anna")
		anna.Do("POST ich/quellen", fmt.Sprintf(`{"art":"ordner","name":"Scanner","pfad":%q}`, t.TempDir())).Want(201)
		anna.Do("POST ich/eintraege", `{"art":"frist","titel":"Steuer","faellig":"2027-07-31"}`).Want(201)
		anna.Webhook(w.Receiver("http://nodered.lan").URL)
		anna.EventWebhook(w.Receiver("http://n8n.lan").URL, "vote.created")
		anna.Publish("vote.created", `{}`)
		w.Sleep(time.Hour) // the key's last use is saved

		// Even a write of the same values would lengthen the write-ahead log. The
		// -shm file is shared memory, in which readers note their place.
		files := func() map[string]string {
			files := w.DataFiles()
			delete(files, "zaehlwerk.db-shm")
			return files
		}
		before := files()
		for range 14 { // until just before midnight
			w.Anonymous().Do("GET /api/gesundheit", "").Want(200)
			w.Sleep(time.Hour)
		}
		for range 59 { // a client that polls costs one write an hour
			anna.Counters()
			w.Sleep(time.Minute)
		}
		Equal(t, "changes to the files", cmp.Diff(before, files()), "")
		anna.Push(1)
		if maps.Equal(files(), before) {
			t.Error("not even a push changes the files")
		}
	}, EventsAtHome)
}
