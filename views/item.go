package views

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
)

// ItemPath is the page that changes the deadline of the row with that ID. The row's forms are sent below it.
func ItemPath(id string) string { return ItemsPath + "/" + id }

// PathTo is the address of a row on the page of that choice.
func (c ListChoice) PathTo(row counter.Row) string { return c.Path() + "#posten-" + row.ID() }

// EntryPath is the page that edits an entry. It goes by Seq, since a program's own ids may hold anything.
func EntryPath(seq db.ID) string { return EntriesPath + "/" + seq.String() }

// rowState is how a row looks.
type rowState string

const (
	open rowState = "open"
	// dealtWith is struck through. putOff has left the list for now, and is still to be dealt with.
	dealtWith rowState = "done"
	putOff    rowState = "resting"
)

// item is a row as one list shows it.
type item struct {
	counter.Row
	// anchor is the element's id, which stays the same whatever is done to the row.
	anchor string
	name   string
	source counter.SourceState
	// group is the name of the group that it belongs to, if any.
	group string
	list  List
}

func (l List) item(p *Page, row counter.Row, anchorPrefix string) item {
	source := l.Sources.Of(row.SourceRef)
	return item{
		Row: row, anchor: anchorPrefix + row.ID(), name: p.rowTitle(row, source.Name),
		source: source, group: groupName(l.Groups, row.Owner), list: l,
	}
}

// ItemTitle is what the list calls an item.
func (p *Page) ItemTitle(row counter.Row) string { return p.rowTitle(row, "") }

// rowTitle names a row. sourceName stands in for the title of a plain count.
func (p *Page) rowTitle(row counter.Row, sourceName string) string {
	switch {
	case row.Title != "":
		return row.Title
	case row.ItemID != 0:
		return p.T("item.untitled", strconv.FormatInt(row.ItemID, 10))
	}
	return cmp.Or(sourceName, p.T("item.unnamed"))
}

func (i item) path() string { return ItemPath(i.ID()) }

// back is where a form leads without the script: to this row.
func (i item) back() string { return i.list.Path() + "#" + i.anchor }

// page is the address of a page about the row, which leads back to this list.
func (i item) page(p *Page, path string) string { return p.URL(withReturn(path, i.list.ListChoice)) }

func (i item) state() rowState {
	onlyALetter := i.Earliest == "" && i.Counts.ToDo == 0
	switch {
	case !i.Left:
		return open
	case i.Deed.Action == counter.MarkDone, i.Deed.Action == counter.MarkRead && onlyALetter:
		return dealtWith
	}
	return putOff
}

// leadingNumber is the most urgent number that a row counts in, or none.
func (i item) leadingNumber() counter.Name {
	for _, name := range []counter.Name{counter.Overdue, counter.Upcoming, counter.NewMail, counter.ToDo} {
		if i.Counts.Get(name) > 0 {
			return name
		}
	}
	return ""
}

// noteInShort is what of a note fits into the row, such as an amount.
func noteInShort(note string) string {
	const enough = 60
	line, _, _ := strings.Cut(note, "\n")
	letters := []rune(line)
	return string(letters[:min(len(letters), enough)])
}

// outcome says what the visitor has just done to the row.
func (i item) outcome(p *Page) string {
	switch deed := i.Deed; {
	case deed.Action == counter.Postpone && deed.Due == "":
	case deed.Action == counter.Postpone && i.Left:
		return p.T("item.now_due", p.Weekday(deed.Due))
	case deed.Action == counter.Postpone && deed.Previous != "":
		return p.T("item.was_due", p.ShortDate(deed.Previous))
	case deed.Action == counter.Postpone:
		return p.T("item.did.faellig")
	case deed.Action == counter.Rest && deed.Due != "":
		return p.T("item.rests_until", p.Weekday(deed.Due))
	case deed.LeftSuggestion():
		return p.T("item.suggestion.left")
	case deed.Action == counter.MarkDone && deed.Step != "" && !deed.Undoable: // a later step was ticked too
		return p.T("item.done_for", p.ShortDate(deed.Due))
	case deed.Action == counter.MarkDone && i.Left:
		if next := i.nextStep(); next > p.Today() {
			return p.T("list.done_until", p.ShortDate(next))
		} else if next != "" {
			return p.T("item.done_and_owed")
		}
	}
	return p.deedInWords(i.Deed)
}

// nextStep is the day on which a repeat that was ticked is due again, if the page has that row.
func (i item) nextStep() calendar.Day {
	for _, other := range slices.Concat(i.list.Open.Rows, i.list.Waiting.Rows) {
		if other.SourceRef == i.SourceRef && other.ItemID == i.ItemID && !other.Left {
			return other.Due
		}
	}
	return ""
}

// deedInWords names a deed, without who did it and when.
func (p *Page) deedInWords(deed counter.Deed) string {
	switch {
	case deed.Action == counter.Rest && deed.Due == "":
		return p.T("item.rest_ended")
	case deed.Action == counter.Rest:
		return p.T("item.rests_until", p.ShortDate(deed.Due))
	case deed.Action == counter.Postpone && deed.Due == "":
		return p.T("deadline.removed")
	case deed.Action == counter.Postpone && deed.Previous == "":
		return p.T("item.now_due", p.ShortDate(deed.Due))
	case deed.Action == counter.Postpone:
		return p.T("item.moved", p.ShortDate(deed.Previous), p.ShortDate(deed.Due))
	}
	return p.T("item.did." + string(deed.Action))
}

// whyNoTick says why the row has no circle.
func (i item) whyNoTick(p *Page) string {
	name := cmp.Or(i.source.Name, i.name)
	switch {
	case i.ItemID == 0:
		return p.T("item.no_tick.count", name)
	case i.source.Unsure:
		return p.T("item.no_tick.unread", name)
	case i.Offers(counter.MarkRead) || i.Offers(counter.Postpone):
		return p.T("item.no_tick.no_done_tag", name)
	}
	return p.T("item.no_tick.not_allowed", name)
}

// restChoice is a day to be reminded on that one tap chooses.
type restChoice struct {
	key string
	day calendar.Day
}

// restChoices offers only days up to the deadline, be it only a suggested one, and each once.
func restChoices(today, due calendar.Day) (choices []restChoice) {
	last := restChoice{"item.rest.month", today.AddMonths(1)}
	if due != "" {
		last = restChoice{"item.rest.shortly_before", due.Add(-3)}
	}
	for _, choice := range []restChoice{{"item.rest.tomorrow", today.Add(1)}, {"item.rest.week", today.Add(7)}, last} {
		known := slices.ContainsFunc(choices, func(other restChoice) bool { return other.day == choice.day })
		if choice.day > today && (due == "" || choice.day <= due) && !known {
			choices = append(choices, choice)
		}
	}
	return choices
}
