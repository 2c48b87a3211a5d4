package counter

import (
	"fmt"
	"maps"
	"slices"

	"zaehlwerk/app/base/db"
)

// maxLookedUp is how many changed items are looked up one by one. For more, it is quicker to read all.
const maxLookedUp = 200

// Set stores what a source knows, in place of what it knew. If that is the same, it writes nothing.
func (s *Service) Set(tx *db.Tx, share Share) error {
	if len(share.Items) > 0 && share.Address == "" {
		return fmt.Errorf("the items of source %s have no address", share.Source)
	}
	at := Origin{share.UserID, share.Source}
	old, err := loadShare(tx, at)
	if err != nil {
		return err
	}
	diff, err := compare(tx, old, share)
	if err != nil {
		return err
	}
	share.Items = diff.items
	if share.Address != old.address {
		diff.added = share.Items
	}
	place, err := s.locate(tx, share, diff.added)
	if err != nil {
		return err
	}
	if place != old.place { // it may have moved there just now
		old, err = loadShare(tx, at)
		if err != nil {
			return err
		}
	}
	next := storedShare{
		Origin: at, total: old.total, plain: share.Numbers, address: share.Address, place: place,
		folder: share.Folder, files: share.Files.stored(),
	}
	news, err := s.filterFor(tx, old, share, diff)
	if err != nil || next == old && diff.isEmpty() && news.newFiles.IsZero() {
		return err
	}
	e := edit{owners: []db.ID{at.Owner}, news: news, waited: share.Waited, written: diff.changed, ids: diff.ids()}
	if place != old.place || len(e.ids) > maxLookedUp {
		e.ids = []int64{0}
	}
	e.covers = func(other storedShare) bool {
		return other.place != "" && (other.place == old.place || other.place == next.place)
	}
	return s.apply(tx, e, func() error {
		next.total, err = s.totalOf(tx, share)
		if err != nil {
			return err
		}
		if err := diff.save(tx, at); err != nil {
			return err
		}
		return next.save(tx)
	})
}

func (s *Service) totalOf(tx *db.Tx, share Share) (Numbers, error) {
	total := share.Numbers
	if len(share.Items) == 0 {
		return total, nil
	}
	day, err := s.dayOf(tx, share.UserID, tx.Now)
	for _, item := range share.Items {
		total = total.Plus(1, item.Counts(day.today))
	}
	return total, err
}

// difference is what turns a share's stored items into its new ones.
type difference struct {
	// items are all the new ones, with the rests that they had.
	items []Item
	// newest is the highest id among the stored ones.
	newest int64
	// added are those of the changed whose id or stamp is new at this address.
	changed, added []Item
	gone           map[int64]Item
}

func compare(q db.Querier, old storedShare, share Share) (difference, error) {
	d := difference{gone: map[int64]Item{}}
	if old.hasItems() {
		err := eachItem(q, old.Origin, 0, func(stored storedItem) error {
			d.gone[stored.ID], d.newest = stored.Item, max(d.newest, stored.ID)
			return nil
		})
		if err != nil {
			return d, err
		}
	}
	for _, item := range share.Items {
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

func (d difference) save(tx *db.Tx, at Origin) error {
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
	from, to := Origin{old.Owner, List}, Origin{next.Owner, List}
	e := edit{ids: []int64{max(old.ID, next.ID)}, news: newsFilter{Cause: cause}, covers: storedShare.isList}
	if old.Owner != 0 {
		e.owners = append(e.owners, old.Owner)
		old.Item, err = findItem(tx, from, old.ID) // with its rest
		if err != nil {
			return err
		}
	}
	if next.Owner != 0 {
		next.Item = next.keeping(old.Item)
		e.owners, e.written = append(e.owners, next.Owner), []Item{next.Item}
	}
	return s.apply(tx, e, func() error {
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
	at := Origin{owner, List}
	e := edit{owners: []db.ID{owner}, ids: []int64{0}, written: items, news: newsFilter{Cause: Cause{NoNews: true}}}
	e.covers = func(share storedShare) bool { return share.Origin == at }
	return s.apply(tx, e, func() error {
		list, err := loadShare(tx, at)
		if err != nil {
			return err
		}
		list.total, err = s.totalOf(tx, Share{UserID: owner, Numbers: list.total, Items: items})
		if err != nil {
			return err
		}
		if err := (difference{changed: items}).save(tx, at); err != nil {
			return err
		}
		return list.save(tx)
	})
}

// amend changes what some sources hold of one item, without a report from them. That is no news.
func (s *Service) amend(tx *db.Tx, t thing, change func(Item) Item) error {
	if len(t) == 0 {
		return nil
	}
	e := edit{ids: []int64{t[0].ID}, news: newsFilter{Cause: Cause{NoNews: true}}}
	e.covers = func(share storedShare) bool { return share.place == t[0].place }
	for _, seen := range t {
		e.owners, e.written = append(e.owners, seen.Owner), append(e.written, change(seen.Item))
	}
	return s.apply(tx, e, func() error {
		for i, seen := range t {
			if err := s.replaceItem(tx, seen.Origin, seen.Item, e.written[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// replaceItem writes one item, and moves its source's total along. The zero Item on either side adds or deletes.
func (s *Service) replaceItem(tx *db.Tx, at Origin, old, next Item) error {
	if at.Owner == 0 {
		return nil
	}
	day, err := s.dayOf(tx, at.Owner, tx.Now)
	if err != nil {
		return err
	}
	share, err := loadShare(tx, at)
	if err != nil {
		return err
	}
	share.total = share.total.Plus(-1, old.Counts(day.today)).Plus(1, next.Counts(day.today))
	if err := share.save(tx); err != nil {
		return err
	}
	if next.ID == 0 {
		return deleteItem(tx, at, old.ID)
	}
	return saveItem(tx, at, next)
}
