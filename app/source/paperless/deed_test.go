package paperless_test

import (
	"net/http"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/counter"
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
		h.client.Do("GET ich/verlauf?suche=mahn", "").Has("#", "1")
		h.client.Do("GET ich/posten?suche=stadtwerke+hausarzt", "").Has("0.von", "Stadtwerke Musterstadt")
		h.client.Do("PATCH "+path, `{"titel":false}`).Want(200)
		h.client.Do("GET ich/verlauf", "").Has("0.titel", "null")
		h.change(i, `{"rueckgaengig":true}`).Want(200)
		Equal(t, "undone", h.state(5), before)
	})
}

func TestDoneHasItsTitlesAfterARestartButDoesNotWaitForASlowServer(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.archive.Change(func(d *Data) { d.Edit(5).Title = "Mahnung" })
		h.add(ticking + `,"titel":true`)
		h.change(h.item(5), `{"erledigt":true}`).Want(200)
		b := h.client.Browser()
		h.Restart()
		h.Sleep(time.Minute)
		b.Get("/?erledigt=1").Want(200, "Mahnung")

		h.Restart()
		h.Sleep(time.Minute)
		h.proxy(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			time.Sleep(time.Second)
			next.ServeHTTP(w, r)
		})
		begun := time.Now()
		b.Get("/?erledigt=1").Want(200, "Document 5")
		Equal(t, "the wait", time.Since(begun), 500*time.Millisecond)
		b.Get("/?erledigt=1&titel=1").Want(200, "Mahnung")
	})
}

func TestATitleLeavesMemoryWithItsLastDeed(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.archive.Change(func(d *Data) { d.Edit(5).Title = "Mahnung" })
		h.add(ticking + `,"titel":true`)
		h.change(h.item(5), `{"erledigt":true}`).Want(200)
		titleAfterPruning := func(years int) string {
			h.Check(h.App.Counters.PruneDeeds(t.Context(), h.Now().AddDate(years, 0, 0)))
			at := counter.SourceRef{Owner: h.client.User.ID, Source: "1"}
			description, err := h.App.Sources.Describe(at, []int64{5})
			h.Check(err)
			return description.Labels[5].Title
		}
		Equal(t, "after one year", titleAfterPruning(1), "Mahnung")
		Equal(t, "after three years", titleAfterPruning(3), "")
	})
}

func TestASearchFindsABillThatWasPaidBeforeARestart(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		h.archive.Change(func(d *Data) { d.Edit(5).Title = "Mahnung" })
		h.add(ticking + `,"titel":true`)
		h.change(h.item(5), `{"erledigt":true}`).Want(200)
		restart := func() {
			h.Crash()
			h.Start()
			h.Sleep(time.Hour)
		}
		for _, word := range []string{"mahn", "stadtwerke"} {
			restart()
			h.client.Do("GET ich/verlauf?suche="+word, "").Has("#", "1", "0.titel", "Mahnung")
			restart()
			h.client.Browser().Get("/?suche="+word).Want(200, "Mahnung")
		}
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

func TestALetterThatComesWithATickIsNewsAndAnUndoIsNone(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		path := h.add(ticking)
		ben := h
		ben.client = h.Admin("ben")
		ben.create("ben", "").Want(201)
		letters, i := h.arrivals(), h.item(25)
		h.archive.Change(func(d *Data) { d.Add(Document{Tags: []int{Inbox}}) })
		h.client.Browser().Post("/posten/"+i.ID+"/abhaken", "aktion", "gelesen").Want(200)
		h.later(path)
		Equal(t, "arrivals for both", *letters, 2)
		h.Sleep(time.Hour)
		h.change(i, `{"rueckgaengig":true}`).Want(200)
		h.later(path)
		Equal(t, "Ben's new mail", ben.client.Counters().NewMail, 6)
		Equal(t, "arrivals after the undo", *letters, 2)
	})
}

func TestADeadSourceOfTheGroupDoesNotBringBackWhatWasTicked(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.archive.Change(func(d *Data) { d.Document(5).SharedWith = Ben })
		h.add(ticking)
		shared := h
		shared.client = h.client.For(h.Group("Haushalt", h.client))
		shared.create("ben", usual).Want(201)
		h.archive.Change(func(d *Data) { d.Accounts[2].Inactive = true })
		h.Sleep(10 * time.Minute)
		i, before := h.item(5), h.client.Counters().Numbers
		groups := shared.client.Counters().Overdue
		h.change(i, `{"erledigt":true}`).Want(200)
		h.Sleep(time.Hour)
		Equal(t, "overdue", h.client.Counters().Overdue, before.Overdue-1)
		Equal(t, "the group's", shared.client.Counters().Overdue, groups-1)
		h.client.Do("GET ich/posten", "").Lacks(`"q1-5"`, `"q2-5"`)
		h.change(i, `{"rueckgaengig":true}`).Want(200)
		Equal(t, "the group's after the undo", shared.client.Counters().Overdue, groups)
	})
}

func TestAnUndoReachesTheLatestDeedThroughAnySourceAndEndsNobodysRest(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		shared, ben := h, h
		shared.client, ben.client = h.client.For(h.Group("Haushalt", h.client)), h.Admin("ben")
		h.add(ticking)
		shared.add(ticking)
		ben.add(ticking)
		before := h.state(8)
		ben.change(ben.item(8), `{"erinnern":"2026-03-12"}`).Want(200)
		h.change(h.item(8), `{"faellig":"2026-03-15"}`).Want(200)
		shared.change(shared.item(8), `{"faellig":"2026-03-11"}`).Want(200)
		ben.client.Do("GET ich/posten", "").Lacks(`"erinnern":"2026-03-12"`)

		h.change(h.item(8), undo).Want(200)
		Equal(t, "without the group's deed", h.state(8), "[2] map[1:2026-03-15]")
		ben.client.Do("GET ich/posten", "").Want(200, `"erinnern":"2026-03-12"`)
		h.change(h.item(8), undo).Want(200)
		Equal(t, "without both", h.state(8), before)
	})
}

func TestAChangeLongAfterADeedAndACrashIsNews(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		h.add(ticking)
		phone := h.client.Phone(`"zahlen":["neuePost"]`)
		h.change(h.item(9), `{"faellig":"2026-04-01"}`).Want(200) // this moves no number
		h.Crash()
		h.Sleep(time.Hour)
		h.archive.Change(func(d *Data) { d.Edit(9).Tags = []int{Inbox, ToDo} })
		h.Start()
		h.Sleep(time.Minute)
		phone.Want(1)
	})
}
