package paperless_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/calendar"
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

// moved is a bulk edit of a document's date, which a busy worker does not get to.
func moved(document int, to string) func(*Data) {
	return func(d *Data) { d.BulkEdit(func(document *Document) { document.Values[Due] = to }, document) }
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
			func(d *Data) { d.Tags[3].Owner = 0 }, 2 * time.Minute, numbers(6, 11, 5, 4),
		},
		"bulk edit, mail":  {func(d *Data) { d.Document(1).Tags = nil }, 2 * time.Minute, numbers(4, 11, 5, 4)},
		"bulk edit, to-do": {func(d *Data) { d.Document(16).Tags = nil }, 2 * time.Minute, numbers(5, 10, 5, 4)},
		"bulk edit, field": {func(d *Data) { d.Document(30).Values = nil }, time.Minute, numbers(5, 11, 5, 3)},
		"overdue to today": {moved(5, Today), time.Minute, numbers(5, 11, 6, 3)},
		"overdue to later": {moved(5, "2026-06-01"), time.Minute, numbers(5, 11, 5, 3)},
		"today to overdue": {moved(6, "2026-03-01"), time.Minute, numbers(5, 11, 4, 5)},
		"today to later":   {moved(6, "2026-06-01"), time.Minute, numbers(5, 11, 4, 4)},
		"later to today":   {moved(9, Today), time.Minute, numbers(5, 11, 6, 4)},
		"later to overdue": {moved(9, "2026-03-01"), time.Minute, numbers(5, 11, 5, 5)},
		"beside a new letter": {func(d *Data) {
			moved(4, "2026-03-15")(d)
			moved(5, "2026-06-01")(d)
			moved(9, Today)(d)
			d.Add(Document{Tags: []int{Inbox}})
		}, time.Minute, numbers(6, 11, 7, 2)},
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

func TestAPokeTakesInWhatWasEditedOrHasGone(t *testing.T) {
	forBothVersions(t, func(t *testing.T, h household) {
		path := h.add(usual + `,"nurEigene":true`)
		h.archive.Change(func(d *Data) {
			d.Edit(5).Values[Due] = Today
			d.Edit(1).Owner, d.Edit(1).SharedWith = Ben, Anna
			d.Add(Document{Owner: Anna, Tags: []int{ToDo}})
			d.Add(Document{Tags: []int{ToDo}})
		})
		h.server.Take()
		h.poke(path)
		h.wantNumbers(2, 10, 5, 2)
		Equal(t, "requests", len(h.server.Take()), 2)

		h.archive.Change(func(d *Data) { d.Document(2).Trashed = true })
		h.poke(path)
		h.wantNumbers(1, 10, 5, 2)
	})
}

// withFourSources gives the household four sources on its Paperless, and the workflow that pokes.
func (h household) withFourSources() {
	const settings = finding + `,"titel":true`
	path := h.add(settings)
	for _, account := range []string{"anna", "ben", "admin"} {
		other := h
		other.client = h.Admin(account + "2")
		other.create(account, settings).Want(201)
	}
	h.withWorkflows(path)
	h.Sleep(5 * time.Minute)
	h.poke(path) // the next routine read is a minute away
	h.server.Take()
}

func wantAtMost(t *testing.T, what string, got, limit int) {
	t.Helper()
	t.Logf("%s: %d requests", what, got)
	if got > limit {
		t.Errorf("%s took %d requests, want at most %d", what, got, limit)
	}
}

func TestATickCostsFewRequestsAndListsNothing(t *testing.T) {
	for document, body := range map[int]string{
		25: `{"gelesen":true}`, 26: `{"erledigt":true}`, 1: `{"faellig":"2026-03-12"}`,
	} {
		inHousehold(t, V3, func(t *testing.T, h household) {
			h.withFourSources()
			h.change(h.item(document), body).Want(200)
			untilAnswered, _, listings := h.load()
			wantAtMost(t, body+", until it is answered", untilAnswered+listings, 8)
			Equal(t, "requests for more than one row", listings, 1) // the edit itself

			h.Sleep(2 * time.Minute) // the worker, the poke, its follow-up and a routine read
			wantAtMost(t, body+", with all that follows", untilAnswered+listings+len(h.server.Take()), 30)
		})
	}
}

func TestEditsInTheArchiveCostOneRequestForEachPokeAndSource(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		var archived []int
		h.archive.Change(func(d *Data) {
			for range 30 {
				archived = append(archived, d.Add(Document{}).ID)
			}
		})
		h.withFourSources()
		h.archive.Change(func(d *Data) { d.BulkEdit(func(d *Document) { d.Correspondent = 1 }, archived...) })
		h.Sleep(30*workerLag + 30*time.Second)
		wantAtMost(t, "30 pokes", len(h.server.Take()), 130)
		h.Sleep(time.Minute)
		small, _, others := h.load()
		Equal(t, "the routine reads after them", [2]int{small, others}, [2]int{4 * 3, 0})
	})
}

func TestTheDocumentsAreListedBeforeADailySummary(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		h.archive.Change(func(d *Data) {
			d.Documents = nil
			d.Add(Document{Values: Values{Due: "2026-03-15"}})
		})
		h.add(usual)
		phone := h.client.Phone(`"zahlen":[],"uebersicht":"09:30"`)
		h.archive.Change(moved(1, Today)) // it stays upcoming, so no count changes
		h.Sleep(30 * time.Minute)
		phone.Says("1 Frist ist heute fällig.")
	})
}

// Whatever happens in Paperless, a source that follows the changes ends up with the numbers of one that is new.
func TestFollowingChangesGivesWhatAListingGives(t *testing.T) {
	for seed, settings := range []string{
		usual, usual + `,"erledigtFeld":2,"fristTags":[2]`, usual + `,"nurEigene":true,"postTags":[1,2]`,
	} {
		inHousehold(t, V3, func(t *testing.T, h household) {
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			path := h.add(settings)
			for step := range 40 {
				h.archive.Change(func(d *Data) { changeAtRandom(d, random) })
				if random.IntN(2) == 0 {
					h.poke(path)
				} else {
					h.Sleep(3 * time.Minute)
				}
				fresh := h.add(settings)
				Equal(t, fmt.Sprint("step ", step), h.client.Do("GET "+path, "").Get("zahlen"),
					h.client.Do("GET "+fresh, "").Get("zahlen"))
				h.client.Do("DELETE "+fresh, "").Want(204)
			}
		})
	}
}

func changeAtRandom(d *Data, random *rand.Rand) {
	id := 1 + random.IntN(len(d.Documents))
	date := string(calendar.Day(Today).Add(random.IntN(30) - 10))
	switch random.IntN(6) {
	case 0:
		d.Add(Document{Owner: Anna, Tags: []int{Inbox, ToDo}, Values: Values{Due: date}})
	case 1:
		d.Document(id).Trashed = true
	case 2:
		d.Edit(id).Owner = []int{0, Anna, Ben}[random.IntN(3)]
	case 3:
		d.Edit(id).Values = Values{Due: date, Paid: random.IntN(3) == 0}
	default:
		d.Edit(id).Tags = slices.DeleteFunc([]int{Inbox, ToDo, Done}, func(int) bool { return random.IntN(2) == 0 })
	}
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
