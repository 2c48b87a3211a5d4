package counter

import (
	"slices"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// Rows returns up to limit rows after a position. For each number, all rows together add up to it.
func (s *Service) Rows(viewer account.User, filter Filter, after Position, limit int) ([]Row, error) {
	v, err := s.shownTo(s.db, viewer, s.db.Now())
	if err != nil {
		return nil, err
	}
	rows, err := s.rows(v, filter, after, limit)
	if err != nil {
		return nil, err
	}
	return rows, s.label(rows, v.today)
}

// LaterCount returns how many of a viewer's rows count in no number.
func (s *Service) LaterCount(viewer account.User) (count int, _ error) {
	v, err := s.shownTo(s.db, viewer, s.db.Now())
	if err != nil {
		return 0, err
	}
	for _, sources := range v.byServer() {
		var more int
		if len(sources) == 1 { // a list can be too long to read for each page
			more, err = db.Value[int](s.db, `SELECT count(*) FROM items INDEXED BY items_by_position
				WHERE user_id = ?2 AND source = ?3 AND `+Filter{Later: true}.candidates(),
				string(v.today), sources[0].Owner, sources[0].Source)
		} else {
			err = v.eachJoinedByPosition(s.db, sources, Filter{Later: true}, nil, func(c copies) bool {
				if c.counts(v.today).IsZero() && slices.ContainsFunc(c, itemCopy.isOpen) {
					more++
				}
				return true
			})
		}
		if err != nil {
			return 0, err
		}
		count += more
	}
	return count, nil
}

// rows returns rows without their labels.
func (s *Service) rows(v view, filter Filter, after Position, limit int) (rows []Row, err error) {
	wanted := func(row Row) bool { return filter.keeps(row) && row.Position.compare(after) > 0 }
	var found matches
	if filter.Search == "" {
		rows, err = v.plainRows(s.db)
	} else {
		found, err = s.searchItems(v, filter.Search)
	}
	if err != nil {
		return nil, err
	}
	isCandidate := func(held itemCopy) bool {
		return held.isOpen() && (found == nil || found.has(held.SourceRef, held.ID))
	}
	rows = slices.DeleteFunc(rows, func(row Row) bool { return !wanted(row) })
	for _, sources := range v.byServer() {
		room := limit
		take := func(c copies) bool {
			row := c.row(v.today)
			if wanted(row) && slices.ContainsFunc(c, isCandidate) {
				rows = append(rows, row)
				room--
			}
			return room > 0
		}
		if len(sources) == 1 {
			err = v.eachByPosition(s.db, sources[0], filter, found, after, take)
		} else {
			err = v.eachJoinedByPosition(s.db, sources, filter, found, take)
		}
		if err != nil {
			return nil, err
		}
		rows = firstRows(rows, limit)
	}
	return firstRows(rows, limit), nil
}

func inOrder(rows []Row) []Row {
	slices.SortStableFunc(rows, func(a, b Row) int { return a.Position.compare(b.Position) })
	return rows
}

func firstRows(rows []Row, limit int) []Row { return inOrder(rows)[:min(len(rows), limit)] }

func (c copies) row(today calendar.Day) Row {
	first := c.shown()
	row := Row{SourceRef: first.SourceRef, ItemID: first.ID, Due: first.Due, Counts: c.counts(today)}
	row.Rest, row.server = c.restsUntil(today), first.server
	row.Earliest, row.Position = c.earliest(), c.position()
	for _, held := range c {
		row.Owners = append(row.Owners, held.Owner)
		if held.Due != "" {
			row.Lead = max(row.Lead, held.Lead)
		}
	}
	return row
}

// shown is the copy that gives the item's row its source, title and link.
func (c copies) shown() itemCopy { return c[max(slices.IndexFunc(c, itemCopy.isOpen), 0)] }

// earliest is the first date that any source gives the item.
func (c copies) earliest() (day calendar.Day) {
	for _, held := range c {
		if held.Due != "" && (day == "" || held.Due < day) {
			day = held.Due
		}
	}
	return day
}

func (c copies) position() Position {
	isMail := func(held itemCopy) bool { return held.Mail }
	return positionOf(c[0].Source, c[0].ID, c.earliest(), slices.ContainsFunc(c, isMail))
}

// plainRows has a row for each plain count, and for each number that a group's members add to.
func (v view) plainRows(q db.Querier) (rows []Row, _ error) {
	add := func(at SourceRef, numbers Numbers) {
		for _, name := range Names {
			row := Row{SourceRef: at, Position: plainPosition(at.Source, name, v.today)}
			*row.Counts.At(name) = numbers.Get(name)
			if !row.Counts.IsZero() {
				rows = append(rows, row)
			}
		}
	}
	plain, err := v.plainCounts(q)
	if err != nil {
		return nil, err
	}
	var shown Numbers
	for _, source := range v.sources {
		add(source.SourceRef, plain.of[source.SourceRef])
		shown = shown.Plus(plain.of[source.SourceRef])
	}
	if len(v.hidden) == 0 {
		return rows, nil
	}
	all, err := Read(q, v.account)
	if err != nil {
		return nil, err
	}
	err = v.eachItem(q, 0, func(c copies) { shown = shown.Plus(c.counts(v.today)) })
	add(SourceRef{}, all.Over(shown))
	return rows, err
}

// label asks the backends what the rows are called.
func (s *Service) label(rows []Row, today calendar.Day) error {
	wanted := map[SourceRef][]int64{}
	for _, row := range rows {
		if row.Source != "" {
			wanted[row.SourceRef] = append(wanted[row.SourceRef], row.ItemID)
		}
	}
	for at, ids := range wanted {
		ids = slices.DeleteFunc(ids, func(id int64) bool { return id == 0 })
		description, err := s.describe(at, ids)
		if err != nil {
			return err
		}
		for i, row := range rows {
			switch {
			case row.SourceRef != at:
			case row.Left:
				rows[i].Label = description.Labels[row.ItemID]
				rows[i].Actions, rows[i].Step = nil, row.Deed.Step
			case row.ItemID == 0:
				rows[i].Link = description.Links[row.CountsIn()[0]]
			default:
				rows[i].Label = description.Labels[row.ItemID]
				if row.mayRest(today) {
					rows[i].Actions = append(slices.Clip(rows[i].Actions), Rest)
				}
			}
		}
		if at.Source == List || description.Unsure { // a failing source may just not have seen the deed
			continue
		}
		if err := s.markPutBack(rows, at, ids); err != nil {
			return err
		}
	}
	return nil
}

// SourceState is what a list must know of a source beside its rows.
type SourceState struct {
	SourceRef
	Description
	// MayCountTwice is true if the source has more than it lists, and it is not known whether another counts that too.
	MayCountTwice bool
}

// SourceStates are those of the sources whose rows a viewer may see.
type SourceStates []SourceState

// Of returns one source's state. A list has none.
func (states SourceStates) Of(at SourceRef) SourceState {
	if i := slices.IndexFunc(states, func(state SourceState) bool { return state.SourceRef == at }); i >= 0 {
		return states[i]
	}
	return SourceState{}
}

// States describes a viewer's sources.
func (s *Service) States(viewer account.User) (states SourceStates, _ error) {
	v, err := s.shownTo(s.db, viewer, s.db.Now())
	if err != nil {
		return nil, err
	}
	plain, err := v.plainCounts(s.db)
	if err != nil {
		return nil, err
	}
	for _, source := range v.sources {
		if source.isList() {
			continue
		}
		description, err := s.describe(source.SourceRef, nil)
		if err != nil {
			return nil, err
		}
		isUncertain := slices.Contains(plain.uncertain, source.SourceRef)
		states = append(states, SourceState{source.SourceRef, description, isUncertain})
	}
	return states, nil
}

// Dated returns up to limit of a viewer's open items that have a date, from the earliest.
// Resting and later ones are among them.
func (s *Service) Dated(viewer account.User, limit int) ([]Row, error) {
	return s.Rows(viewer, Filter{dated: true}, Position{}, limit)
}

// Named returns the rows of items as a viewer's list shows them now, in its order. Those without a title are left out.
func (s *Service) Named(viewer account.User, keys []Key) ([]Row, error) {
	v, err := s.shownTo(s.db, viewer, s.db.Now())
	if err != nil {
		return nil, err
	}
	var rows []Row
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		c, err := v.copiesOf(s.db, key)
		if err != nil {
			return nil, err
		}
		if len(c) > 0 {
			rows = append(rows, c.row(v.today))
		}
	}
	if err := s.label(rows, v.today); err != nil {
		return nil, err
	}
	return inOrder(slices.DeleteFunc(rows, func(row Row) bool { return row.Title == "" })), nil
}
