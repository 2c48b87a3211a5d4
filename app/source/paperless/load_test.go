package paperless_test

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	. "zaehlwerk/app/source/paperless/paperlesstest"
)

// load sorts the requests since the last call: those for one row or the
// dashboard, lists of all tags, and the others.
func (h household) load() (small, allTags, others int) {
	for _, request := range h.server.Take() {
		address, err := url.Parse(request.URI)
		h.Check(err)
		switch {
		case address.Query().Get("page_size") == "1", address.Path == "/api/statistics/":
			small++
		case address.Path == "/api/tags/" && !address.Query().Has("id__in"):
			allTags++
		default:
			others++
		}
		Equal(h.T, "accepted encoding", request.Header.Get("Accept-Encoding"), "gzip")
	}
	return small, allTags, others
}

func TestARoutineReadIsThreeRequestsOfOneRowAndWritesNothing(t *testing.T) {
	for _, settings := range []string{usual, usual + `,"postTags":[1],"titel":true,"abhaken":true,"nurEigene":true`} {
		forBothVersions(t, func(t *testing.T, h household) {
			h.proxy(withoutVersion)
			h.add(settings)
			h.Sleep(62 * time.Minute) // the key's last use is saved, and the hourly listing has passed
			h.server.Take()
			files := h.DataFiles()
			h.Sleep(50 * time.Minute)
			small, allTags, others := h.load()
			Equal(t, "requests", [3]int{small, allTags, others}, [3]int{50 * 3, 0, 0})
			h.Sleep(time.Hour)
			for name, content := range h.DataFiles() {
				if content != files[name] && !strings.HasSuffix(name, "-shm") {
					t.Errorf("%s was written to", name)
				}
			}
		})
	}
}

func TestAllTagsAreListedAtMostHourly(t *testing.T) {
	for version, want := range map[string]int{V3: 0, V2: 0, "2.10.2": 2} { // its dashboard names no inbox tags
		inHousehold(t, version, func(t *testing.T, h household) {
			path := h.add(`,"aufgabenTags":["Zu erledigen"]`)
			h.server.Take()
			for range 15 {
				h.archive.Change(func(d *Data) { d.Add(Document{Tags: []int{Inbox}}) })
				h.later(path)
				h.poke(path)
			}
			if _, allTags, _ := h.load(); allTags > want {
				t.Errorf("%s listed all tags %d times in two hours, want at most %d", version, allTags, want)
			}
			h.wantNumbers(20, 12, 0, 0)
		})
	}
}

func TestARoutineReadNoticesAChange(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Data)
		within time.Duration
		want   string
	}{
		"a new letter": {func(d *Data) { d.Add(Document{Tags: []int{Inbox}}) }, time.Minute, numbers(6, 11, 5, 4)},
		"an edit":      {func(d *Data) { d.Edit(5).Values[Due] = Today }, time.Minute, numbers(5, 11, 6, 3)},
		"the trash":    {func(d *Data) { d.Document(30).Trashed = true }, time.Minute, numbers(5, 11, 5, 3)},
		"unsharing":    {func(d *Data) { d.Document(22).SharedWith = 0 }, time.Minute, numbers(4, 11, 5, 4)},
		"a second inbox tag": {
			func(d *Data) { d.Tags[3].Owner = 0 }, time.Minute, numbers(6, 11, 5, 4),
		},
		"bulk edit, mail":  {func(d *Data) { d.Document(1).Tags = nil }, time.Minute, numbers(4, 11, 5, 4)},
		"bulk edit, to-do": {func(d *Data) { d.Document(16).Tags = nil }, 2 * time.Minute, numbers(5, 10, 5, 4)},
		"bulk edit, field": {func(d *Data) { d.Document(30).Values = nil }, 2 * time.Minute, numbers(5, 11, 5, 3)},
		"without any sign": {func(d *Data) { d.Document(5).Values[Due] = Today }, time.Hour, numbers(5, 11, 6, 3)},
	} {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, V3, func(_ *testing.T, h household) {
				path := h.add(usual)
				h.Sleep(time.Minute)
				h.archive.Change(c.change)
				h.Sleep(c.within)
				h.client.Do("GET "+path, "").Has("zahlen", c.want)
			})
		})
	}
}

