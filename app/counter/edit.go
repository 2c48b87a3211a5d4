package counter

import (
	"errors"
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// edit describes a write to shares or items. An account's numbers then move by
// the difference that it makes, so only the items that it can touch are read.
type edit struct {
	// owners are the accounts whose parts are written to.
	owners []db.ID
	// covers chooses the shares whose items may count otherwise, and ids those items. The id zero stands for all.
	covers func(storedShare) bool
	ids    []int64
	// written are the items that are new or changed.
	written []Item

	news   newsFilter
	waited bool
}

// tally is what the part of a view that an edit can touch counts.
type tally struct {
	view
	plain plainCounts
	sum   Numbers
	items map[Key]Numbers
}

// apply runs write, and brings every account that the owners' parts count for up to date.
func (s *Service) apply(tx *db.Tx, e edit, write func() error) error {
	viewers, err := viewersOf(tx, e.owners)
	if err != nil {
		return err
	}
	before := make([]tally, len(viewers))
	for i, viewer := range viewers {
		before[i], err = s.tally(tx, viewer, e)
		if err != nil {
			return err
		}
	}
	if err := write(); err != nil {
		return err
	}
	for _, earlier := range before {
		if err := s.settle(tx, e, earlier); err != nil {
			return err
		}
	}
	return nil
}

// viewersOf returns the accounts that any of the owners' parts count for.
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

func (s *Service) tally(tx *db.Tx, viewer db.ID, e edit) (tally, error) {
	v, err := s.viewOf(tx, viewer, tx.Now)
	if err != nil {
		return tally{}, err
	}
	plain, err := v.plainCounts(tx)
	if err != nil {
		return tally{}, err
	}
	t := tally{view: v, plain: plain, sum: plain.sum(), items: map[Key]Numbers{}}
	covered := v.only(e.covers)
	for _, id := range e.ids {
		err := covered.eachThing(tx, id, func(thing thing) {
			counts := thing.counts(v.today)
			t.sum = t.sum.Plus(1, counts)
			t.items[thing.key()] = counts
		})
		if err != nil {
			return tally{}, err
		}
	}
	return t, nil
}

func (s *Service) settle(tx *db.Tx, e edit, before tally) error {
	after, err := s.tally(tx, before.account, e)
	if err != nil {
		return err
	}
	counters, err := Read(tx, after.account)
	if err != nil {
		return err
	}
	change := Change{UserID: after.account, Before: counters.Numbers, By: e.news.By, Waited: e.waited}
	change.Arrivals = e.news.arrivals(before, after)
	if after.outdated { // midnight has passed, and its own turn is still to come
		err = s.countAll(tx, after.view, &change)
	} else {
		change.After = counters.Plus(1, after.sum).Plus(-1, before.sum)
		err = errors.Join(s.noteDates(tx, after.day, e.written), after.plain.noteCertainty(tx, after.account))
	}
	if err != nil {
		return err
	}
	return s.publish(tx, change)
}
