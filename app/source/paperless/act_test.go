package paperless_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	. "zaehlwerk/app/source/paperless/paperlesstest"
)

const ticking = usual + `,"abhaken":true`

// state is a document's tags and fields in Paperless.
func (h household) state(document int) (state string) {
	h.archive.Change(func(d *Data) {
		found := d.Document(document)
		state = fmt.Sprint(slices.Sorted(slices.Values(found.Tags)), " ", found.Values)
	})
	return state
}

func (h household) change(i item, body string) Response {
	h.T.Helper()
	return h.client.Do("PATCH ich/posten/"+i.ID, body)
}

func TestATickChangesOneThingAndItsUndoLeavesTheDocumentAsItWas(t *testing.T) {
	const checkbox, tagsAlone = `,"erledigtFeld":2`, `,"aufgabenTags":[2],"abhaken":true`
	for _, c := range []struct {
		name, settings string
		document       int
		action, after  string
		numbers        string
	}{
		{"read", ticking, 3, "gelesen", "[2] map[1:2026-03-13]", numbers(4, 11, 5, 4)},
		{"read leaves another's inbox", ticking, 31, "gelesen", "[4] map[]", numbers(5, 11, 5, 4)},
		{"done tag", ticking, 5, "erledigt", "[2 3] map[1:2026-03-09]", numbers(5, 10, 5, 3)},
		{"first done tag with its parent", `,"fristFeld":1,"erledigtTags":[7,3],"abhaken":true`, 30,
			"erledigt", "[2 7] map[1:2026-02-28]", numbers(5, 0, 5, 3)},
		{"absent box", ticking + checkbox, 7, "erledigt", "[2] map[1:2026-03-11 2:true]", numbers(5, 10, 4, 4)},
		{"empty box", ticking + checkbox, 6, "erledigt", "[2] map[1:2026-03-10 2:true]", numbers(5, 10, 4, 4)},
		{"cleared box", ticking + checkbox, 4, "erledigt", "[2] map[1:2026-02-08 2:true]", numbers(5, 10, 5, 3)},
		{"to-do tag with its child", tagsAlone, 16, "erledigt", "[] map[]", numbers(5, 11, 0, 0)},
	} {
		t.Run(c.name, func(t *testing.T) {
			forBothVersions(t, func(t *testing.T, h household) {
				if c.document == 31 {
					h.archive.Change(func(d *Data) { d.Add(Document{Tags: []int{Inbox, BensInbox}}) })
				}
				path := h.add(c.settings)
				i, before, counted := h.item(c.document), h.state(c.document), h.client.Counters().Numbers
				h.change(i, `{"`+c.action+`":true}`).Want(200)
				Equal(t, "ticked", h.state(c.document), c.after)
				h.client.Do("GET "+path, "").Has("zahlen", c.numbers)
				h.Sleep(9 * time.Minute)
				h.change(i, `{"`+c.action+`":false}`).Want(200)
				Equal(t, "undone", h.state(c.document), before)
				Equal(t, "numbers", h.client.Counters().Numbers, counted)
			})
		})
	}
}

func TestPostponingMovesTheDateAlone(t *testing.T) {
	forBothVersions(t, func(t *testing.T, h household) {
		h.add(ticking)
		h.change(h.item(4), `{"faellig":"12.3.2026"}`).Want(200).Has("anstehend", "6", "ueberfaellig", "3")
		Equal(t, "moved", h.state(4), "[2] map[1:2026-03-12 2:false]")
		h.change(h.item(16), `{"faellig":"2026-03-12"}`).Want(200).Has("anstehend", "7")
		Equal(t, "dated", h.state(16), "[2 7] map[1:2026-03-12]")
	})
}

func TestATickIsReadByEverySourceOnThatPaperless(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.add(ticking)
		ben := h
		ben.client = h.Admin("ben")
		ben.create("ben", "").Want(201).Has("zahlen.neuePost", "5")
		h.change(h.item(25), `{"gelesen":true}`).Want(200).Has("neuePost", "4")
		Equal(t, "Ben's new mail", ben.client.Counters().NewMail, 4)
	})
}

func TestOnlyWhatCanWorkIsOffered(t *testing.T) {
	for _, c := range []struct {
		version, account, settings string
		document                   int
		want                       string
	}{
		{V3, "ben", ticking, 20, ""}, // his own, but he may change no document
		{V3, "anna", `,"fristFeld":1,"abhaken":true`, 30, "faellig"},
		{"2.13.5", "anna", ticking, 3, "gelesen erledigt"},
		{"2.13.5", "anna", ticking + `,"erledigtFeld":2`, 3, "gelesen"},
	} {
		inHousehold(t, c.version, func(t *testing.T, h household) {
			h.create(c.account, c.settings).Want(201)
			Equal(t, c.version+c.account+c.settings, strings.Join(h.item(c.document).Actions, " "), c.want)
		})
	}
}

