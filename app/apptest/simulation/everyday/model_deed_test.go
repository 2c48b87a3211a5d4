package everyday_test

import (
	"slices"
	"time"
)

// deed is a line of the history, with what its undo needs.
type deed struct {
	// item is the one that was acted on, as it was then.
	item
	who           account
	action        string
	date, earlier day
	undone        bool

	entryBefore, entryAfter entryState
	marksBefore, marksAfter marks
	// rests are those that the thing had before, by source.
	rests map[int]day
}

// everywhere returns a thing as every list and source holds it.
func (m *model) everywhere(t thing) row { return m.rowsOf(accounts)[t] }

func restsOf(r row) map[int]day {
	rests := map[int]day{}
	for _, i := range r {
		rests[i.source] = i.rest
	}
	return rests
}

// changeEntry carries out a deed on an entry, unless it would change nothing.
func (m *model) changeEntry(d deed, next entryState) {
	e := &m.entries[d.number]
	d.entryBefore, d.entryAfter, d.rests = e.entryState, next, restsOf(row{e.item()})
	if next != e.entryState {
		e.become(next)
		m.deeds = append(m.deeds, d)
	}
}

// changeDocument is the same for a document.
func (m *model) changeDocument(d deed, next marks, now time.Time) {
	d.marksBefore, d.marksAfter, d.rests = m.documents[d.number].marks, next, restsOf(m.everywhere(d.thing))
	if next != d.marksBefore {
		m.mark(d, d.who, next, now)
		m.deeds = append(m.deeds, d)
	}
}

// mark writes to Paperless through a deed's source. All sources that reach it see that at once.
// Of the others, those on the actor's own list follow.
func (m *model) mark(d deed, actor account, next marks, now time.Time) {
	document, through := &m.documents[d.number], m.source(d.source)
	document.marks, document.handled = next, now
	before := through.items[d.thing]
	through.look(*document)
	for i := range m.sources {
		switch s := &m.sources[i]; {
		case m.isCutOff(s.setup):
			s.missed = append(s.missed, d.thing)
			if slices.Contains(m.shownParts(actor), s.owner) {
				s.follow(d.thing, before, through.items[d.thing])
			}
		case s.isPaperless():
			s.look(*document)
		}
	}
}

// setRest lets an item rest, but never past its date.
func (m *model) setRest(i item, until day) {
	if i.rest = until; until <= m.today || i.due != 0 && i.due < until {
		i.rest = 0
	}
	if i.kind == anEntry {
		m.entries[i.number].rest = i.rest
	} else {
		m.source(i.source).items[i.thing] = i
	}
}

// rest lets a row rest in all its sources, or with no day ends that.
func (m *model) rest(who account, r row, until day) (allowed bool) {
	if due := r.earliest(); until != 0 && (until <= m.today || due != 0 && until > due) {
		return false
	}
	d := deed{item: r[0], who: who, action: "erinnern", date: until, earlier: r.restsUntil(m.today)}
	changed := slices.DeleteFunc(slices.Clone(r), func(i item) bool { return m.sameRest(i.rest, until) })
	if d.kind == anEntry {
		d.entryBefore = m.entries[d.number].entryState
	}
	if d.rests = restsOf(changed); len(changed) > 0 {
		m.deeds = append(m.deeds, d)
	}
	for _, i := range changed {
		m.setRest(i, until)
	}
	return true
}

// sameRest takes a rest that is over for none.
func (m *model) sameRest(a, b day) bool { return max(a, m.today) == max(b, m.today) }

// history returns the indexes of the deeds that an account sees, the latest first.
func (m *model) history(a account) (deeds []int) {
	for i, d := range slices.Backward(m.deeds) {
		if slices.Contains(m.shownParts(a), d.owner) {
			deeds = append(deeds, i)
		}
	}
	return deeds
}

// undoable returns, for each thing in an account's history, the latest deed that is in force.
func (m *model) undoable(a account) (deeds []int) {
	seen := map[thing]bool{}
	for _, i := range m.history(a) {
		d := m.deeds[i]
		if !d.undone && d.action != "rueckgaengig" && !seen[d.thing] && (d.source == 0 || m.source(d.source) != nil) {
			deeds, seen[d.thing] = append(deeds, i), true
		}
	}
	return deeds
}

// undo takes a deed back, if that is possible.
func (m *model) undo(who account, index int, now time.Time) (possible bool) {
	d := m.deeds[index]
	switch {
	case d.action == "erinnern":
		possible = m.undoRest(who, d)
	case d.kind == anEntry:
		possible = m.undoOnEntry(who, d)
	default:
		possible = m.undoOnDocument(who, d, now)
	}
	if !possible {
		return false
	}
	m.deeds[index].undone = true
	if d.action == "faellig" || d.action == "erinnern" {
		d.date, d.earlier = d.earlier, d.date
	}
	d.who, d.action = who, "rueckgaengig"
	m.deeds = append(m.deeds, d)
	return true
}

func (m *model) undoRest(who account, d deed) bool {
	changed := slices.DeleteFunc(m.shown(who)[d.thing], func(i item) bool {
		_, wasChanged := d.rests[i.source]
		return !wasChanged
	})
	isGone := !slices.ContainsFunc(m.shown(who)[d.thing], func(i item) bool {
		return i.source == d.source && i.isOpen()
	})
	hasAnother := slices.ContainsFunc(changed, func(i item) bool { return i.rest > m.today && i.rest != d.date })
	if isGone || hasAnother || d.kind == anEntry && m.entries[d.number].step != d.entryBefore.step {
		return false
	}
	for _, i := range changed {
		m.setRest(i, d.rests[i.source])
	}
	return true
}

func (m *model) undoOnEntry(who account, d deed) bool {
	e := &m.entries[d.number]
	next, possible := e.undone(d.entryBefore, d.entryAfter)
	if !possible || !slices.Contains(m.shownParts(who), e.owner) {
		return false
	}
	before := m.everywhere(d.thing)
	e.become(next)
	m.bringRestsBack(d, before)
	return true
}

func (m *model) undoOnDocument(who account, d deed, now time.Time) bool {
	document := m.documents[d.number]
	next, possible := document.undone(d.marksBefore, d.marksAfter)
	if !possible || document.trashed || m.isCutOff(m.source(d.source).setup) {
		return false
	}
	before := m.everywhere(d.thing)
	m.mark(d, who, next, now)
	m.bringRestsBack(d, before)
	return true
}

// bringRestsBack follows an undo. The deed may have ended a rest, by closing the thing or by its new date.
// A rest that a person has set or ended since stays that way.
func (m *model) bringRestsBack(d deed, beforeUndo row) {
	for _, i := range m.everywhere(d.thing) {
		rest := d.rests[i.source]
		survived := slices.ContainsFunc(beforeUndo, func(was item) bool {
			return was.source == i.source && (was.due == 0 || was.due >= rest) && (!i.repeats || was.due == i.due)
		})
		if !survived && i.rest <= m.today && rest > m.today {
			m.setRest(i, rest)
		}
	}
}
