package everyday_test

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"zaehlwerk/app/apptest"
)

// someRow picks a row of someone's list. People often come back to what was handled last. It is nil if there is none.
func (h *household) someRow() (account, row) {
	who := h.someone()
	shown := h.shown(who)
	maps.DeleteFunc(shown, func(t thing, _ row) bool { return t.kind == aFile || h.isUnseen(t) })
	if len(shown) == 0 {
		return who, nil
	}
	if len(h.deeds) > 0 && h.oneIn(2) {
		if r := shown[h.deeds[len(h.deeds)-1].thing]; r != nil {
			return who, r
		}
	}
	byName := func(a, b thing) int { return cmp.Compare(a.String(), b.String()) }
	return who, shown[pick(h, slices.SortedFunc(maps.Keys(shown), byName))]
}

// isUnseen is true for a document that the app's list does not show as it is by now.
func (h *household) isUnseen(t thing) bool {
	return t.kind == aDocument && h.documents[t.number].isEdited
}

// idOf looks a row up in the caller's list.
func (h *household) idOf(who account, r row) string {
	for _, listed := range h.list(who, "") {
		if listed.name() == r[0].name() {
			return listed.ID
		}
	}
	h.t.Fatalf("the list of %v lacks %v", who, r[0].thing)
	return ""
}

func (h *household) send(who account, t thing, id, body string) apptest.Response {
	h.say("%v sends %s for %v (%s)", who, body, t, id)
	return h.clients[who].Do("PATCH ich/posten/"+id, body)
}

func (h *household) wantAllowed(allowed bool, reply apptest.Response) {
	refusals := []int{http.StatusNotFound, http.StatusConflict, http.StatusUnprocessableEntity}
	if allowed && reply.Status != http.StatusOK || !allowed && !slices.Contains(refusals, reply.Status) {
		h.t.Fatalf("allowed: %t, but the reply is %d: %.300s", allowed, reply.Status, reply.Body)
	}
}

// writeToDocument has the model follow a deed on a document, which takes Paperless.
func (h *household) writeToDocument(d deed, offered bool, change func(*marks)) (allowed bool) {
	if !offered || h.isCutOff(h.source(d.source).setup) {
		return false
	}
	next := h.documents[d.number].marks
	change(&next)
	h.changeDocument(d, next, h.now())
	h.mustPoke = true
	h.note(besideCutOff, len(h.cutOff) > 0)
	return true
}

// tick is the API's erledigt, or the circle on the pages, which also marks a letter as read.
func (h *household) tick() {
	who, r := h.someRow()
	if r == nil {
		return
	}
	id, isCircle, allowed := h.idOf(who, r), !who.isGroup() && h.oneIn(3), true
	d := deed{item: r[0], who: who, action: "erledigt", date: r[0].due}
	switch isPending := d.toDo || d.due != 0; {
	case d.kind == anEntry:
		h.changeEntry(d, h.entries[d.number].ticked(h.today))
	case isCircle && !isPending:
		d.action = "gelesen"
		allowed = h.writeToDocument(d, true, func(m *marks) { m.inbox = false })
	default:
		allowed = h.writeToDocument(d, isPending, func(m *marks) { m.done, m.inbox = true, m.inbox && !isCircle })
	}
	if d.repeats {
		h.reached[tickedRepeat]++
	}
	for taps := 1 + h.random.IntN(2); taps > 0; taps-- { // a second tap changes nothing
		if isCircle {
			h.say("%v taps the circle of %v (%s)", who, d.thing, id)
			page := h.browser(who).Post("/posten/" + id + "/abhaken")
			h.wantTicked(d, allowed, page)
			h.wantNoOtherTitles(who, "overview", page.Body)
		} else {
			h.wantTicked(d, allowed, h.send(who, d.thing, id, `{"erledigt":true}`))
		}
	}
}

// wantTicked lets a tick that is not allowed pass for a second tap, if the document was handled just now.
func (h *household) wantTicked(d deed, allowed bool, reply apptest.Response) {
	if allowed || h.now().Sub(h.documents[d.number].handled) > justNow {
		h.wantAllowed(allowed, reply)
	}
}

