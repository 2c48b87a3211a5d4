package counter

import (
	"slices"

	"zaehlwerk/app/household/account"
)

// Page is one page of rows for a person to work through.
type Page struct {
	// Rows include those that the person has just dealt with, each in the place that it had.
	Rows []Row
	// Number counts from 0. More is true if a further page follows.
	Number int
	More   bool
}

// PageOf returns a page of a person's rows, or the last one if there are fewer.
func (s *Service) PageOf(viewer account.User, filter Filter, number, size int) (Page, error) {
	l, err := s.listingFor(viewer)
	if err != nil {
		return Page{}, err
	}
	limit := (number+1)*size + 1
	open, err := l.rows(s.db, filter, Position{}, limit)
	if err != nil {
		return Page{}, err
	}
	dealtWith, err := s.dealtWith(l, filter, open)
	if err != nil {
		return Page{}, err
	}
	rows := firstRows(append(dealtWith, open...), limit)
	page := Page{Number: min(number, max(len(rows)-1, 0)/size)}
	rows = rows[page.Number*size:]
	page.Rows, page.More = rows[:min(len(rows), size)], len(rows) > size
	return page, s.label(page.Rows)
}

// dealtWith returns the rows of the account's recent deeds on the pages.
func (s *Service) dealtWith(l listing, filter Filter, open []Row) (rows []Row, _ error) {
	for _, deed := range s.recent.by(l.account) {
		row := deed.row
		overtaken := slices.ContainsFunc(open, func(now Row) bool { return now.supersedes(row, filter) })
		if overtaken || !filter.keeps(row.Counts) || !l.visible.has(row.Origin) {
			continue
		}
		if row.Source == List {
			description, err := s.describe(row.Origin, []int64{row.ItemID})
			if err != nil {
				return nil, err
			}
			if len(description.Labels) == 0 { // deleted since
				continue
			}
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// supersedes reports whether an open row leaves no room for the one that a deed left behind.
func (r Row) supersedes(old Row, filter Filter) bool {
	if r.Origin != old.Origin || r.ItemID != old.ItemID {
		return false
	}
	openAgain := r.Counts == old.Counts && r.Due == old.Due
	stillInThisNumber := filter.Number != "" && old.Step == ""
	return openAgain || stillInThisNumber || old.Deed.Action == Postpone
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
