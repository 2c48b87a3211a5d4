package paperless_test

import (
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/fault"
	. "zaehlwerk/app/source/paperless/paperlesstest"
)

func TestPaperlessIsNotChangedWhileTheDeedCouldNotBeStored(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.add(ticking)
		ticked, open := h.item(5), h.item(3)
		h.change(ticked, `{"erledigt":true}`).Want(200)
		before := h.state(5) + h.state(3)
		h.Check(h.App.DB.Freeze(fault.New(fault.Unavailable, "error.database_damaged"), func() error {
			h.change(ticked, undo).Want(503)
			h.change(open, `{"erledigt":true}`).Want(503)
			return nil
		}))
		Equal(t, "the documents", h.state(5)+h.state(3), before)
	})
}

func TestNoTitleIsFetchedDuringMaintenance(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.add(ticking + `,"titel":true`)
		h.change(h.item(5), `{"erledigt":true}`).Want(200)
		h.Check(h.App.Maintenance.Set("anna", true))
		h.Restart()
		h.server.Take()
		h.client.Browser().Get("/?erledigt=1&titel=1").Want(200)
		Equal(t, "requests", len(h.server.Take()), 0)
	})
}

func TestNoLetterIsReadDuringMaintenance(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		id := h.arrive(bill)
		h.add(finding)
		h.Check(h.App.Maintenance.Set("anna", true))
		h.Sleep(time.Minute)
		Equal(t, "requests for texts", len(h.textsAsked()), 0)
		h.Check(h.App.Maintenance.Set("anna", false))
		h.Sleep(time.Minute)
		Equal(t, "suggested afterwards", h.item(id).Suggestion.Due, "2026-03-16")
	})
}

func TestASuggestionDoesNotOverwriteADateThatWasJustSetInPaperless(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.add(finding)
		id := h.arrive(bill)
		letter := h.item(id)
		h.archive.Change(func(d *Data) { d.Edit(id).Values = Values{Due: "2026-03-12"} })
		h.client.Browser().Post("/posten/"+letter.ID+"/vorschlag", "faellig", "2026-03-16").Want(409)
		Equal(t, "the document", h.state(id), "[1] map[1:2026-03-12]")
		h.change(letter, `{"faellig":"2026-03-16"}`).Want(200) // by now the list has shown that date
	})
}

func TestAnUndoLeavesAnotherDocumentWithTheSameIDAlone(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.add(ticking)
		i := h.item(5)
		h.change(i, `{"erledigt":true}`).Want(200)
		h.Sleep(time.Hour)
		h.archive.Change(func(d *Data) { // Paperless was set up anew, and has given the id away again
			other := d.Edit(5)
			other.Added, other.Tags = h.Now(), []int{Done}
		})
		before := h.state(5)
		h.change(i, undo).Want(409)
		Equal(t, "the other document", h.state(5), before)
	})
}
