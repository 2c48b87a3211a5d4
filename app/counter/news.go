package counter

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// This file alone decides what is news. Sources report what is there, and phones and alerts take its word.
//
// News is whatever counts in a number in which it did not count before, except for
//   - a deed, its undo, and an import,
//   - what the viewer did themselves on the pages,
//   - the first read after a source was added, edited or restored, and joining a group,
//   - an item that was open all along, but lay beyond the limit of those that a source lists.

// Key names an item for as long as any source holds it.
type Key string

func keyOf(server string, id int64) Key { return Key(strconv.FormatInt(id, 10) + "@" + server) }

func (k Key) split() (server string, id int64) {
	number, server, _ := strings.Cut(string(k), "@")
	return server, int64(db.ParseID(number))
}

// Arrival is one piece of news: an unknown item, a deadline that has moved on, or more of a plain count.
type Arrival struct {
	// Key is empty for plain counts.
	Key Key
	// In is how much it newly adds to each number.
	In Numbers
	// Rested is the day on which the item's rest has ended, if it has. In may then be zero.
	Rested calendar.Day
}

// Arrived sums the change's arrivals. It can be more than the numbers' rise, as other things may have left.
func (c Change) Arrived() (sum Numbers) {
	for _, arrival := range c.Arrivals {
		sum = sum.Plus(arrival.In)
	}
	return sum
}

// Cause says why something changes, as far as that decides whom it is news to.
type Cause struct {
	// By is the person who made the change on the pages, and so needs no news of it. It may be zero.
	By db.ID
	// NoNews is true for a deed, an undo and an import, which are news to nobody.
	NoNews bool
}

// newsFilter tells the news in one write from the rest. The zero value takes every rise for news.
type newsFilter struct {
	Cause
	// handled are the items that people have just done something to.
	handled []int64
	// A source lists only so many items, and unlisted counts those beyond that limit. While there are any, an
	// unknown id below newest, the highest so far, has not arrived. It was there, and a tick has made room for it.
	unlisted Numbers
	newest   int64
	// newFiles is the source's folder with just the files that it did not have before, however many have left it.
	newFiles storedSource
}

// filterFor returns the filter for a source's report.
func (s *Service) filterFor(tx *db.Tx, old storedSource, report Report, diff difference) (f newsFilter, err error) {
	f.newFiles = s.newFiles(tx, old.SourceRef, report)
	f.NoNews = report.Fresh || old.restored || report.Address != old.address
	if f.NoNews || len(diff.changed) == 0 {
		return f, nil
	}
	f.unlisted, f.newest = old.plain, diff.newest
	f.handled, err = db.All(tx, db.Column[int64], `SELECT item FROM deeds INDEXED BY deeds_by_item
		WHERE item IN (SELECT value FROM json_each(?)) AND at > ? AND reversal != ''
		AND address IN (SELECT address FROM reports WHERE server = ?)`,
		db.JSON(new(diff.ids())), calendar.Sooner(report.Since, tx.Now.Add(-JustNow)), old.server)
	for key := range s.busy.Snapshot() { // the server may show a deed before it is stored
		if server, id := key.split(); server == old.server {
			f.handled = append(f.handled, id)
		}
	}
	return f, err
}

// arrivals compares what an account counted before a write with what it counts after it.
func (f newsFilter) arrivals(before, after subtotal) (arrivals []Arrival) {
	if f.NoNews || f.By == after.account {
		return nil
	}
	// What the sum has risen by, less what items account for, is more of a plain count.
	nameless := after.sum.minus(before.sum)
	for key, counts := range after.items {
		earlier, wasKnown := before.items[key]
		rise := counts.Over(earlier)
		nameless = nameless.minus(rise)
		_, id := key.split()
		if !wasKnown && id < f.newest {
			rise = rise.Over(f.unlisted)
		}
		if !rise.IsZero() && !slices.Contains(f.handled, id) {
			arrivals = append(arrivals, Arrival{Key: key, In: rise})
		}
	}
	// A new file is news even if another has left, unless a folder around this one tells of it.
	nameless = nameless.AtLeast(after.outsideOtherFolders(f.newFiles))
	if !nameless.IsZero() {
		arrivals = append(arrivals, Arrival{In: nameless})
	}
	return arrivals
}

// overnight returns what has become of an item between two days, and whether that is news.
func (c copies) overnight(viewer account.User, then, today calendar.Day) (_ Arrival, isNews bool) {
	rise, rested := c.counts(today).Over(c.counts(then)), c.restEnded(then, today)
	if viewer.IsGroup { // its row can rest while a member's own source goes on counting the item
		rested = cmp.Or(rested, c.visibleTo(viewer).restEnded(then, today))
	}
	if rise.IsZero() && rested == "" {
		return Arrival{}, false
	}
	return Arrival{c.key(), rise, rested}, true
}

// Fingerprints recognise a folder's files without keeping their names. A file is known by the
// hash of its name, which outlasts a change, or by that of its stamp, which outlasts renaming.
type Fingerprints struct {
	Names, Stamps []uint64
	// Endings has each file's key in [Files.ByEnding], if it has one.
	Endings []string
}

// newFiles counts the files of a report that its source did not have the time before. It remembers
// them in memory only, so after a start it finds none, and the rise of the count is all the news.
func (s *Service) newFiles(tx *db.Tx, at SourceRef, report Report) storedSource {
	found, byEnding := storedSource{SourceRef: at, folder: report.Folder}, map[string]int64{}
	if report.Folder == "" {
		s.files.Delete(at)
		return found
	}
	now := report.Fingerprints
	if before, wasRead := s.files.Load(at); wasRead {
		for i := range now.Names {
			_, knownName := slices.BinarySearch(before.Names, now.Names[i])
			_, knownStamp := slices.BinarySearch(before.Stamps, now.Stamps[i])
			if !knownName && !knownStamp {
				*found.plain.At(report.Folder.countsIn())++
				byEnding[now.Endings[i]]++
			}
		}
	}
	found.files = Files{ByEnding: byEnding}.stored()
	sorted := Fingerprints{
		Names: slices.Sorted(slices.Values(now.Names)), Stamps: slices.Sorted(slices.Values(now.Stamps)),
	}
	tx.AfterCommit(func() { s.files.Store(at, sorted) })
	return found
}

// Counting returns what items count for an account at now. One that is gone counts nothing.
func (s *Service) Counting(q db.Querier, account db.ID, now time.Time, keys []Key) (map[Key]Numbers, error) {
	v, err := s.viewOf(q, account, now)
	if err != nil {
		return nil, err
	}
	counts := map[Key]Numbers{}
	for _, key := range keys {
		c, err := v.copiesOf(q, key)
		if err != nil {
			return nil, err
		}
		counts[key] = c.counts(v.today)
	}
	return counts, nil
}