func (h *household) markRead() {
	who, r := h.someRow()
	if r == nil || !r[0].mail || r[0].repeats {
		return
	}
	id, d, allowed := h.idOf(who, r), deed{item: r[0], who: who, action: "gelesen", date: r[0].due}, true
	if d.kind == anEntry {
		h.changeEntry(d, h.entries[d.number].read())
	} else {
		allowed = h.writeToDocument(d, true, func(m *marks) { m.inbox = false })
	}
	h.wantTicked(d, allowed, h.send(who, d.thing, id, `{"gelesen":true}`))
}

func (h *household) postpone() {
	who, r := h.someRow()
	if r == nil {
		return
	}
	id, allowed := h.idOf(who, r), false
	d := deed{item: r[0], who: who, action: "faellig", date: h.someDay(), earlier: r[0].due}
	if d.kind == aDocument {
		allowed = h.writeToDocument(d, true, func(m *marks) { m.due = d.date })
	} else if e := h.entries[d.number]; e.mayPostponeTo(d.date) {
		e.due, allowed = d.date, true
		h.changeEntry(d, e.entryState)
	}
	h.wantAllowed(allowed, h.send(who, d.thing, id, fmt.Sprintf(`{"faellig":%q}`, d.date)))
}

func (h *household) rest() {
	who, r := h.someRow()
	if r == nil {
		return
	}
	until := h.today + pick(h, []day{0, 1, 1, 1, 2, 2, 4})
	if r.restsUntil(h.today) != 0 && h.oneIn(3) {
		until = 0
	}
	reply := h.send(who, r[0].thing, h.idOf(who, r), fmt.Sprintf(`{"erinnern":%q}`, until))
	h.wantAllowed(h.model.rest(who, r, until), reply)
}

// undo takes back the latest deed on one of the things in someone's history, mostly a recent one.
// It goes by the id that their list shows, or by that in their history.
func (h *household) undo() {
	who := h.someone()
	deeds := h.undoable(who)
	if len(deeds) == 0 {
		return
	}
	index := pick(h, deeds[:min(len(deeds), pick(h, []int{1, 3, 10}))])
	d := h.deeds[index]
	if h.isUnseen(d.thing) {
		return
	}
	id := h.lines(who, "")[slices.Index(h.history(who), index)].Posten
	if r := h.shown(who)[d.thing]; r != nil && !h.endsAtItsStep(d) && h.oneIn(2) {
		id = h.idOf(who, r)
	}
	reply := h.send(who, d.thing, id, `{"rueckgaengig":true}`)
	rested := restsOf(h.everywhere(d.thing))
	workflowRan := d.kind == aDocument && d.marksAfter != d.marksAfter.afterWorkflow() &&
		h.documents[d.number].marks == d.marksAfter.afterWorkflow()
	possible := h.model.undo(who, index, h.now())
	h.wantAllowed(possible, reply)
	h.mustPoke = h.mustPoke || d.kind == aDocument
	cameBack := slices.ContainsFunc(h.everywhere(d.thing), func(i item) bool { return i.rest > rested[i.source] })
	h.note(undoneByOther, possible && who != d.who)
	h.note(undoneFlow, possible && workflowRan)
	h.note(restCameBack, cameBack && d.action != "erinnern")
}

// endsAtItsStep is true if the id in the list does not reach a deed on a repeat's earlier step. That is so once
// anything was done to the present step, since a second tap on „Rückgängig“ must not undo the month before.
func (h *household) endsAtItsStep(d deed) bool {
	if !d.repeats {
		return false
	}
	step := h.entries[d.number].step
	isOnStep := func(other deed) bool { return other.thing == d.thing && other.entryBefore.step == step }
	return d.entryBefore.step != step && slices.ContainsFunc(h.deeds, isOnStep)
}

func (h *household) note(m milestone, isReached bool) {
	if isReached {
		h.reached[m]++
	}
}
