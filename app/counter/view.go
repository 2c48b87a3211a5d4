package counter

import (
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// view is all that counts for one account, on its day.
type view struct {
	day
	// owners are the accounts whose sources count.
	owners []db.ID
	// sources has the account's own first, since the first that holds an item gives it its title and link.
	sources []storedSource
	// hidden are the sources of a group's members, of which the group sees only sums.
	// Only [Service.shownTo] sets them apart.
	hidden []storedSource
}

func (s *Service) viewOf(q db.Querier, id db.ID, now time.Time) (v view, err error) {
	v.owners, err = account.Parts(q, id)
	if err != nil {
		return v, err
	}
	v.sources, err = sourcesWhere(q, `user_id IN (SELECT value FROM json_each(?))
		ORDER BY user_id != ?, user_id, CAST(source AS INTEGER)`, db.JSON(&v.owners), id)
	if err != nil {
		return v, err
	}
	v.day, err = s.dayOf(q, id, now)
	return v, err
}

// shownTo returns the view that a viewer's rows come from.
func (s *Service) shownTo(q db.Querier, viewer account.User, now time.Time) (view, error) {
	all, err := s.viewOf(q, viewer.ID, now)
	v := all.only(func(source storedSource) bool { return source.visibleTo(viewer) })
	v.hidden = all.only(func(source storedSource) bool { return !source.visibleTo(viewer) }).sources
	if viewer.IsGroup {
		v.owners = []db.ID{viewer.ID}
	}
	if v.outdated { // the rows must add up to the numbers as they stand
		v.today = v.counted.day
	}
	return v, err
}

// only narrows the view to some sources.
func (v view) only(keep func(storedSource) bool) view {
	v.sources = slices.DeleteFunc(slices.Clone(v.sources), func(source storedSource) bool { return !keep(source) })
	return v
}

// source finds a source by its id, or returns the zero value.
func (v view) source(sourceID string) storedSource {
	if i := slices.IndexFunc(v.sources, func(source storedSource) bool { return source.Source == sourceID }); i >= 0 {
		return v.sources[i]
	}
	return storedSource{}
}

// itemCopy is an item as one source holds it.
type itemCopy struct {
	SourceRef
	server string
	storedItem
}

// copies are one item as each of its sources holds it, in the order of the view's sources.
type copies []itemCopy

func (c copies) key() Key { return keyOf(c[0].server, c[0].ID) }

// counts has the item once in each number in which any source counts it.
func (c copies) counts(today calendar.Day) (n Numbers) {
	for _, held := range c {
		n = n.AtLeast(held.Counts(today))
	}
	return n
}

// visibleTo keeps the copies that a viewer may see.
func (c copies) visibleTo(viewer account.User) copies {
	return slices.DeleteFunc(slices.Clone(c), func(held itemCopy) bool { return !held.visibleTo(viewer) })
}

// find returns an item with that source's copy first. It fails with [ErrGone] unless the source holds it.
func (v view) find(q db.Querier, sourceID string, id int64) (found copies, _ error) {
	err := v.eachItem(q, id, func(c copies) {
		i := slices.IndexFunc(c, func(held itemCopy) bool { return held.Source == sourceID && held.isOpen() })
		if i >= 0 {
			c[0], c[i] = c[i], c[0]
			found = c
		}
	})
	if err == nil && found == nil {
		return nil, ErrGone
	}
	return found, err
}

// eachItem visits every item once, or with an id only the items that have it. visit must not query.
func (v view) eachItem(q db.Querier, id int64, visit func(copies)) error {
	for _, sources := range v.byServer() {
		if err := eachItemAt(q, sources, id, visit); err != nil {
			return err
		}
	}
	return nil
}

// copiesOf returns the item with that key, or nothing if the view does not hold it.
func (v view) copiesOf(q db.Querier, key Key) (copies, error) {
	server, id := key.split()
	return copiesIn(q, v.only(func(source storedSource) bool { return source.server == server }).sources, id)
}

// byServer groups the sources that may hold the same items. Each list is a group of its own.
func (v view) byServer() (groups [][]storedSource) {
	for _, source := range v.sources {
		if !source.hasItems() {
			continue
		}
		i := slices.IndexFunc(groups, func(group []storedSource) bool { return group[0].server == source.server })
		if i < 0 || source.isList() {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], source)
	}
	return groups
}

// copiesIn returns one item as some sources of one server hold it.
func copiesIn(q db.Querier, sources []storedSource, id int64) (found copies, _ error) {
	err := eachItemAt(q, sources, id, func(c copies) { found = c })
	return found, err
}

// eachItemAt is [view.eachItem] for the sources of one server.
func eachItemAt(q db.Querier, sources []storedSource, id int64, visit func(copies)) error {
	if len(sources) == 1 { // a list can be too long to hold
		return eachStored(q, sources[0].SourceRef, id, func(item storedItem) error {
			visit(copies{{sources[0].SourceRef, sources[0].server, item}})
			return nil
		})
	}
	items := map[int64]copies{}
	for _, source := range sources {
		err := eachStored(q, source.SourceRef, id, func(item storedItem) error {
			items[item.ID] = append(items[item.ID], itemCopy{source.SourceRef, source.server, item})
			return nil
		})
		if err != nil {
			return err
		}
	}
	for _, c := range items {
		visit(c)
	}
	return nil
}

// Member is a person who counts in a group, with the numbers of their own sources.
type Member struct {
	Name string
	Numbers
}

// Members returns the members who count in a group, by name. A person has none.
func (s *Service) Members(group db.ID) ([]Member, error) {
	members, err := account.Members(s.db, group)
	if err != nil {
		return nil, err
	}
	var counting []Member
	for _, member := range members {
		if !member.Counts {
			continue
		}
		numbers, err := s.ownNumbers(member.ID)
		if err != nil {
			return nil, err
		}
		counting = append(counting, Member{member.Name, numbers})
	}
	return counting, nil
}

// ownNumbers counts an account's own list and sources. It reads only the items that two of them may both hold.
func (s *Service) ownNumbers(id db.ID) (Numbers, error) {
	v, err := s.viewOf(s.db, id, s.db.Now())
	if err != nil {
		return Numbers{}, err
	}
	v = v.only(func(source storedSource) bool { return source.Owner == id })
	plain, err := v.plainCounts(s.db)
	if err != nil {
		return Numbers{}, err
	}
	sum := plain.sum()
	for _, sources := range v.byServer() {
		if len(sources) == 1 {
			sum = sum.Plus(sources[0].total).minus(sources[0].plain)
			continue
		}
		if err := eachItemAt(s.db, sources, 0, func(c copies) { sum = sum.Plus(c.counts(v.today)) }); err != nil {
			return Numbers{}, err
		}
	}
	return sum, nil
}
