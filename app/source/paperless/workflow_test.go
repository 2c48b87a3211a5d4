package paperless_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	. "zaehlwerk/app/source/paperless/paperlesstest"
)

const workerLag = 5 * time.Second

// withWorkflows starts the worker, with these workflows and the one that pokes a source.
func (h household) withWorkflows(poked string, workflows ...Workflow) {
	h.T.Helper()
	poke := Workflow{Webhook: h.client.Do("GET "+poked, "").Get("anstossUrl")}
	h.archive.Change(func(d *Data) {
		d.WorkerLag, d.Workflows = workerLag, append(workflows, poke)
		d.CallWebhook = func(address string) {
			parsed, _ := url.Parse(address) // it is this instance's own
			h.Anonymous().Do("POST "+parsed.Path, "")
		}
	})
}

const undo = `{"rueckgaengig":true}`

func TestAnUndoBringsBackWhatAWorkflowTookAway(t *testing.T) {
	forBothVersions(t, func(t *testing.T, h household) {
		h.withWorkflows(h.add(ticking), Workflow{IfTagged: Done, RemoveTags: []int{ToDo}, RemoveFields: []int{Due}})
		i, before := h.item(4), h.state(4)
		h.change(i, `{"erledigt":true}`).Want(200)
		h.Sleep(time.Hour)
		Equal(t, "after the workflow", h.state(4), "[3] map[2:false]")
		h.Restart()
		h.Sleep(time.Minute)
		h.change(i, undo).Want(200).Has("zuErledigen", "11", "ueberfaellig", "4")
		h.Sleep(time.Minute)
		Equal(t, "undone", h.state(4), before)
	})
}

func TestAnUndoLeavesAnothersDateAlone(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.add(ticking)
		i := h.item(5)
		h.change(i, `{"faellig":"2026-03-12"}`).Want(200)
		h.archive.Change(func(d *Data) { d.Edit(5).Values[Due] = "2026-04-01" })
		h.change(i, undo).Want(409, "another date")
		Equal(t, "the document", h.state(5), "[2] map[1:2026-04-01]")

		// A tick has set no date, so its undo has nothing against a new one.
		i = h.item(6)
		h.change(i, `{"erledigt":true}`).Want(200)
		h.archive.Change(func(d *Data) { d.Edit(6).Values[Due] = "2026-04-01" })
		h.change(i, undo).Want(200)
		Equal(t, "the ticked document", h.state(6), "[2] map[1:2026-04-01 2:<nil>]")
	})
}

func TestAnUndoKeepsAParentThatHasAnotherChild(t *testing.T) {
	const status, done, waiting = 20, 21, 22
	for later, want := range map[int]string{waiting: "[2 20 22]", AdminsTag: "[2 5]"} {
		inHousehold(t, V3, func(t *testing.T, h household) {
			h.archive.Change(func(d *Data) {
				d.Tags = append(d.Tags, Tag{ID: status},
					Tag{ID: done, Parent: status}, Tag{ID: waiting, Parent: status})
			})
			h.add(`,"aufgabenTags":[2],"erledigtTags":[21],"abhaken":true`)
			i := h.item(5)
			h.change(i, `{"erledigt":true}`).Want(200)
			h.archive.Change(func(d *Data) { d.Edit(5).Tags = []int{ToDo, status, done, later} })
			h.change(i, undo).Want(200)
			Equal(t, "undone", h.state(5), want+" map[1:2026-03-09]")
		})
	}
}

func TestAnUndoDoesWithoutATagThatWasDeleted(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.add(ticking)
		i := h.item(16)
		h.change(i, `{"erledigt":true}`).Want(200)
		h.archive.Change(func(d *Data) { d.DeleteTag(Transfer) })
		h.change(i, undo).Want(200)
		Equal(t, "undone", h.state(16), "[2] map[]")
	})
}

func TestWithNoMarkForDoneADeadlineCannotBeTicked(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.add(`,"aufgabenTags":[2],"fristFeld":1,"abhaken":true`)
		Equal(t, "an overdue to-do", strings.Join(h.item(5).Actions, " "), "faellig")
		h.change(h.item(5), `{"erledigt":true}`).Want(422)
		h.change(h.item(16), `{"erledigt":true}`).Want(200) // it has no date
		h.client.Browser().Get("/profil/quellen").Want(200, "Deadlines cannot be ticked off")
	})
}

func TestALetterIsNotMarkedReadIfItsToDoWouldGoWithIt(t *testing.T) {
	const between = 20
	for _, parent := range []int{Inbox, between} {
		inHousehold(t, V3, func(t *testing.T, h household) {
			h.archive.Change(func(d *Data) {
				d.Tags = append(d.Tags, Tag{ID: between, Parent: Inbox})
				d.Tags[1].Parent = parent
			})
			h.add(ticking)
			h.change(h.item(3), `{"gelesen":true}`).Want(422)
			h.change(h.item(1), `{"gelesen":true}`).Want(200) // it is no to-do
			i := h.item(2)
			h.archive.Change(func(d *Data) { d.Document(2).Tags = []int{Inbox, ToDo} })
			h.change(i, `{"gelesen":true}`).Want(409, "below the inbox tag")
			Equal(t, "a to-do since the last read", h.state(2), "[1 2] map[]")
		})
	}
}

func TestADoneLetterCanBeReadThoughItsToDoTagGoesWithIt(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.archive.Change(func(d *Data) { d.Tags[1].Parent = Inbox })
		h.add(ticking)
		i := h.item(3)
		h.change(i, `{"erledigt":true}`).Want(200)
		h.change(i, `{"gelesen":true}`).Want(200)
		Equal(t, "done and read", h.state(3), "[3] map[1:2026-03-13]")
		h.change(i, `{"erledigt":false}`).Want(200)
		Equal(t, "a to-do again", h.state(3), "[1 2] map[1:2026-03-13]")
	})
}

func TestANewDateComesWithTheTagThatMakesItCount(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.add(ticking + `,"fristTags":[7,2]`)
		i := h.item(3)
		h.change(i, `{"faellig":"2026-03-14"}`).Want(200)
		Equal(t, "one that has such a tag", h.state(3), "[1 2] map[1:2026-03-14]")
	})
}

func TestALetterThatAWorkflowPutsBackSaysSoAndDoesNotRing(t *testing.T) {
	for _, lag := range []time.Duration{workerLag, 3 * time.Minute} {
		inHousehold(t, V3, func(t *testing.T, h household) {
			h.withWorkflows(h.add(ticking), Workflow{AddTags: []int{Inbox}})
			h.archive.Change(func(d *Data) { d.WorkerLag = lag })
			phone, browser := h.client.Phone(`"zahlen":["neuePost"]`), h.client.Browser()
			h.change(h.item(1), `{"gelesen":true}`).Want(200).Has("neuePost", "4")
			h.Sleep(lag + 10*time.Second)
			h.wantNumbers(5, 11, 5, 4)
			Equal(t, "put back", fmt.Sprint(h.item(1).PutBack, h.item(2).PutBack), "true false")
			browser.Get("/").Want(200, "Paperless put it back")
			phone.Says()
		})
	}
}
