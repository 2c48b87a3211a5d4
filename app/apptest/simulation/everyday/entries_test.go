package everyday_test

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
)

// A title is a word and a number of its own, so that it is found wherever it shows.
var (
	words    = []string{"Miete", "Steuer", "Müll"}
	aTitle   = regexp.MustCompile(`(?:Miete|Steuer|Müll)\d+`)
	searches = map[string]string{"Miete": "miete", "Steuer": "STEUER", "Müll": "muell"}
)

func (h *household) newTitle() string { return fmt.Sprint(pick(h, words), h.next()) }

func (h *household) newEntry(who account) entry {
	e := entry{thing: thing{anEntry, len(h.entries)}, title: h.newTitle(), givenLead: noLeadGiven}
	e.owner = pick(h, h.shownParts(who))
	return e
}

// group is how a caller names a list.
func (h *household) group(who, list account) string {
	if list == who {
		return ""
	}
	return h.clients[list].User.ID.String()
}

func (h *household) addEntry() {
	who := h.someone()
	e := h.newEntry(who)
	if !who.isGroup() && h.oneIn(4) {
		h.typeEntry(who, e)
		return
	}
	e.art = pick(h, []string{"post", "aufgabe", "frist"})
	if e.art == "frist" || !h.oneIn(3) {
		e.due = h.someDay()
	}
	if e.first = e.due; e.due != 0 && h.oneIn(2) {
		e.repeat = pick(h, repeats)
	}
	body := fmt.Sprintf(`{"art":%q,"titel":%q,"faellig":%q,"wiederholung":%s,"gruppe":%q`,
		e.art, e.title, e.due, cmp.Or(e.repeat.json, "null"), h.group(who, e.owner))
	if h.oneIn(3) {
		e.givenLead = pick(h, []int{0, 2, 30})
		body += fmt.Sprintf(`,"vorlauf":%d`, e.givenLead)
	}
	h.say("%v sends %v for %v: %s}", who, e.thing, e.owner, body)
	e.id = h.clients[who].Do("POST ich/eintraege", body+"}").Want(http.StatusCreated).Get("id")
	h.announce(nobody, func() { h.entries = append(h.entries, e) })
}

// typeEntry types a line into the overview.
func (h *household) typeEntry(who account, e entry) {
	line := e.title
	if e.art = "aufgabe"; h.oneIn(2) {
		e.art, e.due = "frist", max(h.someDay(), h.today)
		line += e.due.date().Format(" 2.1.2006")
	}
	h.say("%v types %v for %v: %s", who, e.thing, e.owner, line)
	h.browser(who).Post("/eintraege", "zeile", line, "gruppe", h.group(who, e.owner)).Want(http.StatusOK)
	var list []struct{ ID, Titel string }
	h.clients[e.owner].Do("GET ich/eintraege", "").Want(http.StatusOK).Into(&list)
	for _, listed := range list {
		if listed.Titel == e.title {
			e.id = listed.ID
		}
	}
	h.announce(who, func() { h.entries = append(h.entries, e) })
}

func (h *household) importEntries() {
	who := h.someone()
	e := h.newEntry(who)
	e.art, e.due = "frist", h.someDay()
	h.say("%v imports %v for %v: %s %v", who, e.thing, e.owner, e.title, e.due)
	table := fmt.Sprintf("Titel;Fällig\n%s;%v\n", e.title, e.due)
	e.id = h.clients[who].Do("POST ich/eintraege/import?gruppe="+h.group(who, e.owner), table).
		Want(http.StatusCreated).Get("eintraege.0.id")
	h.entries = append(h.entries, e)
}

// someEntry picks one on the caller's lists, open or done. It is nil if there is none.
func (h *household) someEntry(who account) *entry {
	var found []*entry
	for i, e := range h.entries {
		if slices.Contains(h.shownParts(who), e.owner) {
			found = append(found, &h.entries[i])
		}
	}
	if len(found) == 0 {
		return nil
	}
	return pick(h, found)
}

// moveEntry shares an entry, which is news to those who did not have it, or takes it off a group's list.
func (h *household) moveEntry() {
	who := pick(h, people)
	e, to := h.someEntry(who), pick(h, h.shownParts(who))
	if e == nil || e.owner == to {
		return
	}
	h.say("%v moves %v from %v to %v", who, e.thing, e.owner, to)
	h.clients[who].Do("PATCH ich/eintraege/"+e.id, fmt.Sprintf(`{"gruppe":%q}`, h.group(who, to))).Want(http.StatusOK)
	next := e.entryState
	if next.owner = to; e.owner == who {
		h.announce(nobody, func() { e.become(next) })
	} else {
		h.changeEntry(deed{item: e.item(), who: who, action: "genommen", date: e.due}, next)
	}
}

func (h *household) renameEntry() {
	who := h.someone()
	if e := h.someEntry(who); e != nil {
		e.title = h.newTitle()
		h.say("%v renames %v to %s", who, e.thing, e.title)
		h.clients[who].Do("PATCH ich/eintraege/"+e.id, fmt.Sprintf(`{"titel":%q}`, e.title)).Want(http.StatusOK)
	}
}

func (h *household) deleteEntry() {
	who := h.someone()
	if e := h.someEntry(who); e != nil {
		h.say("%v deletes %v", who, e.thing)
		h.clients[who].Do("DELETE ich/eintraege/"+e.id, "").Want(http.StatusNoContent)
		e.owner = nobody
	}
}
