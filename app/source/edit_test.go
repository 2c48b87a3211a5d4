package source_test

import (
	"net/http"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

// patchSlowly begins an edit whose read takes 5 s and finds 9 letters, and lets one second pass.
func (h household) patchSlowly(s added, body string) <-chan Response {
	h.server.Answer(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(5 * time.Second):
			reply(`{"neuePost":9}`)(w, r)
		case <-r.Context().Done():
		}
	})
	done := make(chan Response)
	go func() { done <- s.patch(body) }()
	h.Sleep(time.Second)
	return done
}

func TestOfTwoOverlappingEditsTheLaterIsRefused(t *testing.T) {
	inHousehold(t, "dms", func(_ *testing.T, h household) {
		s := add(h.anna, h.fields)
		slow := h.patchSlowly(s, `{"url":"http://dms.lan/slow"}`)
		h.setMail(3)
		s.patch(`{"url":"http://dms.lan/quick"}`).Want(200)
		(<-slow).Want(409, "changed meanwhile")
		s.get().Has("url", "http://dms.lan/quick", "zahlen.neuePost", "3")
	}, rarelyPolled)
}

func TestAnEditKeepsANameThatWasGivenMeanwhile(t *testing.T) {
	inHousehold(t, "dms", func(_ *testing.T, h household) {
		s := add(h.anna, h.fields)
		slow := h.patchSlowly(s, `{"url":"http://dms.lan/slow"}`)
		s.patch(`{"name":"Büro"}`).Want(200)
		(<-slow).Want(200).Has("url", "http://dms.lan/slow", "name", "Büro")
	}, rarelyPolled)
}

func TestAnEditKeepsThePokesThatArePending(t *testing.T) {
	inHousehold(t, "dms", func(t *testing.T, h household) {
		s, start := add(h.anna, h.fields), h.Now()
		s.poke()
		h.Sleep(time.Second)
		s.patch(`{"token":"another"}`).Want(200)
		h.Sleep(time.Minute)
		Equal(t, "reads", readsSince(start, h.server), "[0 1 3 15]")
	}, rarelyPolled)
}

func TestASlowEditDoesNotUndoANewerRead(t *testing.T) {
	inHousehold(t, "dms", func(_ *testing.T, h household) {
		s := add(h.anna, h.fields)
		s.poke()
		h.Sleep(13 * time.Second)
		slow := h.patchSlowly(s, `{"token":"another"}`)
		h.setMail(3) // for the poke's second read
		(<-slow).Want(200)
		h.Sleep(time.Second)
		s.get().Has("zahlen.neuePost", "3")
	}, rarelyPolled)
}
