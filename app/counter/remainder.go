package counter

import (
	"encoding/json"
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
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
		sum = sum.Plus(counts)
	}
	return sum
}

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
		listings, err := v.listingsOf(q, sources)
		if err != nil {
			return p, err
		}
		for _, name := range Names {
			p.joinRemainders(name, sources, listings)
		}
	}
	return p, nil
}

// listing has the sorted ids of a source's items in each number, whether they rest or not.
type listing map[Name][]int64

func (l listing) add(item Item, today calendar.Day) {
	item.Rest = ""
	counts := item.Counts(today)
	for _, name := range Names {
		if counts.Get(name) > 0 {
			l[name] = append(l[name], item.ID)
		}
	}
}

// storedListing is a [listing] as JSON. It spares every write the reading of thousands of items for each source.
type storedListing string

// listing returns what to store with a report that has more open items than it lists, and else nothing.
func (report Report) listing(today calendar.Day) storedListing {
	if report.Address == "" || report.Numbers.IsZero() {
		return ""
	}
	l := listing{}
	for _, item := range report.Items {
		l.add(item, today)
	}
	for _, ids := range l {
		slices.Sort(ids)
	}
	text, _ := json.Marshal(l) //nolint:errchkjson // texts and numbers always encode
	return storedListing(text)
}

// listingsOf returns the listing of each of some sources. Those that list the same share one.
func (v view) listingsOf(q db.Querier, sources []storedSource) ([]listing, error) {
	listings := make([]listing, len(sources))
	for i, source := range sources {
		listings[i] = listing{}
		var err error
		twin := slices.IndexFunc(sources[:i], func(other storedSource) bool { return other.listed == source.listed })
		switch {
		case source.plain.IsZero():
			err = eachStored(q, source.SourceRef, 0, func(item storedItem) error {
				listings[i].add(item.Item, v.today)
				return nil
			})
		case source.listed == "": // data of an earlier release has none until the next read
		case twin >= 0:
			listings[i] = listings[twin]
		default:
			err = json.Unmarshal([]byte(source.listed), &listings[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return listings, nil
}

// joinRemainders decides what the sources of one server add to a number beyond their items.
//
// A source lists only so many items. Its remainder is a count without ids, so two remainders cannot be compared:
//   - Sources that list the same items and have equally many more are taken to see the same. That counts once.
//   - If they have only some items in common, the guess is that the largest source sees all that the others do.
//   - If they have none in common, the guess is that they see different things, and the remainders add up.
func (p *plainCounts) joinRemainders(name Name, sources []storedSource, listings []listing) {
	var partial []int // the sources that have a remainder in this number
	var largest int64
	var byPartial, byAll []int64
	for i, source := range sources {
		ids := listings[i][name]
		byAll = union(byAll, ids)
		if remainder := source.plain.Get(name); remainder > 0 {
			partial, byPartial = append(partial, i), union(byPartial, ids)
			largest = max(largest, int64(len(ids))+remainder)
		}
	}
	if len(partial) == 0 {
		return
	}
	overlap := slices.ContainsFunc(partial[1:], func(i int) bool {
		return slices.ContainsFunc(partial, func(j int) bool { return j < i && listings[i].meets(listings[j]) })
	})
	differs := func(i int) bool {
		return len(listings[i][name]) != len(byAll) || int64(len(byAll))+sources[i].plain.Get(name) != largest
	}
	uncertain := slices.ContainsFunc(partial, differs) || !overlap && len(partial) > 1
	remainder := max(largest-int64(len(byPartial)), 0)
	for _, i := range partial {
		at := sources[i].SourceRef
		if uncertain {
			p.uncertain = append(p.uncertain, at)
		}
		if overlap { // the first of them stands for all
			counts := p.of[at]
			*counts.At(name), remainder = remainder, 0
			p.of[at] = counts
		}
	}
}

// meets reports whether two listings have an item in common.
func (l listing) meets(other listing) bool {
	return slices.ContainsFunc(Names, func(name Name) bool {
		return len(union(l[name], other[name])) < len(l[name])+len(other[name])
	})
}

// union joins two sorted lists of ids.
func union(a, b []int64) []int64 {
	if slices.Equal(a, b) {
		return a
	}
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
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

// UncertainSince returns since when the numbers of an account, or for id zero of any, are a guess. They are if a
// source has more open items than it lists, and it cannot be told how many of those another source counts too.
func UncertainSince(q db.Querier, account db.ID) (time.Time, error) {
	return db.Value[time.Time](q, `SELECT min(since) FROM uncertain_counts WHERE ?1 IS NULL OR user_id = ?1`, account)
}
