package paperless_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/household/account"
	. "zaehlwerk/app/source/paperless/paperlesstest"
)

func TestCounts(t *testing.T) {
	forBothVersions(t, func(t *testing.T, h household) {
		for _, c := range []struct{ account, fields, want string }{
			{"anna", usual, numbers(5, 11, 5, 4)},
			{"anna", `,"aufgabenTags":2,"erledigtTags":"3","fristFeld":"1"`, numbers(5, 11, 5, 4)},
			{"anna", `,"aufgabenTags":[" zu ERLEDIGEN "],"erledigtTags":["Erledigt",""],"fristFeld":"fa\u0308llig"`,
				numbers(5, 11, 5, 4)},
			{"anna", "", numbers(5, 0, 0, 0)},
			{"anna", `,"postTags":[],"aufgabenTags":[],"fristFeld":null,"erledigtTags":null`, numbers(5, 0, 0, 0)},
			{"anna", `,"postTags":["Überweisen",3,3]`, numbers(3, 0, 0, 0)},
			{"anna", `,"aufgabenTags":[2,1],"fristFeld":1`, numbers(5, 16, 6, 5)},
			{"anna", usual + `,"fristTags":[2]`, numbers(5, 11, 5, 3)},
			{"anna", `,"aufgabenTags":[2],"fristFeld":1,"erledigtFeld":"Bezahlt"`, numbers(5, 11, 5, 4)},
			{"anna", usual + `,"nurEigene":true`, numbers(3, 9, 4, 3)},
			{"ben", "", numbers(5, 0, 0, 0)},
			{"admin", usual, numbers(10, 13, 6, 5)},
			{"admin", usual + `,"nurEigene":true`, numbers(1, 0, 0, 0)},
			{"doconly", "", numbers(1, 0, 0, 0)},
			{"doconly", usual, numbers(1, 1, 0, 1)},
		} {
			created := h.create(c.account, c.fields).Want(201)
			Equal(t, c.account+c.fields, created.Get("zahlen"), c.want)
			h.later("ich/quellen/"+created.Get("id")).Has("zahlen", c.want, "fehler", "null")
			h.client.Do("DELETE ich/quellen/"+created.Get("id"), "").Want(204)
		}
	})
}

// withoutVersion is a proxy that drops the header with Paperless's version.
func withoutVersion(w http.ResponseWriter, r *http.Request, next http.Handler) {
	reply := httptest.NewRecorder()
	next.ServeHTTP(reply, r)
	maps.Copy(w.Header(), reply.Header())
	w.Header().Del("X-Version")
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w)
}

func TestCountingGoesOnAfterAnUpgrade(t *testing.T) {
	inHousehold(t, V2, func(_ *testing.T, h household) {
		path := h.add(usual)
		h.archive.Change(func(d *Data) {
			d.Version = V3
			d.Add(Document{Tags: []int{Inbox}})
		})
		h.later(path).Has("zahlen", numbers(6, 11, 5, 4), "fehler", "null")
	})
}

func TestAllTagsAreListedBehindAProxyThatMakesNextWrong(t *testing.T) {
	forBothVersions(t, func(_ *testing.T, h household) {
		elsewhere := h.Receiver("http://paperless.lan")
		h.archive.Change(func(d *Data) {
			d.MaxPageSize, d.OwnOrigin = 25, elsewhere.URL
			for id := 100; id < 160; id++ {
				d.Tags = append(d.Tags, Tag{ID: id, Name: "Tag " + strconv.Itoa(id), Inbox: id == 159})
			}
			d.Add(Document{Tags: []int{158, 159}})
		})
		h.create("anna", `,"aufgabenTags":["Tag 158"]`).Want(201).
			Has("aufgabenTags", "[158]", "zahlen", numbers(6, 1, 0, 0))
		elsewhere.Want(0)
	})
}

