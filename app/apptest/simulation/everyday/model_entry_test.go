package everyday_test

import "time"

// repeat is so many days, or so many months. The zero value is never.
type repeat struct {
	json         string
	days, months int
	// shortest is its shortest step in days.
	shortest int
}

var repeats = []repeat{
	{`{"alle":1,"einheit":"tag"}`, 1, 0, 1},
	{`{"alle":3,"einheit":"tag"}`, 3, 0, 3},
	{`{"alle":1,"einheit":"woche"}`, 7, 0, 7},
	{`{"alle":1,"einheit":"monat"}`, 0, 1, 28},
	{`{"alle":1,"einheit":"jahr"}`, 0, 12, 365},
}

const noLeadGiven = -1

// entry is a thing on a list. A deleted one is nobody's.
type entry struct {
	thing
	id, title string
	repeat    repeat
	first     day
	givenLead int
	rest      day
	entryState
}

// entryState is what a deed can change.
type entryState struct {
	owner account
	art   string
	done  bool
	dates
}

// dates has the step that a repeat has reached, counted from zero, and the date that it was perhaps postponed to.
type dates struct {
	step int
	due  day
}

func (e entry) repeats() bool { return e.repeat != repeat{} }

func (e entry) lead() int {
	switch {
	case e.repeats() && e.givenLead == noLeadGiven:
		return min(e.repeat.shortest/4, 7)
	case e.repeats():
		return min(e.givenLead, e.repeat.shortest-1)
	case e.givenLead == noLeadGiven:
		return 7
	}
	return e.givenLead
}

func (e entry) item() item {
	return item{
		thing: e.thing, owner: e.owner, title: e.title, mail: e.art == "post", toDo: e.art == "aufgabe",
		repeats: e.repeats(), due: e.due, rest: e.rest, lead: e.lead(),
	}
}

// dateOf counts from the first date, so that 31 January gives 28 February and then 31 March.
func (e entry) dateOf(step int) day {
	first := e.first.date()
	endOfMonth := time.Date(first.Year(), first.Month()+time.Month(step*e.repeat.months+1), 0, 0, 0, 0, 0, time.UTC)
	return dayOf(endOfMonth) - day(max(endOfMonth.Day()-first.Day(), 0)) + day(step*e.repeat.days)
}

// ticked is the entry done, or at its next step. Each month's rent is owed, but no missed chore.
func (e entry) ticked(today day) entryState {
	if !e.repeats() {
		e.done = true
		return e.entryState
	}
	e.step++
	for e.repeat.days > 0 && e.dateOf(e.step) <= max(today, e.due) {
		e.step++
	}
	e.due = max(e.due, e.dateOf(e.step))
	return e.entryState
}

// read keeps a letter's deadline.
func (e entry) read() entryState {
	if e.due == 0 {
		e.done = true
	} else {
		e.art = "frist"
	}
	return e.entryState
}

func (e entry) mayPostponeTo(until day) bool {
	return e.due != 0 && (e.repeat.months == 0 || until <= e.dateOf(e.step+1))
}

// become changes an entry. Its rest ends when it is done, when its date moves before it, or when a repeat moves at all.
func (e *entry) become(next entryState) {
	if next.done || next.due != e.due && (e.repeats() || next.due < e.rest) {
		e.rest = 0
	}
	e.entryState = next
}

// undone is the entry without what a deed made of it. It is not possible if the same has been changed again since.
func (e entry) undone(before, after entryState) (_ entryState, possible bool) {
	possible = takeBack(&e.owner, before.owner, after.owner) && takeBack(&e.art, before.art, after.art) &&
		takeBack(&e.done, before.done, after.done) && takeBack(&e.dates, before.dates, after.dates)
	return e.entryState, possible
}

func takeBack[T comparable](now *T, before, after T) (possible bool) {
	if before == after {
		return true
	}
	possible = *now == after || *now == before
	*now = before
	return possible
}
