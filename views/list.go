package views

import (
	"net/url"
	"slices"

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
	// Search looks through what is open and what is done, or with Done through that alone.
	Search string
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
	if c.Search != "" {
		query.Set("suche", c.Search)
	}
	if c.After != "" {
		query.Set("nach", c.After)
	}
	return (&url.URL{Path: OverviewPath, RawQuery: query.Encode()}).String()
}

// IsAll reports whether nothing narrows the list.
func (c ListChoice) IsAll() bool { return c == ListChoice{After: c.After} }

// from is the address of the page that begins at a cursor.
func (c ListChoice) from(cursor string) string {
	c.After = cursor
	return c.Path()
}

// withReturn has a page lead back to the list as it was.
func withReturn(path string, to ListChoice) string {
	if to == (ListChoice{}) {
		return path
	}
	return path + "?weiter=" + url.QueryEscape(to.Path())
}

// List is a page of open rows, of deeds, or of both for a search.
type List struct {
	ListChoice
	Open counter.Page
	// Waiting is the start of what counts in no number yet, which is folded away below the rest.
	Waiting      counter.Page
	WaitingCount int
	Deeds        []counter.Deed
	// NextDeeds is the cursor of the deeds that follow, if any do.
	NextDeeds string

	Sources counter.SourceStates
	Groups  []account.User
}

func (l List) emptyText(p *Page) string {
	switch {
	case l.Search != "":
		return p.T("list.none_found", l.Search)
	case l.Done:
		return p.T("list.none_done")
	case l.Later:
		return p.T("list.none_later")
	case l.Number != "":
		return p.T("list.none." + string(l.Number))
	case l.WaitingCount > 0:
		return p.T("list.none_yet")
	}
	return p.T("list.none_open")
}

// groupName is empty for the visitor's own part.
func groupName(groups []account.User, owner db.ID) string {
	for _, group := range groups {
		if group.ID == owner {
			return group.Name
		}
	}
	return ""
}

// heading stands above some rows, in the colour of a number if it names one.
type heading struct {
	text   string
	colour counter.Name
}

type section[T any] struct {
	heading
	rows []T
}

// sections puts each row under its heading. The headings come in the order of their first rows.
func sections[T any](rows []T, headingOf func(T) heading) (all []section[T]) {
	for _, row := range rows {
		h := headingOf(row)
		i := slices.IndexFunc(all, func(s section[T]) bool { return s.heading == h })
		if i < 0 {
			i, all = len(all), append(all, section[T]{heading: h})
		}
		all[i].rows = append(all[i].rows, row)
	}
	return all
}

// openHeadings says how the list's open rows are divided.
func (l List) openHeadings(p *Page) func(counter.Row) heading {
	switch {
	case l.Search != "":
		return p.foundHeading
	case l.Later:
		return p.monthHeading
	}
	return p.urgencyHeading
}

func (p *Page) urgencyHeading(row counter.Row) heading {
	today, dated := p.Today(), row.Earliest != ""
	switch {
	case row.Counts.Overdue > 0:
		return heading{p.Say(counter.Overdue.Label()), counter.Overdue}
	case dated && row.Earliest <= today:
		return heading{p.T("list.today"), counter.Upcoming}
	case dated && row.Earliest <= today.Add(7):
		return heading{text: p.T("list.next_days")}
	case dated || row.Counts.Upcoming > 0:
		return heading{text: p.T("list.further_deadlines")}
	case row.Counts.NewMail > 0:
		return heading{p.Say(counter.NewMail.Label()), counter.NewMail}
	}
	return heading{text: p.T("list.undated")}
}

func (p *Page) foundHeading(row counter.Row) heading {
	if row.Left {
		return heading{text: p.T("list.just_done")}
	}
	return heading{text: p.T("list.open")}
}

func (p *Page) monthHeading(row counter.Row) heading {
	if row.Earliest == "" {
		return heading{text: p.T("list.undated")}
	}
	return heading{text: p.Month(row.Earliest)}
}

// deedHeadings says how the list's deeds are divided.
func (l List) deedHeadings(p *Page) func(counter.Deed) heading {
	return func(deed counter.Deed) heading {
		text := p.T("list.done_earlier")
		if !deed.At.IsZero() {
			text = p.Month(calendar.DayOf(deed.At, p.Zone))
		}
		if l.Search != "" {
			text = p.T("list.done") + " · " + text
		}
		return heading{text: text}
	}
}
