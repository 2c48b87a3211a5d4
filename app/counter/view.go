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
	// shares come in the order in which they name a thing: the account's own first.
	shares []storedShare
}

func (s *Service) viewOf(q db.Querier, id db.ID, now time.Time) (v view, err error) {
	v.owners, err = account.Parts(q, id)
	if err != nil {
		return v, err
	}
	for _, part := range v.owners {
		shares, err := db.All(q, (*storedShare).fields,
			`SELECT `+shareColumns+` FROM shares WHERE user_id = ? ORDER BY CAST(source AS INTEGER)`, part)
		if err != nil {
			return v, err
		}
		v.shares = append(v.shares, shares...)
	}
	v.day, err = s.dayOf(q, id, now)
	return v, err
}

// only narrows the view to some shares.
func (v view) only(keep func(storedShare) bool) view {
	v.shares = slices.DeleteFunc(slices.Clone(v.shares), func(share storedShare) bool { return !keep(share) })
	return v
}

// share returns the share of an outside source, or the zero value.
func (v view) share(source string) storedShare {
	if i := slices.IndexFunc(v.shares, func(share storedShare) bool { return share.Source == source }); i >= 0 {
		return v.shares[i]
	}
	return storedShare{}
}

// sighting is an item as one source sees it.
type sighting struct {
	Origin
	place string
	storedItem
}

// thing is an item with all its sightings, in the order of the view's shares.
type thing []sighting

func (t thing) key() Key { return keyOf(t[0].place, t[0].ID) }

// counts has the thing once in each number in which any source counts it.
func (t thing) counts(today calendar.Day) (n Numbers) {
	for _, seen := range t {
		n = n.AtLeast(seen.Counts(today))
	}
	return n
}

// thing returns an item with that source's sighting first. It fails with [ErrGone] unless the source holds it.
func (v view) thing(q db.Querier, source string, id int64) (found thing, _ error) {
	err := v.eachThing(q, id, func(t thing) {
		i := slices.IndexFunc(t, func(seen sighting) bool { return seen.Source == source && seen.isOpen() })
		if i >= 0 {
			t[0], t[i] = t[i], t[0]
			found = t
		}
	})
	if err == nil && found == nil {
		return nil, ErrGone
	}
	return found, err
}

// eachThing visits every thing once, or with an id only the things that have it. visit must not query.
func (v view) eachThing(q db.Querier, id int64, visit func(thing)) error {
	for _, shares := range v.byPlace() {
		if err := eachThingAt(q, shares, id, visit); err != nil {
			return err
		}
	}
	return nil
}

// byPlace groups the shares whose items may be the same things. Each list is a group of its own.
func (v view) byPlace() (groups [][]storedShare) {
	for _, share := range v.shares {
		if !share.hasItems() {
			continue
		}
		i := slices.IndexFunc(groups, func(group []storedShare) bool { return group[0].place == share.place })
		if i < 0 || share.Source == List {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], share)
	}
	return groups
}

func eachThingAt(q db.Querier, shares []storedShare, id int64, visit func(thing)) error {
	if len(shares) == 1 { // a list can be too long to hold
		return eachItem(q, shares[0].Origin, id, func(item storedItem) error {
			visit(thing{{shares[0].Origin, shares[0].place, item}})
			return nil
		})
	}
	things := map[int64]thing{}
	for _, share := range shares {
		err := eachItem(q, share.Origin, id, func(item storedItem) error {
			things[item.ID] = append(things[item.ID], sighting{share.Origin, share.place, item})
			return nil
		})
		if err != nil {
			return err
		}
	}
	for _, thing := range things {
		visit(thing)
	}
	return nil
}
