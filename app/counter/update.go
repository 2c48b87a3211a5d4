package counter

import (
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// update describes a write to sources or items. An account's numbers then move by
// the difference that it makes, so only the items that it can touch are read.
type update struct {
	// owners are the accounts whose sources are written to.
	owners []db.ID
	// covers chooses the sources whose items may count otherwise, and ids those items. The id zero stands for all.
	covers func(storedSource) bool
	ids    []int64
	// written are the items that are new or changed.
	written []Item
	// onList is true for a write to entries. That leaves all plain counts as they are, so they are not read.
	onList bool

	news   newsFilter
	waited bool
}

// subtotal is what an account counts of the items that an update can touch, with its plain counts.
type subtotal struct {
	view
	plain plainCounts
	sum   Numbers
	items map[Key]Numbers
}

// apply runs write, and brings every account that the owners' sources count for up to date.
func (s *Service) apply(tx *db.Tx, u update, write func() error) error {
	viewers, err := viewersOf(tx, u.owners)
	if err != nil {
		return err
	}
	before := make([]subtotal, len(viewers))
	for i, viewer := range viewers {
		before[i], err = s.subtotal(tx, viewer, u)
		if err != nil {
			return err
		}
	}
	if err := write(); err != nil {
		return err
	}
	for _, earlier := range before {
		if err := s.updateNumbers(tx, u, earlier); err != nil {
			return err
		}
	}
	return nil
}

// viewersOf returns the accounts that any of the owners' sources count for.
func viewersOf(q db.Querier, owners []db.ID) (viewers []db.ID, _ error) {
	for _, owner := range owners {
		more, err := account.CountedBy(q, owner)
		if err != nil {
			return nil, err
		}
		viewers = append(viewers, more...)
	}
	slices.Sort(viewers)
	return slices.Compact(viewers), nil
}

func (s *Service) subtotal(tx *db.Tx, viewer db.ID, u update) (subtotal, error) {
	v, err := s.viewOf(tx, viewer, tx.Now)
	if err != nil {
		return subtotal{}, err
	}
	if v.outdated { // midnight comes first, or it would take what is written for a deadline that has moved on
		if err := s.recount(tx, viewer); err != nil {
			return subtotal{}, err
		}
		if v, err = s.viewOf(tx, viewer, tx.Now); err != nil {
			return subtotal{}, err
		}
	}
	sub := subtotal{view: v, items: map[Key]Numbers{}}
	if !u.onList {
		sub.plain, err = v.plainCounts(tx)
		if err != nil {
			return sub, err
		}
		sub.sum = sub.plain.sum()
	}
	covered := v.only(u.covers)
	for _, id := range u.ids {
		err := covered.eachItem(tx, id, func(c copies) {
			counts := c.counts(v.today)
			sub.sum = sub.sum.Plus(counts)
			sub.items[c.key()] = counts
		})
		if err != nil {
			return subtotal{}, err
		}
	}
	return sub, nil
}

func (s *Service) updateNumbers(tx *db.Tx, u update, before subtotal) error {
	after, err := s.subtotal(tx, before.account, u)
	if err != nil {
		return err
	}
	counters, err := Read(tx, after.account)
	if err != nil {
		return err
	}
	change := Change{UserID: after.account, Before: counters.Numbers, By: u.news.By, Waited: u.waited}
	change.Arrivals = u.news.arrivals(before, after)
	change.After = counters.Plus(after.sum).minus(before.sum)
	if err := s.noteDates(tx, after.day, u.written); err != nil {
		return err
	}
	if !u.onList {
		if err := after.plain.noteCertainty(tx, after.account); err != nil {
			return err
		}
	}
	return s.publish(tx, change)
}