func TestAPokeListsTheDocuments(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		path := h.add(usual)
		h.archive.Change(func(d *Data) { d.Document(5).Values[Due] = Today })
		h.poke(path)
		h.wantNumbers(5, 11, 6, 3)
	})
}

func TestReadsOfOnePaperlessTakeTurnsOutsideTheirTimeLimit(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		var paths []string
		for range 4 {
			paths = append(paths, h.add(usual))
		}
		var running atomic.Int32
		h.proxy(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if n := running.Add(1); n > 1 {
				t.Errorf("%d requests at once", n)
			}
			time.Sleep(2 * time.Second)
			running.Add(-1)
			next.ServeHTTP(w, r)
		})
		h.archive.Change(func(d *Data) { d.Add(Document{Tags: []int{Inbox}}) })
		h.poke(paths[0])
		h.Sleep(40 * time.Second)
		for _, path := range paths {
			h.client.Do("GET "+path, "").Has("fehler", "null", "zahlen.neuePost", "6")
		}
		h.Stop()
		h.Sleep(2 * time.Second) // lets the last request end
	})
}

func TestASlowPaperlessListsFewerDocumentsAndCountsThemAll(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.archive.Change(func(d *Data) {
			d.Documents = nil
			for range 1900 {
				d.Add(Document{Tags: []int{Inbox, ToDo}, Values: Values{Due: Today}})
			}
			for range 50 {
				d.Add(Document{Tags: []int{ToDo}, Values: Values{Due: "2026-03-11"}})
			}
		})
		h.proxy(only("documents", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			rows, _ := strconv.Atoi(r.URL.Query().Get("page_size")) // it is always there
			time.Sleep(time.Duration(rows) * 6 * time.Millisecond)
			next.ServeHTTP(w, r)
		}))
		h.add(usual)
		h.wantNumbers(1900, 1950, 1950, 0)
		Equal(t, "the items' sum", sum(h.items()), h.client.Counters().Numbers)
	})
}

func TestManyCorrespondentsAreAskedForInParts(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.archive.Change(func(d *Data) {
			for id := 10_000; id < 11_000; id++ {
				d.Correspondents = append(d.Correspondents, Correspondent{ID: id, Name: strconv.Itoa(id)})
				d.Add(Document{Tags: []int{Inbox}, Correspondent: id})
			}
		})
		path := h.add(`,"titel":true`)
		for _, request := range h.server.Take() {
			if len(request.URI) > 4000 {
				t.Errorf("an address of %d bytes", len(request.URI))
			}
		}
		Equal(t, "sender", h.item(1030).From, "10999")
		h.poke(path)
		for _, request := range h.server.Take() {
			if strings.HasPrefix(request.URI, "/api/correspondents/") {
				t.Error("the names were asked for again")
			}
		}
	})
}

func TestAHugeListIsRefused(t *testing.T) {
	const size = 8<<20 - 100
	page := func(row string) string {
		return `{"count":1,"next":"more","results":[` + strings.Repeat(row+",", size/(len(row)+1)-1) + row + `]}`
	}
	inHousehold(t, V3, func(t *testing.T, h household) {
		for _, c := range []struct{ path, body, want string }{
			{"tags", page(`{}`), "does not come from the Paperless API"},
			{"tags", page(`{"id":1}`), "more than 20000"},
			{"tags", page(`{"id":1,"name":"` + strings.Repeat("x", 1<<20) + `"}`), "larger than 8 MB"},
			{"tags", strings.Repeat(" ", 9<<20), "larger than 8 MB"},
			{"documents", page(`{}`), "does not come from the Paperless API"},
			{"documents", `{"count":1,"results":[{"id":1,"custom_fields":[` + strings.Repeat("{},", size/3) + `{}]}]}`,
				"does not come from the Paperless API"},
		} {
			var requests atomic.Int32
			h.proxy(only(c.path, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				requests.Add(1)
				answer(200, c.body)(w, r, next)
			}))
			h.create("anna", usual).Want(422, c.want)
			if requests.Load() > 2 {
				t.Errorf("%q took %d requests", c.want, requests.Load())
			}
		}
	})
}
