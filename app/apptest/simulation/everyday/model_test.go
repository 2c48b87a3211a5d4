package everyday_test

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// day counts from 1970. Zero is no date.
type day int

func dayOf(t time.Time) day {
	return day(time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC).Unix() / 86400)
}

func (d day) date() time.Time { return time.Unix(int64(d)*86400, 0).UTC() }

func (d day) String() string {
	if d == 0 {
		return ""
	}
	return d.date().Format(time.DateOnly)
}

// numbers are new mail, to do, upcoming and overdue.
type numbers [4]int

var numberNames = []string{"neuePost", "zuErledigen", "anstehend", "ueberfaellig"}

func combine(a, b numbers, with func(a, b int) int) numbers {
	for i := range a {
		a[i] = with(a[i], b[i])
	}
	return a
}

func (n numbers) plus(o numbers) numbers { return combine(n, o, func(a, b int) int { return a + b }) }
func (n numbers) over(o numbers) numbers {
	return combine(n, o, func(a, b int) int { return max(a-b, 0) })
}
func (n numbers) or(o numbers) numbers { return combine(n, o, func(a, b int) int { return max(a, b) }) }
func (n numbers) and(o numbers) numbers {
	return combine(n, o, func(a, b int) int { return min(a, b) })
}

type account int

const (
	anna account = iota
	ben
	cem
	home
	club
	nobody
)

var (
	people   = []account{anna, ben, cem}
	groups   = []account{home, club}
	accounts = slices.Concat(people, groups)
)

func (a account) String() string { return []string{"anna", "ben", "cem", "Haushalt", "Verein", "-"}[a] }

func (a account) isGroup() bool { return a >= home }

type standing int

const (
	outside standing = iota
	member
	counting // a member whose part counts for the group
)

// thing is a letter, to-do or deadline, however many sources hold it.
type thing struct {
	kind   string
	number int
}

const (
	anEntry   = "entry"
	aDocument = "document"
	aFile     = "file"
)

func (t thing) String() string { return fmt.Sprint(t.kind, " ", t.number) }

// item is a thing as one list or source holds it.
type item struct {
	thing
	owner account
	// source is a [source.serial], or zero for a list.
	source int
	title  string

	mail, toDo, repeats bool
	due, rest           day
	lead                int
}

// isOpen is false for what a deed has left of an item in a source that is cut off.
func (i item) isOpen() bool { return i.mail || i.toDo || i.due != 0 }

func (i item) counts(today day) (n numbers) {
	isClose := i.due != 0 && int(i.due-today) <= i.lead
	if i.rest > today || i.repeats && !isClose {
		return n
	}
	for number, counts := range []bool{i.mail, i.toDo, isClose && i.due >= today, isClose && i.due < today} {
		if counts {
			n[number] = 1
		}
	}
	return n
}

// row is a thing as an account has it. The first item gives it its title and date.
type row []item

func (r row) counts(today day) (n numbers) {
	for _, i := range r {
		n = n.or(i.counts(today))
	}
	return n
}

// restsUntil is zero unless every source lets the thing rest.
func (r row) restsUntil(today day) day {
	until := slices.MinFunc(r, func(a, b item) int { return int(a.rest - b.rest) }).rest
	if until <= today {
		return 0
	}
	return until
}

func (r row) earliest() (due day) {
	for _, i := range r {
		if i.due != 0 && (due == 0 || i.due < due) {
			due = i.due
		}
	}
	return due
}

// stored is what the app has stored, and so what a restore brings back.
type stored struct {
	today     day
	standings [nobody][home]standing // by group, then by person
	entries   []entry
	sources   []source
	deeds     []deed
	untold    []untold // by phone
}

func (s stored) clone() stored {
	s.entries, s.deeds = slices.Clone(s.entries), slices.Clone(s.deeds)
	s.sources, s.untold = slices.Clone(s.sources), slices.Clone(s.untold)
	for i := range s.sources {
		s.sources[i].items = maps.Clone(s.sources[i].items)
		s.sources[i].missed = slices.Clone(s.sources[i].missed)
	}
	for i, u := range s.untold {
		s.untold[i] = untold{maps.Clone(u.news), maps.Clone(u.rests), u.lastMorning}
	}
	return s
}

// model is the app and the world around it.
type model struct {
	stored
	documents []document
	files     map[int]file
	// cutOff are the addresses at which the app cannot reach Paperless.
	cutOff []string
}

// parts are the accounts whose lists and sources count for one, itself first.
func (m *model) parts(a account) []account {
	parts := []account{a}
	for _, other := range accounts {
		if !a.isGroup() && m.standings[other][a] != outside || !other.isGroup() && m.standings[a][other] == counting {
			parts = append(parts, other)
		}
	}
	return parts
}

// shownParts are those whose things an account may see. A group sees only the numbers of its members.
func (m *model) shownParts(a account) []account {
	if a.isGroup() {
		return []account{a}
	}
	return m.parts(a)
}

func (m *model) rowsOf(parts []account) map[thing]row {
	rows := map[thing]row{}
	for _, part := range parts {
		for _, e := range m.entries {
			if e.owner == part && !e.done {
				rows[e.thing] = row{e.item()}
			}
		}
		for _, s := range m.sources {
			for t, i := range s.items {
				if s.owner == part {
					rows[t] = append(rows[t], i)
				}
			}
		}
	}
	for _, r := range rows {
		if first := slices.IndexFunc(r, item.isOpen); first > 0 {
			r[0], r[first] = r[first], r[0]
		}
	}
	return rows
}

// shown are the rows of an account's list.
func (m *model) shown(a account) map[thing]row {
	rows := m.rowsOf(m.shownParts(a))
	maps.DeleteFunc(rows, func(_ thing, r row) bool { return !r[0].isOpen() })
	return rows
}

// counted says what each thing adds to an account's numbers.
func (m *model) counted(a account) map[thing]numbers {
	counted := map[thing]numbers{}
	for t, r := range m.rowsOf(m.parts(a)) {
		counted[t] = r.counts(m.today)
	}
	return counted
}

func (m *model) numbers(a account) (sum numbers) {
	for _, n := range m.counted(a) {
		sum = sum.plus(n)
	}
	return sum
}
