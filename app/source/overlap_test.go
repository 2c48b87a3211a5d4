package source_test

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
)

func TestAFolderThatOverlapsAnotherIsRefused(t *testing.T) {
	inHousehold(t, "ordner", func(t *testing.T, h household) {
		inner, link := filepath.Join(h.place, "new"), h.place+"-link"
		touch(t, inner, "2027/a.pdf")
		touch(t, h.place, "newer/b.pdf")
		h.Check(os.Symlink(inner, link))
		add(h.anna, folderAt(inner))
		for _, path := range []string{inner, h.place, inner + "/2027", link, link + "/2027"} {
			h.anna.Do("POST ich/quellen", "{"+folderAt(path)+"}").Want(409, "pfad: ", "“new”", "count twice")
		}
		beside := add(h.anna, folderAt(inner+"er"))
		beside.patch("{" + folderAt(h.place) + "}").Want(409)
		otherNumber := add(h.anna, h.fields+`,"zaehler":"zuErledigen"`)
		otherNumber.patch(`{"zaehler":"neuePost"}`).Want(409)
		h.anna.Do("GET ich/zaehler", "").Has("neuePost", "4", "zuErledigen", "4")
	})
}

func TestOfOverlappingFoldersThatAreStoredOnlyTheOuterCounts(t *testing.T) {
	inHousehold(t, "ordner", func(t *testing.T, h household) {
		touch(t, h.place, "top.pdf")
		inner := add(h.anna, folderAt(h.place+"/new"))
		outer := add(h.anna, h.fields+`,"zaehler":"zuErledigen"`)
		// Earlier versions took both for the same number.
		h.Check(h.App.DB.Write(func(tx *db.Tx) error {
			return tx.Exec(`UPDATE sources SET settings = json_set(settings, '$.zaehler', 'neuePost')`)
		}))
		h.Sleep(time.Minute)
		Equal(t, "neuePost", h.anna.Counters().NewMail, 3)
		inner.patch(`{"name":"Neu"}`).Want(200).Has("zahlen.neuePost", "0")
		h.anna.Browser().Get("/profil/quellen").Want(200, "“scans” counts these files already")
		h.anna.Do("DELETE "+outer.path, "").Want(204)
		Equal(t, "neuePost without the outer", h.anna.Counters().NewMail, 2)
	})
}

func TestAFolderThatTheOuterOneSkipsCountsByItself(t *testing.T) {
	inHousehold(t, "ordner", func(t *testing.T, h household) {
		hidden := filepath.Join(h.place, ".sync", "in")
		touch(t, hidden, "2027/a.pdf")
		add(h.anna, h.fields)
		before := h.anna.Counters().NewMail
		add(h.anna, folderAt(hidden))
		Equal(t, "neuePost", h.anna.Counters().NewMail, before+1)
		h.anna.Do("POST ich/quellen", "{"+folderAt(hidden+"/2027")+"}").Want(409, "count twice")
	})
}

// office is a further instance on the same network, with an admin who has one letter.
func office(t *testing.T, w *World, base string) *Client {
	other := New(t, w.Net, base)
	other.Start()
	admin := other.Admin("anna")
	admin.Push(1)
	return admin
}

func reading(other *Client) string { return dmsAt(other.World.Base, other.Key) }

func TestInstancesCannotReadEachOtherInACircle(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		a, b, c := w.Admin("anna"), office(t, w, "http://b.lan"), office(t, w, "http://c.lan")
		add(b, reading(a))
		add(c, reading(b))
		a.Do("POST ich/quellen", "{"+reading(b)+"}").Want(422, "already hold your own")
		a.Do("POST ich/quellen", "{"+reading(c)+"}").Want(422, "already hold your own")
		other := w.Admin("ben")
		add(other, reading(c))
		w.Sleep(time.Hour)
		Equal(t, "neuePost at the end of the chain", other.Counters().NewMail, 2)
	})
}

func TestACircleThatClosesUnseenFailsAndStopsGrowing(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		a, b, c := w.Admin("anna"), office(t, w, "http://b.lan"), office(t, w, "http://c.lan")
		add(a, reading(b))
		add(b, reading(c))
		add(c, reading(a)) // a has not read b since that reads c
		sum := func() int64 { return a.Counters().NewMail + b.Counters().NewMail + c.Counters().NewMail }
		w.Sleep(20 * time.Minute)
		settled := sum()
		w.Sleep(time.Hour)
		Equal(t, "all letters an hour later", sum(), settled)
		for _, each := range []*Client{a, b, c} {
			if staleMark(each) == "" {
				t.Errorf("the numbers of %s look fresh", each.World.Base)
			}
		}
	})
}

func TestEachFileThatAnyOfOverlappingFoldersSelectsCountsOnce(t *testing.T) {
	for _, c := range []struct {
		inner, outer string
		want         int64
	}{
		{`["jpg"]`, `["pdf"]`, 5 + 3},
		{`["jpg","pdf"]`, `["pdf"]`, 5 + 3},
		{`["pdf"]`, `["jpg"]`, 5 + 1},
		{`["jpg"]`, `[]`, 10},
		{`[]`, `["pdf"]`, 10},
		{`[]`, `["numbers","tar.gz"]`, 8},
		{`["gz"]`, `["tar.gz"]`, 1},
		{`["tar.gz"]`, `["gz"]`, 1},
	} {
		inHousehold(t, "ordner", func(t *testing.T, h household) {
			photos := filepath.Join(h.place, "fotos")
			touch(t, photos, "1.jpg", "2.jpg", "3.JPG", "4.jpg", "2027/5.jpg", "a.pdf", "b.numbers", "c.tar.gz")
			group := h.Group("Haushalt", h.anna)
			h.anna.CountIn(group, true)
			h.approve(strconv.Quote(h.place))
			add(h.anna, folderAt(photos)+`,"endungen":`+c.inner)
			add(h.anna.For(group), h.fields+`,"endungen":`+c.outer)
			h.Sleep(time.Minute)
			for _, viewer := range []*Client{h.anna, group} {
				Equal(t, c.inner+" in "+c.outer, viewer.Counters().NewMail, c.want)
			}
		})
	}
}
