package views

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
)

// The paths below which the forms of items and of entries are sent.
const (
	ItemsPath   = "/posten"
	EntriesPath = "/eintraege"
)

// ListChoice is which rows the overview shows. The zero value is the first page of all that counts.
type ListChoice struct {
	Number      counter.Name
	Later, Done bool
	// After is the cursor of a later page.
	After string
}

// Path is the overview's address with that choice.
func (c ListChoice) Path() string {
	query := url.Values{}
	switch {
	case c.Done:
		query.Set("erledigt", "1")
	case c.Later:
		query.Set("spaeter", "1")
	case c.Number != "":
		query.Set("zahl", string(c.Number))
	}
	if c.After != "" {
		query.Set("nach", c.After)
	}
	return (&url.URL{Path: OverviewPath, RawQuery: query.Encode()}).String()
}

// IsAll reports whether nothing narrows the list.
func (c ListChoice) IsAll() bool { return c.Number == "" && !c.Later && !c.Done }

// List is the overview's list.
type List struct {
	ListChoice
	Rows []counter.Row
	// Deeds stand in for the rows where the done ones are chosen.
	Deeds []counter.Deed
	// Next is the cursor of the following page, if there is one.
	Next string
	// Upfront is the start of what is beyond its lead time, which is folded away below the rest.
	Upfront counter.Page
	Sources counter.SourceStates
	Groups  []account.User
}

func (l List) title(p Page) string {
	switch {
	case l.Done:
		return p.T("list.done")
	case l.Later:
		return p.T("list.later")
	case l.Number != "":
		return p.Say(l.Number.Label())
	}
	return p.T("list.open")
}

func (l List) emptyText(p Page) string {
	switch {
	case l.Done:
		return p.T("list.none_done")
	case l.Later:
		return p.T("list.none_later")
	case l.Number != "":
		return p.T("list.none." + string(l.Number))
	case len(l.Upfront.Rows) > 0:
		return p.T("list.none_yet")
	}
	return p.T("list.none_open")
}

// otherPage is the address of the page that begins at a cursor. It is empty unless the page exists.
func (l List) otherPage(exists bool, cursor string) string {
	if !exists {
		return ""
	}
	l.After = cursor
	return l.Path() + "#liste"
}

// groupName is empty for the visitor's own part.
func (l List) groupName(owner db.ID) string {
	for _, group := range l.Groups {
		if group.ID == owner {
			return group.Name
		}
	}
	return ""
}

// ItemPath is the page that postpones a row.
func ItemPath(row counter.Row) string { return ItemsPath + "/" + row.ID() }

// EntryPath is the page that edits an entry. It goes by Seq, since a program's own ids may hold anything.
func EntryPath(seq db.ID) string { return EntriesPath + "/" + seq.String() }

// withReturn has a page lead back to the list as it was.
func withReturn(path string, to ListChoice) string {
	if to == (ListChoice{}) {
		return path
	}
	return path + "?weiter=" + url.QueryEscape(to.Path())
}

// rowAnchor is the same before and after a tick. A document that is done but
// still in the inbox has a struck row and an open one, so what it counts is part of it.
func rowAnchor(row counter.Row) string {
	parts := []string{"posten", row.ID(), string(row.Earliest)}
	for _, name := range row.CountsIn() {
		parts = append(parts, string(name[:1]))
	}
	return strings.Join(parts, "-")
}

// rowTitle names a row. sourceName stands in for the title of a plain count.
func (p Page) rowTitle(row counter.Row, sourceName string) string {
	switch {
	case row.Title != "":
		return row.Title
	case row.ItemID != 0:
		return p.T("item.untitled", strconv.FormatInt(row.ItemID, 10))
	}
	return cmp.Or(sourceName, p.T("item.unnamed"))
}

// leadingNumber is the most urgent number that a row counts in, or none.
func leadingNumber(row counter.Row) counter.Name {
	for _, name := range []counter.Name{counter.Overdue, counter.Upcoming, counter.NewMail, counter.ToDo} {
		if row.Counts.Get(name) > 0 {
			return name
		}
	}
	return ""
}

// urgency says in a few words why a row is on the list.
func (p Page) urgency(row counter.Row) string {
	switch {
	case row.ItemID == 0:
		return p.T("item.count", p.Number(row.Size()), p.Say(leadingNumber(row).Label()))
	case row.Earliest == "":
		return p.Say(leadingNumber(row).Label())
	}
	return p.dueIn(row.Earliest)
}

// dueIn says how long a date is overdue or how soon it comes. Far from today, the date itself says more.
func (p Page) dueIn(due calendar.Day) string {
	const near = 60
	switch days := due.Since(p.Today()); {
	case days < -near:
		return p.T("item.overdue_since", p.Date(due))
	case days < 0:
		return p.Count("item.overdue_for", -days)
	case days == 0:
		return p.T("item.due_today")
	case days <= near:
		return p.Count("item.due_in", days)
	}
	return p.T("item.due_on", p.Date(due))
}

// outcome says what was done to a row.
func (p Page) outcome(deed counter.Deed) string {
	if deed.Action == counter.Postpone && deed.Due != "" {
		return p.T("item.postponed", p.Date(deed.Due))
	}
	return p.T("item.did." + string(deed.Action))
}
