package source_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/household/audit"
)

// misbehaviours are bad replies, by what their error must say.
func misbehaviours(elsewhere string) map[string]http.HandlerFunc {
	return map[string]http.HandlerFunc{
		"no reply came within 20 s": Hang,
		"closed the connection":     Reset,
		"larger than":               reply(`{"neuePost":1,"count":1,"x":"` + strings.Repeat("x", 9<<20) + `"}`),
		"other.lan":                 http.RedirectHandler(elsewhere, http.StatusFound).ServeHTTP,
		"login":                     reply("<html>Please sign in</html>"),
		"hangs or is overloaded": func(w http.ResponseWriter, r *http.Request) {
			for ; r.Context().Err() == nil; time.Sleep(time.Second) {
				_, _ = fmt.Fprint(w, " ")
				w.(http.Flusher).Flush()
			}
		},
	}
}

func TestPokesWithinOneWaitCauseOneReadAndOneFollows(t *testing.T) {
	inHousehold(t, "dms", func(t *testing.T, h household) {
		s := add(h.anna, h.fields)
		h.server.Take()
		start := h.Now()
		for range 3 {
			s.poke()
			h.Sleep(time.Second)
		}
		h.Sleep(time.Hour)
		Equal(t, "reads", readsSince(start, h.server), "[3 17]")
	}, rarelyPolled)
}

func TestEndlessPokesDoNotStarveTheRead(t *testing.T) {
	inHousehold(t, "dms", func(t *testing.T, h household) {
		s := add(h.anna, h.fields)
		h.server.Take()
		start := h.Now()
		for range 20 {
			s.poke()
			h.Sleep(500 * time.Millisecond)
		}
		Equal(t, "reads", readsSince(start, h.server), "[3 6 9]")
	}, rarelyPolled)
}

func TestAFailingSourceIsReadLessOftenUntilItIsMended(t *testing.T) {
	inHousehold(t, "dms", func(t *testing.T, h household) {
		add(h.anna, h.fields)
		h.server.Take()
		h.setBroken(true)
		h.Restart()
		start := h.Now()
		h.Sleep(22 * time.Minute)
		Equal(t, "reads while it fails", readsSince(start, h.server), "[0 120 360 840 1320]")
		h.setBroken(false)
		h.Sleep(10 * time.Minute)
		Equal(t, "reads afterwards", readsSince(start, h.server), "[1800 1860 1920]")
	})
}

func TestIsReadAtTheUsersMidnightEvenWhileItFails(t *testing.T) {
	inHousehold(t, "dms", func(t *testing.T, h household) {
		h.SetClock(time.Date(2027, 3, 27, 22, 0, 0, 0, time.UTC))
		add(h.anna, h.fields)
		h.server.Take()
		h.Sleep(time.Hour)
		Equal(t, "the read", h.server.One().At, time.Date(2027, 3, 27, 23, 0, 0, 0, time.UTC))
		h.setBroken(true)
		h.Sleep(23 * time.Hour) // summer time begins
		Equal(t, "the next", h.server.One().At, time.Date(2027, 3, 28, 22, 0, 0, 0, time.UTC))
		h.Sleep(24 * time.Hour)
		reads := h.server.Want(2) // the first is for the mail
		Equal(t, "the one after a failure", reads[1].At, time.Date(2027, 3, 29, 22, 0, 0, 0, time.UTC))
	}, rarelyPolled)
}

func TestReadsAreSpreadAndDeadSourcesDelayNobody(t *testing.T) {
	inHousehold(t, "dms", func(t *testing.T, h household) {
		for range 19 {
			add(h.anna, h.fields)
		}
		healthy := newFolder(h.World)
		s := add(h.anna, healthy.fields)
		h.anna.Do("POST ich/quellen", "{"+h.fields+"}").Want(409, "20 sources")
		h.server.Take()
		h.server.Answer(Hang)
		h.Restart()
		h.Sleep(5 * time.Second)
		instants := map[time.Time]bool{}
		for _, arrival := range h.server.Want(19) {
			instants[arrival.At] = true
		}
		Equal(t, "distinct instants", len(instants), 19)
		healthy.setMail(1)
		s.poke()
		h.Sleep(3 * time.Second)
		s.get().Has("zahlen.neuePost", "1")
	})
}

func TestOneReadRunsAtATime(t *testing.T) {
	inHousehold(t, "dms", func(t *testing.T, h household) {
		s := add(h.anna, h.fields)
		h.server.Take()
		h.server.Answer(Hang)
		start := h.Now()
		s.poke()
		h.Sleep(5 * time.Second)
		s.poke()
		h.Sleep(time.Minute)
		Equal(t, "reads", readsSince(start, h.server), "[3 23]")
	}, rarelyPolled)
}

func TestASlowReadDoesNotUndoAChange(t *testing.T) {
	inHousehold(t, "dms", func(_ *testing.T, h household) {
		s := add(h.anna, h.fields)
		h.server.Answer(func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(5 * time.Second)
			reply(`{"neuePost":99}`)(w, r)
		})
		s.poke()
		h.Sleep(4 * time.Second)
		h.setMail(3)
		s.patch(`{"token":"another"}`).Want(200)
		h.Sleep(10 * time.Second)
		s.get().Has("zahlen.neuePost", "3", "fehler", "null")
	}, rarelyPolled)
}

func TestADeletedUsersSourceIsReadNoMore(t *testing.T) {
	inHousehold(t, "dms", func(_ *testing.T, h household) {
		add(h.anna, h.fields)
		ben := h.User("ben")
		add(ben, h.fields)
		h.Check(h.App.Accounts.Delete(audit.CommandLine, ben.User.ID))
		h.server.Take()
		h.Sleep(10 * time.Minute)
		h.server.Want(10)
	})
}
