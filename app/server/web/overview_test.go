package web_test

import (
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func TestTheChecklistStaysUntilEveryStepIsDone(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		const checklist = "Three steps"
		anna := w.Admin("anna")
		anna.Webhook(w.Receiver("http://nodered.lan/x").URL)
		w.Sleep(time.Minute)
		b := anna.Browser()
		b.Get("/").Want(200, checklist, ">Add a source</a>").Lacks(">Choose a receiver</a>", ">Send a probe</a>")
		b.Post("/eintraege", "art", "post", "titel", "Brief").Want(200).Lacks(checklist)
		b.Post("/eintraege/1/loeschen").Want(200, "Deleted.").Lacks(checklist)
	})
}
