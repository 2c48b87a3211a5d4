package counter

import (
	"slices"
	"time"

	"zaehlwerk/app/base/db"
)

// plainCounts are what the sources of a view add besides their items, with nothing counted twice.
type plainCounts struct {
	of map[SourceRef]Numbers
	// uncertain are the sources whose plain counts may or may not hold what another source counts too.
	uncertain []SourceRef
}

func (p plainCounts) sum() (sum Numbers) {
	for _, counts := range p.of {
		sum = sum.Plus(1, counts)
	}
	return sum
}

// plainCounts reads items only where a source that has more than it lists is not alone on its server.
func (v view) plainCounts(q db.Querier) (plainCounts, error) {
	p := plainCounts{of: map[SourceRef]Numbers{}}
	v.sources = slices.Concat(v.sources, v.hidden)
	for _, source := range v.sources {
		p.of[source.SourceRef] = v.outsideOtherFolders(source)
	}
	hasRemainder := func(source storedSource) bool { return !source.plain.IsZero() }
	for _, sources := range v.byServer() {
		if len(sources) == 1 || !slices.ContainsFunc(sources, hasRemainder) {
			continue
		}
		var items []copies
		if err := eachItemAt(q, sources, 0, func(c copies) { items = append(items, c) }); err != nil {
			return p, err
		}
		for _, name := range Names {
			v.joinRemainders(&p, name, sources, items)
		}
	}
	return p, nil
}

// joinRemainders decides what the sources of one server add to a number beyond their items.
//
// A remainder has no ids. Sources that list the same items and have equally many more are taken to see the same.
// In any other case the number is uncertain, and the best guess is that the largest source holds the other
// remainders, or, if the sources have no item in common, that they hold nothing of each other.
func (v view) joinRemainders(p *plainCounts, name Name, sources []storedSource, items []copies) {
	listsAll := func(source storedSource) bool { return source.plain.Get(name) == 0 }
	partial := slices.DeleteFunc(slices.Clone(sources), listsAll)
	if len(partial) == 0 {
		return
	}
	listed, listedByAny, listedAtAll, overlap := v.listedBy(partial, name, items)
	var largest int64
	certain := true
	for _, source := range partial {
		largest = max(largest, listed[source.SourceRef]+source.plain.Get(name))
		certain = certain && listed[source.SourceRef] == listedAtAll &&
			source.plain.Get(name) == partial[0].plain.Get(name)
	}
	remainder := max(largest-listedByAny, 0)
	for _, source := range partial {
		if !certain || !overlap && len(partial) > 1 {
			p.uncertain = append(p.uncertain, source.SourceRef)
		}
		if overlap { // the first of them stands for all
			counts := p.of[source.SourceRef]
			*counts.At(name), remainder = remainder, 0
			p.of[source.SourceRef] = counts
		}
	}
}

// listedBy counts the items in a number: those that each of some sources lists, those that any of them lists, and
// all. overlap is true if two of these sources list the same item, in whatever number.
func (v view) listedBy(
	sources []storedSource, name Name, items []copies,
) (byEach map[SourceRef]int64, byAny, all int64, overlap bool) {
	byEach = map[SourceRef]int64{}
	for _, source := range sources {
		byEach[source.SourceRef] = 0
	}
	for _, c := range items {
		all += c.counts(v.today).Get(name)
		var holders, counted int64
		for _, held := range c {
			if _, among := byEach[held.SourceRef]; among {
				counts := held.Counts(v.today).Get(name)
				byEach[held.SourceRef] += counts
				holders, counted = holders+1, max(counted, counts)
			}
		}
		byAny, overlap = byAny+counted, overlap || holders > 1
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
