package paperless_test

import (
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	. "zaehlwerk/app/source/paperless/paperlesstest"
)

func TestADeedOnADocumentOutlastsARestartAndItsTitleIsFetchedAgain(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		path := h.add(ticking + `,"titel":true`)
		h.archive.Change(func(d *Data) { d.Edit(5).Title = "Mahnung" })
		h.later(path)
		i, before := h.item(5), h.state(5)
		h.change(i, `{"erledigt":true}`).Want(200)
		h.client.Browser().Get("/?erledigt=1").Want(200, "Mahnung")
		h.Crash()
		h.Start()
		h.Sleep(time.Hour)
		h.client.Do("GET ich/verlauf", "").Has("0.titel", "Mahnung", "0.posten", i.ID, "0.faellig", "2026-03-09")
		h.client.Do("PATCH "+path, `{"titel":false}`).Want(200)
		h.client.Do("GET ich/verlauf", "").Has("0.titel", "null")
		h.change(i, `{"rueckgaengig":true}`).Want(200)
		Equal(t, "undone", h.state(5), before)
	})
}

func TestTheCircleMarksALetterReadAndDone(t *testing.T) {
	for settings, want := range map[string]string{
		ticking:                       "[2 3] map[1:2026-03-13]",
		ticking + `,"erledigtFeld":2`: "[2] map[1:2026-03-13 2:true]",
	} {
		forBothVersions(t, func(t *testing.T, h household) {
			h.add(settings)
			i, before := h.item(3), h.state(3)
			h.client.Browser().Post("/posten/" + i.ID + "/abhaken").Want(200)
			Equal(t, "ticked", h.state(3), want)
			h.change(i, `{"rueckgaengig":true}`).Want(200)
			Equal(t, "undone", h.state(3), before)
		})
	}
}