func TestARefusedTickNamesItsCause(t *testing.T) {
	for cause, change := range map[string]func(*Data){
		"change_document":        func(d *Data) { d.Accounts[1].Permissions = []string{"view_document", "view_tag"} },
		"shared for viewing":     func(d *Data) { d.Document(5).Owner, d.Document(5).SharedWith = Ben, Anna },
		"no longer there":        func(d *Data) { d.Document(5).Trashed = true },
		"tag or field":           func(d *Data) { d.DeleteTag(Done) },
		"does not accept the to": func(d *Data) { d.Accounts[1].Inactive = true },
	} {
		forBothVersions(t, func(t *testing.T, h household) {
			h.add(ticking)
			i, before := h.item(5), h.state(5)
			h.archive.Change(change)
			h.change(i, `{"erledigt":true}`).Want(409, cause)
			Equal(t, "document", h.state(5), before)
			h.change(i, `{"erledigt":false}`).Want(409)
		})
	}
}

func TestWithoutItsQueuePaperlessMisleadsAndTheTrueStateShows(t *testing.T) {
	for _, c := range []struct {
		version, settings, cause string
		overdue                  int64
	}{
		{V2, ticking, "has changed nothing", 4}, // with status 200
		{V2, ticking + `,"erledigtFeld":2`, "has changed the document, but", 3},
		{V3, ticking, "has changed the document, but", 3}, // after 19 s
	} {
		inHousehold(t, c.version, func(t *testing.T, h household) {
			h.add(c.settings)
			i, before := h.item(5), h.state(5)
			h.archive.Change(func(d *Data) { d.QueueDown = true })
			h.change(i, `{"erledigt":true}`).Want(409, c.cause, "Redis")
			Equal(t, "overdue", h.client.Counters().Overdue, c.overdue)
			h.archive.Change(func(d *Data) { d.QueueDown = false })
			h.change(i, `{"erledigt":false}`)
			Equal(t, "undone", h.state(5), before)
			h.wantNumbers(5, 11, 5, 4)
		})
	}
}

// afterEdits has the archive carry out each edit, and then leaves the reply to a handler.
func (h household) afterEdits(reply http.HandlerFunc) {
	h.proxy(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method != http.MethodPost {
			next.ServeHTTP(w, r)
			return
		}
		next.ServeHTTP(httptest.NewRecorder(), r)
		reply(w, r)
	})
}

func TestATickWithoutAReplyCanBeUndone(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.add(ticking)
		i, before := h.item(5), h.state(5)
		h.afterEdits(Hang)
		h.change(i, `{"erledigt":true}`).Want(409, "did not say whether")
		h.wantNumbers(5, 10, 5, 3)
		h.server.Answer(h.archive.ServeHTTP)
		h.change(i, `{"erledigt":false}`).Want(200)
		Equal(t, "undone", h.state(5), before)
	})
}

func TestAHalfDoneTickOffersItsUndoOnThePage(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.add(ticking)
		b, path, before := h.client.Browser(), "/posten/"+h.item(5).ID, h.state(5)
		h.archive.Change(func(d *Data) { d.QueueDown = true })
		b.Post(path+"/abhaken", "aktion", "erledigt").Want(409, "has changed the document, but", path+"/zurueck")
		h.archive.Change(func(d *Data) { d.QueueDown = false })
		b.Post(path+"/zurueck", "aktion", "erledigt").Want(200).Lacks(path + "/zurueck")
		Equal(t, "undone", h.state(5), before)
	})
}

func TestASecondTickKeepsTheUndoOfTheFirst(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.add(ticking)
		i, before := h.item(5), h.state(5)
		h.proxy(only("tags", answer(http.StatusBadGateway, ""))) // the list cannot follow, and offers the tick again
		h.change(i, `{"erledigt":true}`).Want(200)
		h.change(i, `{"erledigt":true}`).Want(200)
		h.change(i, `{"erledigt":false}`).Want(200)
		Equal(t, "undone", h.state(5), before)
	})
}

func TestATickThatAWorkflowReversesSaysSo(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		h.add(ticking)
		h.afterEdits(func(w http.ResponseWriter, _ *http.Request) {
			h.archive.Change(func(d *Data) { d.Document(1).Tags = []int{Inbox} })
			_, _ = fmt.Fprint(w, `{"result":"OK"}`)
		})
		h.change(h.item(1), `{"gelesen":true}`).Want(409, "workflow")
		h.wantNumbers(5, 11, 5, 4)
	})
}

func TestAnUndoKeepsWhatOthersDidMeanwhile(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.add(ticking)
		i := h.item(5)
		h.change(i, `{"erledigt":true}`).Want(200)
		h.archive.Change(func(d *Data) { d.Edit(5).Tags = []int{Inbox, ToDo, Done} })
		h.change(i, `{"erledigt":false}`).Want(200)
		Equal(t, "undone", h.state(5), "[1 2] map[1:2026-03-09]")
	})
}

func TestTickingWhatSomeoneElseJustDidWritesNothing(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.add(ticking)
		i := h.item(5)
		h.archive.Change(func(d *Data) { d.Edit(5).Tags = []int{ToDo, Done} })
		h.change(i, `{"erledigt":true}`).Want(200).Has("ueberfaellig", "3")
		h.change(i, `{"erledigt":false}`).Want(409)
		for _, request := range h.server.Take() {
			if strings.Contains(request.URI, "bulk_edit") {
				t.Errorf("it sent %s", request.Body)
			}
		}
	})
}
