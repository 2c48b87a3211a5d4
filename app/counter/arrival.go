package counter

import (
	"strconv"
	"strings"
	"time"

	"zaehlwerk/app/base/db"
)

// Key names an item for as long as any source holds it.
type Key string

func keyOf(place string, id int64) Key { return Key(strconv.FormatInt(id, 10) + "@" + place) }

func (k Key) split() (place string, id int64) {
	number, place, _ := strings.Cut(string(k), "@")
	return place, int64(db.ParseID(number))
}

// Arrival is something that counts in a number in which it did not count
// before: an unknown item, a deadline that has moved on, or more of a plain count.
type Arrival struct {
	// Key is empty for plain counts.
	Key Key
	// In is how much it newly adds to each number.
	In Numbers
}

// Arrived sums the change's arrivals. It can be more than the numbers' rise, as other things may have left.
func (c Change) Arrived() (sum Numbers) {
	for _, arrival := range c.Arrivals {
		sum = sum.Plus(1, arrival.In)
	}
	return sum
}

// withArrival adds to a list of arrivals whatever has risen from before to after.
func withArrival(arrivals []Arrival, key Key, before, after Numbers) []Arrival {
	rise := after.Plus(-1, before).atLeast(Numbers{})
	if rise.IsZero() {
		return arrivals
	}
	return append(arrivals, Arrival{key, rise})
}

// Counting returns what items count for an account at now. One that is gone counts nothing.
func (s *Service) Counting(q db.Querier, account db.ID, now time.Time, keys []Key) (map[Key]Numbers, error) {
	v, err := s.viewOf(q, account, now)
	if err != nil {
		return nil, err
	}
	counts := map[Key]Numbers{}
	for _, key := range keys {
		place, id := key.split()
		if id == 0 {
			continue
		}
		there := v.only(func(share storedShare) bool { return share.place == place })
		if err := there.eachThing(q, id, func(t thing) { counts[key] = t.counts(v.today) }); err != nil {
			return nil, err
		}
	}
	return counts, nil
}
