package counter

import (
	"slices"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// Page is one page of rows for a person to work through.
type Page struct {
	// Rows include those that the person has just dealt with, each in the place that it had.
	Rows []Row
	// Next is where the following page begins. It is zero on the last one.
	Next Position
}

// PageOf returns the page of a person's rows that begins after a position.
func (s *Service) PageOf(viewer account.User, filter Filter, after Position, size int) (page Page, _ error) {
	l, err := s.listingFor(viewer)
	if err != nil {
		return page, err
	}
	rows, err := s.rows(l, filter, after, size+1)
	if err != nil {
		return page, err
	}
	if len(rows) > size {
		rows, page.Next = rows[:size], rows[size-1].Position
	}
	if err := s.label(rows, l.today); err != nil {
		return page, err
	}
	left, err := s.markJustDone(l, rows)
	if err != nil {
		return page, err
	}
	left = slices.DeleteFunc(left, func(row Row) bool {
		onLaterPage := page.Next != (Position{}) && row.Position.compare(page.Next) > 0
		return !filter.keeps(row.Counts) || row.Position.compare(after) <= 0 || onLaterPage
	})
	if err := s.label(left, l.today); err != nil {
		return page, err
	}
	left = slices.DeleteFunc(left, func(row Row) bool {
		isDeleted := row.Source == List && row.Title == ""
		return isDeleted || !filter.Search.Matches(row.text())
	})
	page.Rows = firstRows(append(left, rows...), len(left)+len(rows))
	return page, nil
}

// markJustDone gives the open rows the viewer's latest deeds on the pages. For
// each such deed that has no open row, it returns the row that was acted on.
func (s *Service) markJustDone(l listing, open []Row) (left []Row, _ error) {
	now := s.db.Now()
	deeds, err := db.All(s.db, (*Deed).fields, `SELECT `+deedColumns+` FROM deeds
		WHERE seen_by = ? AND at BETWEEN ? AND ? AND NOT undone ORDER BY id DESC`, l.account, now.Add(-JustNow), now)
	// A document is the same through any source.
	idOf := func(source string, id int64, step calendar.Day) Key {
		return keyOf(l.share(source).place, id) + Key(step)
	}
	shown := map[Key]bool{}
	for _, deed := range deeds {
		id := idOf(deed.Source, deed.ItemID, deed.Step)
		if shown[id] || !l.visible.reaches(deed) {
			continue
		}
		shown[id] = true
		i := slices.IndexFunc(open, func(row Row) bool { return idOf(row.Source, row.ItemID, row.Step) == id })
		if i >= 0 {
			open[i].Deed = deed
			continue
		}
		seen := deed.seen
		left = append(left, Row{
			Origin: deed.Origin, ItemID: deed.ItemID, Due: seen.Due, Earliest: seen.Earliest, Rest: seen.Rest,
			Counts: seen.Counts, Position: positionOf(deed.Source, deed.ItemID, seen.Earliest, seen.Mail),
			Deed: deed, Left: true,
		})
	}
	return left, err
}

// seenRow is what a deed stores of a row, to show it in its old place.
type seenRow struct {
	Due      calendar.Day `json:"due,omitempty"`
	Earliest calendar.Day `json:"earliest,omitempty"`
	Rest     calendar.Day `json:"rest,omitempty"`
	Counts   Numbers      `json:"counts"`
	Mail     bool         `json:"mail,omitempty"`
}

func (r Row) seen() *seenRow {
	return &seenRow{r.Due, r.Earliest, r.Rest, r.Counts, r.Position.order < 0}
}

// SourceState is what a list must know of a source beside its rows.
type SourceState struct {
	Origin
	Description
	// MayCountTwice is true if the source has more than it lists, and it is not known whether another counts that too.
	MayCountTwice bool
}

// SourceStates are those of the sources whose rows a viewer may see.
type SourceStates []SourceState

// Of returns one source's state. A list has none.
func (states SourceStates) Of(at Origin) SourceState {
	i := slices.IndexFunc(states, func(state SourceState) bool { return state.Origin == at })
	if i >= 0 {
		return states[i]
	}
	return SourceState{}
}

// States describes a viewer's sources.
func (s *Service) States(viewer account.User) (states SourceStates, _ error) {
	l, err := s.listingFor(viewer)
	if err != nil {
		return nil, err
	}
	plain, err := l.plainCounts(s.db)
	if err != nil {
		return nil, err
	}
	for _, share := range l.visible.shares {
		if share.Source == List {
			continue
		}
		description, err := s.describe(share.Origin, nil)
		if err != nil {
			return nil, err
		}
		states = append(states, SourceState{share.Origin, description, slices.Contains(plain.uncertain, share.Origin)})
	}
	return states, nil
}
