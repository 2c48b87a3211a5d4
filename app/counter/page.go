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
		return !filter.keeps(row.Counts) || row.Position.compare(after) <= 0 || onLaterPage
	})
	if err := s.label(left, v.today); err != nil {
		return page, err
	}
	left = slices.DeleteFunc(left, func(row Row) bool {
		isDeleted := row.Source == List && row.Title == ""
		return isDeleted || !filter.Search.matches(row.text())
	})
	page.Rows = firstRows(append(left, rows...), len(left)+len(rows))
	return page, nil
}

// markJustDone gives the open rows the viewer's latest deeds on the pages. For
// each such deed that has no open row, it returns the row that was acted on.
func (s *Service) markJustDone(v view, open []Row) (left []Row, _ error) {
	now := s.db.Now()
	deeds, err := db.All(s.db, (*Deed).fields, `SELECT `+deedColumns+` FROM deeds
		WHERE seen_by = ? AND at BETWEEN ? AND ? AND NOT undone ORDER BY id DESC`, v.account, now.Add(-JustNow), now)
	// A document is the same through any source.
	idOf := func(sourceID string, id int64, step calendar.Day) Key {
		return keyOf(v.source(sourceID).server, id) + Key(step)
	}
	shown := map[Key]bool{}
	for _, deed := range deeds {
		id := idOf(deed.Source, deed.ItemID, deed.Step)
		if shown[id] || !v.reaches(deed) {
			continue
		}
		shown[id] = true
		i := slices.IndexFunc(open, func(row Row) bool { return idOf(row.Source, row.ItemID, row.Step) == id })
		if i >= 0 {
			if !open[i].PutBack {
				open[i].Deed = deed
			}
			continue
		}
		held := deed.seen
		left = append(left, Row{
			SourceRef: deed.SourceRef, ItemID: deed.ItemID, Due: held.Due, Earliest: held.Earliest, Rest: held.Rest,
			Counts: held.Counts, Position: positionOf(deed.Source, deed.ItemID, held.Earliest, held.Mail),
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

func (r Row) defies(deed Deed) bool {
	if deed.Action == Postpone {
		return r.Due == deed.Previous && deed.Previous != ""
	}
	// On the pages, a tick is the circle, which also marks a letter as read.
	return deed.IsTick() && (r.Offers(deed.Action) || deed.seen != nil && r.Offers(MarkRead))
}
