package counter

import (
	"slices"
	"time"

	"zaehlwerk/app/base/db"
)

// plainCounts are what the shares of a view add besides their items, with nothing counted twice.
type plainCounts struct {
	of map[Origin]Numbers
	// uncertain are the shares whose plain counts may or may not hold what another share counts too.
	uncertain []Origin
}

func (p plainCounts) sum() (sum Numbers) {
	for _, counts := range p.of {
		sum = sum.Plus(1, counts)
	}
	return sum
}

// plainCounts reads items only where a share that has more than it lists is not alone at its place.
func (v view) plainCounts(q db.Querier) (plainCounts, error) {
	p := plainCounts{of: map[Origin]Numbers{}}
	for _, share := range v.shares {
		p.of[share.Origin] = v.outsideOtherFolders(share)
	}
	hasRemainder := func(share storedShare) bool { return !share.plain.IsZero() }
	for _, shares := range v.byPlace() {
		if len(shares) == 1 || !slices.ContainsFunc(shares, hasRemainder) {
			continue
		}
		var things []thing
		if err := eachThingAt(q, shares, 0, func(t thing) { things = append(things, t) }); err != nil {
			return p, err
		}
		for _, name := range Names {
			v.joinRemainders(&p, name, shares, things)
		}
	}
	return p, nil
}

// joinRemainders decides what the shares of one place add to a number beyond their items.
//
// A remainder has no ids. Shares that list the same items and have equally many more are taken to see the same.
// In any other case the number is uncertain, and the best guess is that the largest share holds the other
// remainders, or, if the shares have no item in common, that they hold nothing of each other.
func (v view) joinRemainders(p *plainCounts, name Name, shares []storedShare, things []thing) {
	listsAll := func(share storedShare) bool { return share.plain.Get(name) == 0 }
	partial := slices.DeleteFunc(slices.Clone(shares), listsAll)
	if len(partial) == 0 {
		return
	}
	listed, listedByAny, listedAtAll, overlap := v.listedBy(partial, name, things)
	var largest int64
	certain := true
	for _, share := range partial {
		largest = max(largest, listed[share.Origin]+share.plain.Get(name))
		certain = certain && listed[share.Origin] == listedAtAll && share.plain.Get(name) == partial[0].plain.Get(name)
	}
	remainder := max(largest-listedByAny, 0)
	for _, share := range partial {
		if !certain || !overlap && len(partial) > 1 {
			p.uncertain = append(p.uncertain, share.Origin)
		}
		if overlap { // the first of them stands for all
			counts := p.of[share.Origin]
			*counts.At(name), remainder = remainder, 0
			p.of[share.Origin] = counts
		}
	}
}

// listedBy counts the things in a number: those that each of some shares lists, those that any of them lists, and
// all. overlap is true if two of these shares list the same thing, in whatever number.
func (v view) listedBy(
	shares []storedShare, name Name, things []thing,
) (byEach map[Origin]int64, byAny, all int64, overlap bool) {
	byEach = map[Origin]int64{}
	for _, share := range shares {
		byEach[share.Origin] = 0
	}
	for _, t := range things {
		all += t.counts(v.today).Get(name)
		var sightings, counted int64
		for _, seen := range t {
			if _, among := byEach[seen.Origin]; among {
				counts := seen.Counts(v.today).Get(name)
				byEach[seen.Origin] += counts
				sightings, counted = sightings+1, max(counted, counts)
			}
		}
		byAny, overlap = byAny+counted, overlap || sightings > 1
	}
	return byEach, byAny, all, overlap
}

// noteCertainty stores since when an account's numbers are a guess. It writes only when that changes.
func (p plainCounts) noteCertainty(tx *db.Tx, account db.ID) error {
	since, err := UncertainSince(tx, account)
	switch {
	case err != nil || since.IsZero() == (len(p.uncertain) == 0):
		return err
	case since.IsZero():
		return tx.Exec(`INSERT INTO uncertain_counts (user_id, since) VALUES (?, ?)`, account, tx.Now)
	}
	return tx.Exec(`DELETE FROM uncertain_counts WHERE user_id = ?`, account)
}

// UncertainSince returns since when an account's numbers are a guess, or the zero time. They are if a source has
// more open items than it lists, and it cannot be told how many of those another source counts too.
func UncertainSince(q db.Querier, account db.ID) (time.Time, error) {
	return db.Value[time.Time](q, `SELECT min(since) FROM uncertain_counts WHERE user_id = ?`, account)
}

// AnyUncertainSince is the earliest [UncertainSince] of all accounts.
func AnyUncertainSince(q db.Querier) (time.Time, error) {
	return db.Value[time.Time](q, `SELECT min(since) FROM uncertain_counts`)
}