func TestEachCountsOnlyTheirPrivateInbox(t *testing.T) {
	forBothVersions(t, func(_ *testing.T, h household) {
		h.archive.Change(func(d *Data) {
			d.Tags = []Tag{
				{ID: 1, Name: "Inbox", Inbox: true, Owner: Anna}, {ID: 2, Name: "Inbox", Inbox: true, Owner: Ben},
			}
			d.Documents = []Document{{ID: 1, Tags: []int{1}}, {ID: 2, Tags: []int{2}}, {ID: 3, Tags: []int{2}}}
		})
		h.create("anna", "").Want(201).Has("zahlen.neuePost", "1")
		h.create("ben", "").Want(201).Has("zahlen.neuePost", "2")
	})
}

func TestWithoutAnInboxTagNothingIsNewUntilThereIsOne(t *testing.T) {
	forBothVersions(t, func(_ *testing.T, h household) {
		h.archive.Change(func(d *Data) { d.Tags[0].Inbox = false })
		path := h.add("")
		h.later(path).Has("zahlen.neuePost", "0")
		h.archive.Change(func(d *Data) { d.Tags[0].Inbox = true })
		h.later(path).Has("zahlen.neuePost", "5")
	})
}

func TestRenamingIsHarmlessAndDeletingAnError(t *testing.T) {
	forBothVersions(t, func(_ *testing.T, h household) {
		path := h.add(`,"postTags":"Posteingang","aufgabenTags":"Zu erledigen",
			"erledigtTags":"Erledigt","fristFeld":"Fällig"`)
		h.archive.Change(func(d *Data) { d.Tags[1].Name, d.Fields[0].Name = "To do", "Due" })
		h.later(path).Has("zahlen", numbers(5, 11, 5, 4), "fehler", "null", "aufgabenTags", "[2]", "fristFeld", "1")

		h.archive.Change(func(d *Data) { d.DeleteTag(Done) })
		h.later(path).Want(200, "The tag “Erledigt” was deleted").Has("zahlen", numbers(5, 11, 5, 4))
		h.client.Do("PATCH "+path, `{"erledigtTags":[]}`).Want(200).
			Has("zahlen", numbers(5, 12, 6, 5), "fehler", "null")

		h.archive.Change(func(d *Data) { d.Fields = d.Fields[1:] })
		h.later(path).Want(200, "was deleted in Paperless").Has("zahlen", numbers(5, 12, 6, 5))
		h.client.Do("PATCH "+path, `{"fristFeld":null}`).Want(200).Has("zahlen", numbers(5, 12, 0, 0))
	})
}

func TestDeadlinesMoveWithTheUsersDay(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		h.SetClock(time.Date(2026, 3, 10, 22, 55, 0, 0, time.UTC))
		path := h.add(usual)
		h.Sleep(5*time.Minute - time.Second)
		h.client.Do("GET "+path, "").Has("zahlen", numbers(5, 11, 5, 4))
		h.Sleep(time.Second + time.Millisecond) // midnight in Berlin
		h.client.Do("GET "+path, "").Has("zahlen", numbers(5, 11, 5, 5))
		h.Check(h.App.Accounts.SetProfile(h.client.User.ID, account.Profile{Zone: "America/New_York"}))
		h.Sleep(0)
		h.client.Do("GET "+path, "").Has("zahlen", numbers(5, 11, 5, 4))
	})
}

func TestAnUnsetClockRecountsNoDeadlines(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		path := h.add(usual)
		h.Stop()
		h.SetClock(time.Unix(0, 0))
		h.archive.Change(func(d *Data) { d.Add(Document{Tags: []int{Inbox}}) })
		h.Start()
		h.later(path).Has("zahlen", numbers(6, 11, 5, 4), "fehler", "null")
		h.client.Do("PATCH "+path, "{}").Want(200).Has("zahlen", numbers(6, 11, 5, 4))
		h.SetClock(time.Date(2026, 4, 1, 8, 0, 0, 0, time.UTC))
		h.later(path).Has("zahlen", numbers(6, 11, 0, 10))
	})
}

func TestOnlyOwnFollowsTheToken(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		path := h.add(`,"nurEigene":true`)
		h.client.Do("PATCH "+path, `{"token":"`+Token("ben")+`"}`).Want(200)
		h.later(path).Has("zahlen.neuePost", "4")
	})
}
