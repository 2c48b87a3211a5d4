package source_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/source"
)

func staleMark(c *Client) string {
	c.World.T.Helper()
	return c.Do("GET ich/zaehler", "").Want(http.StatusOK).Header.Get(source.StaleHeader)
}

func unix(t time.Time) string { return strconv.FormatInt(t.Unix(), 10) }

func TestASourceThatFailsForTheGraceTimeMarksEndpointAndMessages(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, h household) {
		s, lamp := add(h.anna, h.fields), h.Receiver("http://nodered.lan")
		h.anna.Webhook(lamp.URL)
		h.setBroken(true)
		s.poke()
		since := unix(h.Now().Add(3*time.Second + 10*time.Minute))
		h.Sleep(10 * time.Minute)
		Equal(t, "the mark within the grace time", staleMark(h.anna), "")
		Equal(t, "the first message's mark", lamp.One().Header.Get(source.StaleHeader), "")
		h.Sleep(3 * time.Second)
		Equal(t, "the mark after it", staleMark(h.anna), since)

		h.Stop()
		h.Sleep(30 * 24 * time.Hour)
		h.Start()
		h.anna.Push(1)
		h.Sleep(time.Minute)
		Equal(t, "a message's mark", lamp.One().Header.Get(source.StaleHeader), since)
		tag := h.anna.Do("GET ich/zaehler", "").Header.Get("ETag")
		unchanged := h.anna.Do("GET ich/zaehler", "", "If-None-Match", tag).Want(http.StatusNotModified)
		Equal(t, "a 304's mark", unchanged.Header.Get(source.StaleHeader), since)
		Equal(t, "another user's mark", staleMark(h.User("ben")), "")

		h.setBroken(false)
		s.poke()
		h.Sleep(3 * time.Second)
		Equal(t, "the mark after a good read", staleMark(h.anna), "")
	}, rarelyPolled)
}

func TestAnotherServersMarkIsTakenOverWithItsNumbers(t *testing.T) {
	inHousehold(t, "dms", func(t *testing.T, h household) {
		s, past := add(h.anna, h.fields), unix(h.Now().Add(-time.Hour))
		now := unix(h.Now())
		for sent, want := range map[string]string{past: past, "": "", "soon": now, "9999999999": now} {
			h.setMail(2)
			s.patch("{}").Want(200)
			h.server.Answer(func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set(source.StaleHeader, sent)
				reply(`{"neuePost":7}`)(w, r)
			})
			s.patch("{}").Want(200).Has("zahlen.neuePost", "7", "fehler", "null")
			Equal(t, fmt.Sprintf("the mark for %q", sent), staleMark(h.anna), want)
			overview, doubts := h.anna.Browser().Get("/"), []string{">Stale<", "The list shows what it had"}
			if want == "" {
				overview.Lacks(doubts...)
			} else {
				overview.Want(200, doubts...)
			}
		}
	})
}

func TestNumbersThatTheDatabaseRefusesAreStaleAndLoggedOnce(t *testing.T) {
	inHousehold(t, "dms", func(t *testing.T, h household) {
		s := add(h.anna, h.fields)
		change := func(statement string) {
			h.Check(h.App.DB.Write(func(tx *db.Tx) error { return tx.Exec(statement) }))
		}
		change(`CREATE TRIGGER defect BEFORE UPDATE ON sources BEGIN SELECT raise(ABORT, 'a defect'); END`)
		h.setMail(5)
		s.poke()
		since := unix(h.Now().Add(3 * time.Second))
		h.Sleep(5 * time.Minute)
		Equal(t, "the mark", staleMark(h.anna), since)
		Equal(t, "lines in the log", strings.Count(h.Log(), "a defect"), 1)
		h.anna.Browser().Get("/profil/quellen").Want(200, "These numbers may be old")

		change(`DROP TRIGGER defect`)
		h.Sleep(time.Minute)
		s.get().Has("zahlen.neuePost", "5")
		Equal(t, "the mark after a good write", staleMark(h.anna), "")
	})
}

func TestASleepingSourceIsNotPolledAndThatTimeIsNoFailure(t *testing.T) {
	inHousehold(t, "dms", func(t *testing.T, h household) {
		// It is 07:30 in Berlin.
		s := add(h.anna, h.fields+`,"schlaeft":{"von":"7:35","bis":"09:00"}`)
		s.get().Has("schlaeft.von", "07:35")
		h.setBroken(true)
		s.poke()
		wakes := h.Now().Add(90 * time.Minute)
		h.Sleep(5 * time.Minute)
		h.server.Take()
		h.Sleep(85*time.Minute - time.Second)
		h.server.Want(0)
		Equal(t, "the mark while it sleeps", staleMark(h.anna), "")
		h.Sleep(2 * time.Second)
		h.server.One()
		h.Sleep(10 * time.Minute)
		Equal(t, "the mark", staleMark(h.anna), unix(wakes.Add(5*time.Minute+3*time.Second)))
		s.patch(`{"schlaeft":null}`).Want(200).Has("schlaeft", "null")
	})
}

func TestPushedNumbersFailOnceTheyNoLongerHold(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		const missing = "has sent nothing"
		anna := w.User("anna")
		state := func() Response { return anna.Do("GET ich/quellen/1", "").Want(200) }
		anna.Do("PUT ich/zahlen/x", `{"neuePost":1,"gueltig":900}`).Want(200)
		w.Sleep(14 * time.Minute)
		anna.Do("PUT ich/zahlen/x", `{"neuePost":"4"}`).Want(200)
		expires := w.Now().Add(15 * time.Minute)
		w.Sleep(15*time.Minute - time.Second)
		state().Has("gueltig", "900", "fehler", "null")
		w.Sleep(11 * time.Minute)
		state().Want(200, missing).Has("zahlen.neuePost", "4")
		Equal(t, "the mark", staleMark(anna), unix(expires.Add(10*time.Minute)))
		anna.Do("PUT ich/zahlen/x", `{"neuePost":4}`).Want(200)
		Equal(t, "the mark after a push", staleMark(anna), "")

		w.Stop()
		w.Sleep(time.Hour)
		w.Start()
		w.Sleep(14 * time.Minute)
		state().Has("fehler", "null")
		w.Restart() // nor do restarts hide a dead script
		w.Sleep(2 * time.Minute)
		state().Want(200, missing)
		anna.Browser().Post("/profil/quellen/1/gueltig", "gueltig", "0").Want(200).Lacks(missing)
	})
}

func TestAFailingSourceSaysWhenItIsTriedAgainAndCanBeReadNow(t *testing.T) {
	forKinds(t, everyKind, func(_ *testing.T, h household) {
		s, browser := add(h.anna, h.fields), h.anna.Browser()
		readNow := "/profil/" + strings.TrimPrefix(s.path, "ich/") + "/lesen"
		browser.Get("/profil/quellen").Lacks("Read now")
		h.setBroken(true)
		h.Sleep(20 * time.Minute)
		browser.Post(readNow).Want(409, "still cannot be read", "Read now", "Next try:")
		h.setBroken(false)
		h.setMail(3)
		h.User("ben").Browser().Post(readNow).Want(404)
		browser.Post(readNow).Want(200, "up to date again").Lacks("Read now")
		s.get().Has("zahlen.neuePost", "3", "fehler", "null")
	})
}
