package feed

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/entry"
	"zaehlwerk/app/household/account"
	"zaehlwerk/views"
)

const (
	maxEvents = 2000
	// monthsOfSteps shows next year's step of a yearly repeat, too.
	monthsOfSteps = 13
	// never is where dates begin that stand for no date. Readers fail on them, as they overflow into the year 10000.
	never calendar.Day = "9999-01-01"
)

// event is one whole day in the calendar.
type event struct {
	// id stays the same whatever becomes of the day.
	id                string
	day               calendar.Day
	title, from, link string
	// rings is false for a note on the calendar itself. lead is how many days ahead it rings, too.
	rings bool
	lead  int
}

// eventsOf returns an account's deadlines, and notes on what may be wrong with them. It is never empty.
func (s *handlers) eventsOf(owner account.User, p *views.Page) ([]event, error) {
	today, err := s.Counters.Today(s.DB, owner.ID, s.DB.Now())
	if err != nil {
		return nil, fmt.Errorf("reading the account's day: %w", err)
	}
	events, err := s.deadlines(owner, p, today)
	if err != nil {
		return nil, err
	}
	stale, err := s.Sources.StaleSince(s.DB, owner.ID)
	if err != nil {
		return nil, fmt.Errorf("reading whether the numbers are stale: %w", err)
	}

	var notes []event
	note := func(id, text string) {
		notes = append(notes, event{id: id, day: today, title: text, link: p.URL(views.OverviewPath)})
	}
	if len(events) == 0 {
		note("nothing", p.T("calendar.nothing"))
	}
	if !stale.IsZero() {
		note("stale", p.T("calendar.stale", stale.In(p.Zone).Format(p.T("display.since"))))
	}
	if len(events)+len(notes) > maxEvents {
		note("cut", p.Count("calendar.cut", maxEvents))
		events = events[:maxEvents-len(notes)]
	}
	return append(events, notes...), nil
}

// deadlines returns each item's own date, and then the further steps of repeats,
// both from the earliest. It stops somewhere past maxEvents.
func (s *handlers) deadlines(owner account.User, p *views.Page, today calendar.Day) ([]event, error) {
	rows, err := s.Counters.Dated(owner, maxEvents+1)
	if err != nil {
		return nil, fmt.Errorf("reading the deadlines: %w", err)
	}
	events := make([]event, 0, len(rows))
	repeating := map[db.ID]event{}
	for _, row := range rows {
		if row.Earliest >= never {
			break
		}
		e := eventOf(row, p)
		events = append(events, e)
		if row.Step != "" {
			repeating[db.ID(row.ItemID)] = e
		}
	}
	if len(repeating) == 0 || len(events) > maxEvents {
		return events, nil
	}
	entries, err := s.Entries.Repeating(owner)
	if err != nil {
		return nil, fmt.Errorf("reading the repeats: %w", err)
	}
	return append(events, furtherSteps(entries, repeating, today, maxEvents-len(events))...), nil
}

func eventOf(row counter.Row, p *views.Page) event {
	row.Step = "" // without it, the row's id and link outlast a tick
	return event{
		id: row.ID(), day: row.Earliest, title: p.ItemTitle(row), from: row.From,
		link: p.URL(counter.RowPath(row.ID())), rings: true, lead: row.Lead,
	}
}

// furtherSteps returns the steps that follow each repeat's present event, from the earliest.
// It looks ever further ahead, so that many daily repeats cost little more than there is room for.
func furtherSteps(entries []entry.Entry, present map[db.ID]event, today calendar.Day, room int) (steps []event) {
	last := today.AddMonths(monthsOfSteps)
	for days, until := 2, today; until < last && len(steps) <= room; days *= 4 {
		steps, until = steps[:0], min(today.Add(days), last)
		for _, e := range entries {
			first, shown := present[e.Seq]
			for n, day := range e.Steps(today, until) {
				if step := first; shown && day > first.day {
					step.id, step.day = first.id+"-"+strconv.Itoa(n), day
					steps = append(steps, step)
				}
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b event) int { return cmp.Compare(a.day, b.day) })
	return steps
}
