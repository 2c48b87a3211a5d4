package counter

import (
	"errors"
	"math"
	"slices"

	"zaehlwerk/app/base/db"
)

var errEnough = errors.New("enough rows")

// eachByPosition visits a source's candidates in their order, from about a position on, while visit returns true.
func (v view) eachByPosition(
	q db.Querier, source storedSource, filter Filter, found matches, from Position, visit func(copies) bool,
) error {
	// Where a search has found many, a page is full sooner than SQLite has read their ids.
	const many = 2000
	ids := found[source.SourceRef]
	readAll := found == nil || len(ids) > many
	if readAll {
		ids = nil
	}
	each := func(condition string, start any) error {
		return db.Each(q, (*storedItem).fields, func(item storedItem) error {
			if !visit(copies{{source.SourceRef, source.server, item}}) {
				return errEnough
			}
			return nil
		}, `SELECT `+itemColumns+` FROM items INDEXED BY items_by_position
			WHERE user_id = ?2 AND source = ?3 AND `+filter.candidates()+`
				AND (?5 OR +id IN (SELECT value FROM json_each(?6))) AND `+condition,
			string(v.today), source.Owner, source.Source, start, readAll, db.JSON(&ids))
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

// eachJoinedByPosition is [view.eachByPosition] for several sources of one server. An item's place follows from all
// its copies, so no index has the order, and all candidates are read.
func (v view) eachJoinedByPosition(
	q db.Querier, sources []storedSource, filter Filter, found matches, visit func(copies) bool,
) error {
	ids, err := v.candidatesOf(q, sources, filter, found)
	if err != nil || len(ids) == 0 {
		return err
	}
	items := make([]copies, len(ids))
	for _, source := range sources {
		err := db.Each(q, (*storedItem).fields, func(item storedItem) error {
			i, _ := slices.BinarySearch(ids, item.ID)
			items[i] = append(items[i], itemCopy{source.SourceRef, source.server, item})
			return nil
		}, `SELECT `+itemColumns+` FROM items
			WHERE user_id = ? AND source = ? AND +id IN (SELECT value FROM json_each(?))`,
			source.Owner, source.Source, db.JSON(&ids))
		if err != nil {
			return err
		}
	}
	items = slices.DeleteFunc(items, func(c copies) bool { return len(c) == 0 }) // gone since the ids were read
	slices.SortFunc(items, func(a, b copies) int { return a.position().compare(b.position()) })
	for _, c := range items {
		if !visit(c) {
			break
		}
	}
	return nil
}

// candidatesOf returns the sorted ids of the items that may be wanted, going by any one of their copies.
func (v view) candidatesOf(q db.Querier, sources []storedSource, filter Filter, found matches) (all []int64, _ error) {
	for _, source := range sources {
		ids := found[source.SourceRef]
		if found == nil {
			var err error
			ids, err = db.All(q, db.Column[int64], `SELECT id FROM items
				WHERE user_id = ?2 AND source = ?3 AND `+filter.candidates(),
				string(v.today), source.Owner, source.Source)
			if err != nil {
				return nil, err
			}
		}
		all = append(all, ids...)
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}
