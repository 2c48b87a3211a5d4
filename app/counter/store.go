package counter

import (
	"fmt"
	"maps"
	"slices"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
)

// maxLookedUp is how many changed items are looked up one by one. For more, it is quicker to read all.
const maxLookedUp = 200

// Set stores what a source knows, in place of what it knew. If that is the same, it writes nothing.
func (s *Service) Set(tx *db.Tx, report Report) error {
	if len(report.Items) > 0 && report.Address == "" {
		return fmt.Errorf("the items of source %s have no address", report.Source)
	}
	at := SourceRef{report.UserID, report.Source}
	old, err := loadSource(tx, at)
	if err != nil {
		return err
	}
	diff, err := compare(tx, old, report)
	if err != nil {
		return err
	}
	report.Items = diff.items
	if report.Address != old.address {
		diff.added = report.Items
	}
	server, err := s.locate(tx, report, diff.added)
	if err != nil {
		return err
	}
	if server != old.server { // it may have moved there just now
		old, err = loadSource(tx, at)
		if err != nil {
			return err
		}
	}
	var today calendar.Day
	if report.Address != "" { // only items need it
		if today, err = s.Today(tx, at.Owner, tx.Now); err != nil {
			return err
		}
	}
	next := storedSource{
		SourceRef: at, total: old.total, plain: report.Numbers, address: report.Address, server: server,
		folder: report.Folder, files: report.Files.stored(), listed: report.listing(today),
	}
	news, err := s.filterFor(tx, old, report, diff)
	if err != nil || next == old && diff.isEmpty() && news.newFiles.plain.IsZero() {
		return err
	}
	u := update{owners: []db.ID{at.Owner}, news: news, waited: report.Waited, written: diff.changed, ids: diff.ids()}
	if server != old.server || len(u.ids) > maxLookedUp {
		u.ids = []int64{0}
	}
	u.covers = func(other storedSource) bool {
		return other.server != "" && (other.server == old.server || other.server == next.server)
	}
	return s.apply(tx, u, func() error {
		next.total = report.Numbers.WithItems(report.Items, today)
		if err := diff.save(tx, at); err != nil {
			return err
		}
		return next.save(tx)
	})
}

// difference is what turns a source's stored items into its new ones.
type difference struct {
	// items are all the new ones, with the rests that they had.
	items []Item
	// newest is the highest id among the stored ones.
	newest int64
	// added are those of the changed whose id or stamp is new at this address.
	changed, added []Item
	gone           map[int64]Item
}

func compare(q db.Querier, old storedSource, report Report) (difference, error) {
	d := difference{gone: map[int64]Item{}}
	if old.hasItems() {
		err := eachStored(q, old.SourceRef, 0, func(stored storedItem) error {
			d.gone[stored.ID], d.newest = stored.Item, max(d.newest, stored.ID)
			return nil
		})
		if err != nil {
			return d, err
		}
	}
	for _, item := range report.Items {
		item = item.keeping(d.gone[item.ID])
		d.items = append(d.items, item)
		if d.gone[item.ID] != item {
			d.changed = append(d.changed, item)
		}
		if d.gone[item.ID].Stamp != item.Stamp {
			d.added = append(d.added, item)
		}
		delete(d.gone, item.ID)
	}
	return d, nil
}

func (d difference) isEmpty() bool { return len(d.changed) == 0 && len(d.gone) == 0 }

func (d difference) ids() []int64 {
	ids := slices.Collect(maps.Keys(d.gone))
	for _, item := range d.changed {
		ids = append(ids, item.ID)
	}
	return ids
}

func (d difference) save(tx *db.Tx, at SourceRef) error {
	for id := range d.gone {
		if err := deleteItem(tx, at, id); err != nil {
			return err
		}
	}
	for _, item := range d.changed {
		if err := saveItem(tx, at, item); err != nil {
			return err
		}
	}
	return nil
}

// Listed is an open item on an account's list. The zero value is none.
type Listed struct {
	Owner db.ID
	Item
}

// Relist replaces one item of the lists, whose ids are unique across accounts.
// Its cost does not grow with a list.
func (s *Service) Relist(tx *db.Tx, old, next Listed, cause Cause) (err error) {
	if old == next {
		return nil
	}
	from, to := SourceRef{old.Owner, List}, SourceRef{next.Owner, List}
	u := update{ids: []int64{max(old.ID, next.ID)}, news: newsFilter{Cause: cause}, onList: true}
	u.covers = func(source storedSource) bool { return source.SourceRef == from || source.SourceRef == to }
	if old.Owner != 0 {
		u.owners = append(u.owners, old.Owner)
		old.Item, err = findItem(tx, from, old.ID) // with its rest
		if err != nil {
			return err
		}
	}
	if next.Owner != 0 {
		next.Item = next.keeping(old.Item)
		u.owners, u.written = append(u.owners, next.Owner), []Item{next.Item}
	}
	return s.apply(tx, u, func() error {
		if from == to {
			return s.replaceItem(tx, to, old.Item, next.Item)
		}
		if err := s.replaceItem(tx, from, old.Item, Item{}); err != nil {
			return err
		}
		return s.replaceItem(tx, to, Item{}, next.Item)
	})
}

// ListAll adds many new items to an account's list at once, as an import does. They are no news.
func (s *Service) ListAll(tx *db.Tx, owner db.ID, items []Item) error {
	at := SourceRef{owner, List}
	u := update{owners: []db.ID{owner}, ids: []int64{0}, written: items, news: newsFilter{Cause: Cause{NoNews: true}}}
	u.covers = func(source storedSource) bool { return source.SourceRef == at }
	u.onList = true
	return s.apply(tx, u, func() error {
		list, err := loadSource(tx, at)
		if err != nil {
			return err
		}
		today, err := s.Today(tx, owner, tx.Now)
		if err != nil {
			return err
		}
		list.total = list.total.WithItems(items, today)
		if err := (difference{changed: items}).save(tx, at); err != nil {
			return err
		}
		return list.save(tx)
	})
}

// amend changes what some sources hold of one item, without a report from them. That is no news.
func (s *Service) amend(tx *db.Tx, c copies, change func(itemCopy) Item) error {
	if len(c) == 0 {
		return nil
	}
	u := update{ids: []int64{c[0].ID}, news: newsFilter{Cause: Cause{NoNews: true}}}
	u.covers = func(source storedSource) bool { return source.server == c[0].server }
	for _, held := range c {
		u.owners, u.written = append(u.owners, held.Owner), append(u.written, change(held))
	}
	return s.apply(tx, u, func() error {
		for i, held := range c {
			if err := s.replaceItem(tx, held.SourceRef, held.Item, u.written[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// replaceItem writes one item, and moves its source's total along. The zero Item on either side adds or deletes.
func (s *Service) replaceItem(tx *db.Tx, at SourceRef, old, next Item) error {
	if at.Owner == 0 {
		return nil
	}
	day, err := s.dayOf(tx, at.Owner, tx.Now)
	if err != nil {
		return err
	}
	source, err := loadSource(tx, at)
	if err != nil {
		return err
	}
	source.total = source.total.minus(old.Counts(day.today)).Plus(next.Counts(day.today))
	if err := source.save(tx); err != nil {
		return err
	}
	if next.ID == 0 {
		return deleteItem(tx, at, old.ID)
	}
	return saveItem(tx, at, next)
}
