package paperless_test

import (
	"net/http"
	"os"
	"testing"
	"testing/synctest"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	. "zaehlwerk/app/source/paperless/paperlesstest"
)

// beforeUpgrade runs a test on the first release's database, whose source is made one of Paperless
// that counts Anna's own documents. The server is not started yet.
func beforeUpgrade(t *testing.T, test func(t *testing.T, h household)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := New(t, NewNetwork(), "http://zaehlwerk.lan:8420")
		w.SetClock(time.Date(2026, 3, 10, 8, 0, 0, 0, time.UTC))
		w.Check(os.CopyFS(w.Flags.Data, os.DirFS("../../../backup/testdata/first/data")))
		released, err := db.Open(w.Flags.Data+"/zaehlwerk.db", w.Now)
		w.Check(err)
		for _, change := range []string{
			`UPDATE sources SET kind = 'paperless', memo = '11', settings =
				'{"url":"http://dms.lan","aufgabenTags":[2],"erledigtTags":[3],"fristFeld":1,"nurEigene":true}'`,
			`UPDATE shares SET new_mail = 3, to_do = 9, upcoming = 4, overdue = 3 WHERE source = '1'`,
			`DELETE FROM webhooks`,
		} {
			w.Check(released.Write(func(tx *db.Tx) error { return tx.Exec(change) }))
		}
		w.Check(released.Close())
		h := household{World: w, archive: NewServer(V3), server: w.Receiver("http://dms.lan")}
		test(t, h)
	})
}

// upgrade starts the server, and returns the household with Anna's client.
func (h household) upgrade() household {
	h.Start()
	anna, err := h.App.Accounts.Named("anna")
	h.Check(err)
	h.client = (&Client{World: h.World, User: anna}).WithLevel("schreiben")
	return h
}

// asAnna stands for the token that the release has stored.
var asAnna = rewrite(func(r *http.Request) { r.Header.Set("Authorization", "Token "+Token("anna")) })

func TestAReleasedSourceCountsAsBeforeAndBringsNoArrivals(t *testing.T) {
	beforeUpgrade(t, func(t *testing.T, h household) {
		h.server.Answer(Reset)
		h = h.upgrade()
		letters := h.arrivals()
		h.later("ich/quellen/1").Has("zahlen", numbers(3, 9, 4, 3))

		// The stored owner serves, so a token without view_uisettings goes on counting.
		h.archive.Change(func(d *Data) { d.Accounts[1].Permissions = []string{"view_document", "view_tag"} })
		h.proxy(asAnna)
		h.later("ich/quellen/1").
			Has("zahlen", numbers(3, 9, 4, 3), "fehler", "null", "titel", "false", "abhaken", "false", "vorlauf", "7")
		Equal(t, "item", h.item(4).String(), "||2026-02-08|[zuErledigen ueberfaellig] []")
		Equal(t, "arrivals", *letters, 0)
	})
}

func TestAReleasedSourceWithNewMailHasSeenAnInboxTag(t *testing.T) {
	beforeUpgrade(t, func(_ *testing.T, h household) {
		h.archive.Change(func(d *Data) { d.Tags[0].Owner = Ben })
		h.proxy(asAnna)
		h.upgrade().later("ich/quellen/1").Want(200, "no longer sees an inbox tag").Has("zahlen.neuePost", "3")
	})
}
