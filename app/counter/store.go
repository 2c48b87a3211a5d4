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
	if next == old && diff.isEmpty() && share.Arrived.IsZero() {
		return nil
	}
	e := edit{owners: []db.ID{at.Owner}, by: share.By, waited: share.Waited, written: diff.changed, ids: diff.ids()}
	if place != old.place || len(e.ids) > maxLookedUp {
		e.ids = []int64{0}
	}
	e.covers = func(other storedShare) bool {
		return other.place != "" && (other.place == old.place || other.place == next.place)
	}
	switch {
	case share.Fresh:
	case share.Address == "":
		e.from, e.plainArrivals = at, share.Arrived.atLeast(share.Numbers.Plus(-1, old.plain))
	case share.Address == old.address && !old.restored:
		e.mayArrive = func(id int64) bool { return !slices.Contains(share.NotNew, id) }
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
	// added are those of the changed whose id or stamp is new at this address.
	changed, added []Item
	gone           map[int64]Item
}

func compare(q db.Querier, old storedShare, share Share) (difference, error) {
	d := difference{gone: map[int64]Item{}}
	if old.hasItems() {
		err := eachItem(q, old.Origin, 0, func(stored storedItem) error {
			d.gone[stored.ID] = stored.Item
			return nil
		})
		if err != nil {
			return d, err
		}
	}
	for _, item := range share.Items {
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

// Cause says why an item of the lists changes, as far as that decides whom it is news to.
type Cause struct {
	// By is the person who made the change on the pages, and so needs no news of it. It may be zero.
	By db.ID
	// NoNews is true for a deed, an undo and an import, which are news to nobody.
	NoNews bool
}

// Relist replaces one item of the lists, whose ids are unique across accounts.
// Its cost does not grow with a list.
func (s *Service) Relist(tx *db.Tx, old, next Listed, cause Cause) error {
	if old == next {
		return nil
	}
	e := edit{ids: []int64{max(old.ID, next.ID)}, by: cause.By, mayArrive: func(int64) bool { return !cause.NoNews }}
	e.covers = func(share storedShare) bool { return share.Source == List }
	if old.Owner != 0 {
		e.owners = append(e.owners, old.Owner)
	}
	if next.Owner != 0 {
		e.owners, e.written = append(e.owners, next.Owner), []Item{next.Item}
	}
	return s.apply(tx, e, func() error {
		if err := s.addToList(tx, old, -1); err != nil {
			return err
		}
		if old.Owner != 0 && old.Owner != next.Owner {
			if err := deleteItem(tx, Origin{old.Owner, List}, old.ID); err != nil {
				return err
			}
		}
		if next.Owner == 0 {
			return nil
		}
		if err := s.addToList(tx, next, 1); err != nil {
			return err
		}
		return saveItem(tx, Origin{next.Owner, List}, next.Item)
	})
}

// addToList moves the total of an item's list by what the item counts, times a factor.
func (s *Service) addToList(tx *db.Tx, item Listed, factor int64) error {
	if item.Owner == 0 {
		return nil
	}
	var today calendar.Day
	if item.Due != "" {
		day, err := s.dayOf(tx, item.Owner, tx.Now)
		if err != nil {
			return err
		}
		today = day.today
	}
	list, err := loadShare(tx, Origin{item.Owner, List})
	if err != nil {
		return err
	}
	list.total = list.total.Plus(factor, item.Counts(today))
	return list.save(tx)
}
