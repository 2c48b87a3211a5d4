package paperless_test

import (
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
	. "zaehlwerk/app/source/paperless/paperlesstest"
)

// arrivals counts the new mail that arrives from now on.
func (h household) arrivals() *int64 {
	var letters int64
	h.App.Counters.OnChange(func(_ *db.Tx, change counter.Change) error {
		letters += change.Arrived().NewMail
		return nil
	})
	return &letters
}

func TestALetterArrivesThoughTheCountStays(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		letters := h.arrivals()
		path := h.add("")
		h.archive.Change(func(d *Data) {
			d.Document(3).Tags = nil
			d.Edit(13).Tags = []int{Inbox}
		})
		h.later(path).Has("zahlen.neuePost", "5")
		Equal(t, "arrivals", *letters, 1)
	})
}

func TestWhatSlidesInFromBeyondTheLimitHasNotArrived(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.archive.Change(func(d *Data) {
			for range 2100 {
				d.Add(Document{Tags: []int{Inbox}})
			}
		})
		path := h.add("")
		h.Stop()
		h.archive.Change(func(d *Data) {
			for id := 2000; id < 2010; id++ {
				d.Edit(id).Tags = nil
			}
		})
		h.server.Answer(Reset)
		h.Start()
		letters := h.arrivals()
		h.server.Answer(h.archive.ServeHTTP)
		h.later(path).Has("zahlen.neuePost", "2095")
		Equal(t, "arrivals after filing", *letters, 0)
		h.archive.Change(func(d *Data) { d.Add(Document{Tags: []int{Inbox}}) })
		h.later(path).Has("zahlen.neuePost", "2096")
		Equal(t, "arrivals after a new letter", *letters, 1)
	})
}

func TestWhatAnEditBringsIntoViewHasNotArrived(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		letters := h.arrivals()
		path := h.add(`,"nurEigene":true`)
		h.client.Do("PATCH "+path, `{"nurEigene":false}`).Want(200)
		h.later(path).Has("zahlen.neuePost", "5")
		Equal(t, "arrivals", *letters, 0)
	})
}

func TestALetterThatTwoSourcesSeeArrivesOnce(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		letters := h.arrivals()
		path := h.add("")
		h.create("ben", "").Want(201)
		h.archive.Change(func(d *Data) { d.Add(Document{Tags: []int{Inbox}}) })
		h.later(path)
		Equal(t, "arrivals", *letters, 1)
	})
}
