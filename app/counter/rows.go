package counter

import (
	"errors"
	"math"
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// Rows returns up to limit rows after a position. For each number, all rows together add up to it.
func (s *Service) Rows(viewer account.User, filter Filter, after Position, limit int) ([]Row, error) {
	l, err := s.listingFor(viewer)
	if err != nil {
		return nil, err
	}
	rows, err := s.rows(l, filter, after, limit)
	if err != nil {
		return nil, err
	}
	return rows, s.label(rows, l.today)
}

// LaterCount returns how many of a viewer's rows count in no number.
func (s *Service) LaterCount(viewer account.User) (count int, _ error) {
	l, err := s.listingFor(viewer)
	if err != nil {
		return 0, err
	}
	for _, shares := range l.visible.byPlace() {
		var more int
		if len(shares) == 1 { // a list can be too long to read for each page
			more, err = db.Value[int](s.db, `SELECT count(*) FROM items INDEXED BY items_by_position
				WHERE user_id = ?2 AND source = ?3 AND `+Filter{Later: true}.candidates(),
				string(l.today), shares[0].Owner, shares[0].Source)
		} else {
			err = eachThingAt(s.db, shares, 0, func(t thing) {
				if t.counts(l.today).IsZero() && slices.ContainsFunc(t, sighting.isOpen) {
					more++
				}
			})
		}
		if err != nil {
			return 0, err
		}
		count += more
	}
	return count, nil
}

// listing is a view that is split by what its account may see.
type listing struct {
	view
	viewer account.User
	// visible lacks the parts of a group's members, of which it sees only sums.
	visible view
}

func (s *Service) listingFor(viewer account.User) (listing, error) {
	return s.listingIn(s.db, viewer, s.db.Now())
}

func (s *Service) listingIn(q db.Querier, viewer account.User, now time.Time) (listing, error) {
	v, err := s.viewOf(q, viewer.ID, now)
	if v.outdated { // the rows must add up to the numbers as they stand
		v.today = v.counted.day
	}
	visible := v.only(func(share storedShare) bool { return share.visibleTo(viewer) })
	if viewer.IsGroup {
		visible.owners = []db.ID{viewer.ID}
	}
	return listing{v, viewer, visible}, err
}

// rows returns rows without their labels.
func (s *Service) rows(l listing, filter Filter, after Position, limit int) (rows []Row, err error) {
	wanted := func(row Row) bool { return filter.keeps(row.Counts) && row.Position.compare(after) > 0 }
	var found matches
	if filter.Search == "" {
		rows, err = l.plainRows(s.db)
	} else {
		found, err = s.searchItems(l.visible, filter.Search)
	}
	if err != nil {
		return nil, err
	}
	isCandidate := func(seen sighting) bool {
		return seen.isOpen() && (found == nil || found.has(seen.Origin, seen.ID))
	}
	rows = slices.DeleteFunc(rows, func(row Row) bool { return !wanted(row) })
	for _, shares := range l.visible.byPlace() {
		room := limit
		take := func(t thing) bool {
			row := t.row(l.today)
			if wanted(row) && slices.ContainsFunc(t, isCandidate) {
				rows = append(rows, row)
				room--
			}
			return room > 0
		}
		if len(shares) == 1 {
			err = l.eachByPosition(s.db, shares[0], filter, found, after, take)
		} else { // they come in no order, so all are needed
			err = eachThingAt(s.db, shares, 0, func(t thing) { take(t) })
		}
		if err != nil {
			return nil, err
		}
		rows = firstRows(rows, limit)
	}
	return firstRows(rows, limit), nil
}

func firstRows(rows []Row, limit int) []Row {
	slices.SortStableFunc(rows, func(a, b Row) int { return a.Position.compare(b.Position) })
	return rows[:min(len(rows), limit)]
}

func (t thing) row(today calendar.Day) Row {
	first := t[0]
	row := Row{Origin: first.Origin, ItemID: first.ID, Due: first.Due, Counts: t.counts(today)}
	row.Rest = t.restsUntil(today)
	mail := false
	for _, seen := range t {
		row.Owners = append(row.Owners, seen.Owner)
		mail = mail || seen.Mail
		if seen.Due != "" {
			row.Lead = max(row.Lead, seen.Lead)
		}
		if seen.Due != "" && (row.Earliest == "" || seen.Due < row.Earliest) {
			row.Earliest = seen.Due
		}
	}
	row.Position = positionOf(first.Source, first.ID, row.Earliest, mail)
	return row
}

// plainRows has a row for each plain count, and for each number that a group's members add to.
func (l listing) plainRows(q db.Querier) (rows []Row, _ error) {
	add := func(at Origin, numbers Numbers) {
		for _, name := range Names {
			row := Row{Origin: at, Position: plainPosition(at.Source, name, l.today)}
			*row.Counts.At(name) = numbers.Get(name)
			if !row.Counts.IsZero() {
				rows = append(rows, row)
			}
		}
	}
	plain, err := l.plainCounts(q)
	if err != nil {
		return nil, err
	}
	var shown Numbers
	for _, share := range l.visible.shares {
		add(share.Origin, plain.of[share.Origin])
		shown = shown.Plus(1, plain.of[share.Origin])
	}
	if len(l.visible.shares) == len(l.shares) {
		return rows, nil
	}
	all, err := Read(q, l.account)
	if err != nil {
		return nil, err
	}
	err = l.visible.eachThing(q, 0, func(t thing) { shown = shown.Plus(1, t.counts(l.today)) })
	add(Origin{}, all.Over(shown))
	return rows, err
}

var errEnough = errors.New("enough rows")

// eachByPosition visits a share's candidates in their order, from about a position on, while visit returns true.
func (l listing) eachByPosition(
	q db.Querier, share storedShare, filter Filter, found matches, from Position, visit func(thing) bool,
) error {
	each := func(condition string, start any) error {
		return db.Each(q, (*storedItem).fields, func(item storedItem) error {
			if !visit(thing{{share.Origin, share.place, item}}) {
				return errEnough
			}
			return nil
		}, `SELECT `+itemColumns+` FROM items INDEXED BY items_by_position
			WHERE user_id = ?2 AND source = ?3 AND `+filter.candidates()+`
				AND (?5 OR +id IN (SELECT value FROM json_each(?6))) AND `+condition,
			string(l.today), share.Owner, share.Source, start, found == nil, db.JSON(new(found[share.Origin])))
	}
	err := each(`due >= ?4 ORDER BY due, `+orderInDay, string(max(from.day, "0")))
	if from.day != undated {
		from.order = math.MinInt64
	}
	if err == nil {
		err = each(`due = '' AND `+orderInDay+` >= ?4 ORDER BY `+orderInDay, from.order)
	}
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

// label asks the backends what the rows are called.
func (s *Service) label(rows []Row, today calendar.Day) error {
	wanted := map[Origin][]int64{}
	for _, row := range rows {
		if row.Source != "" {
			wanted[row.Origin] = append(wanted[row.Origin], row.ItemID)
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
			case row.Origin != at:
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
	}
	return nil
}
