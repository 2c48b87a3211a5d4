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
	v, err := s.shownTo(s.db, viewer, s.db.Now())
	if err != nil {
		return page, err
	}
	rows, err := s.rows(v, filter, after, size+1)
	if err != nil {
		return page, err
	}
	if len(rows) > size {
		rows, page.Next = rows[:size], rows[size-1].Position
	}
	if err := s.label(rows, v.today); err != nil {
		return page, err
	}
	left, err := s.markJustDone(v, rows)
	if err != nil {
		return page, err
	}
	left = slices.DeleteFunc(left, func(row Row) bool {
		onLaterPage := page.Next != (Position{}) && row.Position.compare(page.Next) > 0
		return !filter.keeps(row) || row.Position.compare(after) <= 0 || onLaterPage
	})
	if err := s.label(left, v.today); err != nil {
		return page, err
	}
	left = slices.DeleteFunc(left, func(row Row) bool {
		isDeleted := row.Source == List && row.Title == ""
		return isDeleted || !filter.Search.matches(row.text())
	})
	page.Rows = inOrder(append(left, rows...))
	return page, nil
}

// markJustDone gives the open rows the viewer's latest deeds on the pages. For
// each such deed that has no open row, it returns the row that was acted on.
func (s *Service) markJustDone(v view, open []Row) (left []Row, _ error) {
	now := s.db.Now()
	deeds, err := db.All(s.db, (*Deed).fields, `SELECT `+deedColumns+` FROM deeds
		WHERE seen_by = ? AND at BETWEEN ? AND ? AND NOT undone ORDER BY id DESC`, v.account, now.Add(-JustNow), now)
	for _, deed := range deeds {
		if !v.reaches(deed) {
			continue
		}
		before := deed.rowBefore(v.source(deed.Source).server)
		isSame := func(row Row) bool { // a document is the same through any source
			return row.ItemID == deed.ItemID && row.server == before.server && row.Step == deed.Step
		}
		switch i := slices.IndexFunc(open, isSame); {
		case i < 0 && !slices.ContainsFunc(left, isSame):
			left = append(left, before)
		case i < 0 || open[i].PutBack || open[i].Deed.ID != 0:
		case deed.Action == Rest && deed.Due != open[i].Rest: // it has ended, or another source counts the item
		default:
			open[i].Deed = deed
		}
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
	// Suggested is true if the row offered a deadline from its letter.
	Suggested bool `json:"suggested,omitempty"`
}

func (r Row) seen() *seenRow {
	return &seenRow{r.Due, r.Earliest, r.Rest, r.Counts, r.Position.order < 0, r.Suggestion.Due != ""}
}

// LeftSuggestion reports whether a letter was marked as read on the pages, while its suggested deadline was not taken.
func (d Deed) LeftSuggestion() bool { return d.Action == MarkRead && d.seen != nil && d.seen.Suggested }

// rowBefore is the row as the person saw it when they did the deed.
func (d Deed) rowBefore(server string) Row {
	return Row{
		SourceRef: d.SourceRef, server: server, ItemID: d.ItemID, Label: Label{Step: d.Step},
		Due: d.seen.Due, Earliest: d.seen.Earliest, Rest: d.seen.Rest, Counts: d.seen.Counts,
		Position: positionOf(d.Source, d.ItemID, d.seen.Earliest, d.seen.Mail), Deed: d, Left: true,
	}
}

// markPutBack finds the rows of one source that are again as they were before a recent deed, although nobody has
// undone it. A workflow on the source's server may do that, some time after the deed has been answered.
func (s *Service) markPutBack(rows []Row, at SourceRef, ids []int64) error {
	deeds, err := db.All(s.db, (*Deed).fields, `SELECT `+deedColumns+` FROM deeds INDEXED BY deeds_by_item
		WHERE item IN (SELECT value FROM json_each(?)) AND source = ? AND at > ?`,
		db.JSON(&ids), at.Source, s.db.Now().Add(-JustNow))
	for _, deed := range deeds {
		i := slices.IndexFunc(rows, func(row Row) bool { return row.SourceRef == at && row.ItemID == deed.ItemID })
		if i >= 0 && deed.Undoable && !rows[i].Left {
			rows[i].PutBack = rows[i].defies(deed)
		}
	}
	return err
}

// defies reports whether the row is as if the deed had not been done.
func (r Row) defies(deed Deed) bool {
	if deed.Action == Postpone {
		return r.Due == deed.Previous && deed.Previous != ""
	}
	// On the pages, a tick is the circle, which also marks a letter as read.
	return deed.IsTick() && (r.Offers(deed.Action) || deed.seen != nil && r.Offers(MarkRead))
}
