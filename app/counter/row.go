package counter

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
)

// Row is one line of what is behind an account's numbers: an item, or a plain count.
type Row struct {
	// SourceRef is zero for what its members' sources add to a group.
	SourceRef
	// ItemID is zero for a plain count.
	ItemID int64
	Label
	// Due is the date that its source gives the item. Earliest is the first that any source gives it.
	Due, Earliest calendar.Day
	// Lead is the longest lead time that any source gives its date.
	Lead int
	// Rest is the day until which it rests, if it does.
	Rest calendar.Day
	// Owners are the accounts whose sources hold it for the viewer. A rest holds for each of them.
	Owners []db.ID
	// Counts is what the row adds to each number.
	Counts Numbers
	// Position sorts it into the list.
	Position Position
	// Deed is what the viewer has just done to the row on the pages, if anything. Only [Service.PageOf] sets it.
	Deed Deed
	// PutBack is true if its source has reversed what somebody did to it a moment ago.
	PutBack bool
	// Left is true if that deed has taken the item off this page. The row then shows it as it was before.
	Left bool

	server string
}

// Key names the row's item through any source.
func (r Row) Key() Key { return keyOf(r.server, r.ItemID) }

// CountsIn names the numbers that the row adds to.
func (r Row) CountsIn() []Name {
	return slices.DeleteFunc(slices.Clone(Names), func(name Name) bool { return r.Counts.Get(name) == 0 })
}

// Size is how many items the row stands for.
func (r Row) Size() int64 {
	return max(1, r.Counts.NewMail, r.Counts.ToDo, r.Counts.Upcoming, r.Counts.Overdue)
}

// Offers reports whether the action can be done to the row.
func (r Row) Offers(action Action) bool { return slices.Contains(r.Actions, action) }

// Tick is the action that deals with the row for good, or empty if none does.
// Marking a letter read is enough only if it is neither a to-do nor a deadline.
func (r Row) Tick() Action {
	switch {
	case r.Offers(MarkDone):
		return MarkDone
	case r.Offers(MarkRead) && r.Counts.ToDo == 0 && r.Earliest == "":
		return MarkRead
	}
	return ""
}

// ID names the row in a path: "e12" on a list, "q3-17" from a source, "q3-neuePost"
// for a plain count. A repeating item's has its step, as in "e12-2027-01-31".
func (r Row) ID() string {
	switch {
	case r.Source == "":
		return "mitglieder-" + string(r.CountsIn()[0])
	case r.ItemID == 0:
		return "q" + r.Source + "-" + string(r.CountsIn()[0])
	case r.Source != List:
		return fmt.Sprintf("q%s-%d", r.Source, r.ItemID)
	case r.Step != "":
		return fmt.Sprintf("e%d-%s", r.ItemID, r.Step)
	}
	return fmt.Sprintf("e%d", r.ItemID)
}

// RowPath is a link from outside to the row with that ID. It still holds once the row has moved.
func RowPath(id string) string { return "/posten/" + id + "/zeigen" }

var itemID = regexp.MustCompile(`^(?:e|q(\d+)-)([1-9]\d{0,17})(?:-(\d{4}-\d\d-\d\d))?$`)

// parseID takes the ID of an item's row apart. For any other text, id is zero.
func parseID(text string) (source string, id int64, step calendar.Day) {
	match := itemID.FindStringSubmatch(text)
	if match == nil {
		return "", 0, ""
	}
	return cmp.Or(match[1], List), int64(db.ParseID(match[2])), calendar.Day(match[3])
}

// Position orders rows: by date, then new mail from the newest, then the rest from the oldest.
// The zero value lies before all.
type Position struct {
	day    calendar.Day
	order  int64
	source string
}

// Rows without a day sort after all others: first a plain count of upcoming deadlines, then what has no date.
const (
	someDay calendar.Day = "x"
	undated calendar.Day = "y"
)

// orderInDay is [Position.order] in SQL. An index has the same expression.
const orderInDay = `iif(mail, -id, id)`

func positionOf(source string, id int64, due calendar.Day, mail bool) Position {
	if mail {
		id = -id
	}
	return Position{cmp.Or(due, undated), id, source}
}

// plainPosition puts a plain count after the items of its number.
func plainPosition(source string, name Name, today calendar.Day) Position {
	switch name {
	case Overdue:
		return Position{today.Add(-1), math.MaxInt64, source}
	case Upcoming:
		return Position{someDay, 0, source}
	case NewMail:
		return Position{undated, 0, source}
	default:
		return Position{undated, math.MaxInt64, source}
	}
}

// JustBefore is the position after which a page begins with this one.
func (p Position) JustBefore() Position { return Position{day: p.day, order: p.order} }

func (p Position) compare(other Position) int {
	return cmp.Or(cmp.Compare(p.day, other.day), cmp.Compare(p.order, other.order), cmp.Compare(p.source, other.source))
}

// String is empty for the zero value.
func (p Position) String() string {
	if p == (Position{}) {
		return ""
	}
	return fmt.Sprintf("%s_%d_%s", p.day, p.order, p.source)
}

// ParsePosition reads what [Position.String] wrote.
func ParsePosition(text string) (_ Position, ok bool) {
	parts := strings.Split(text, "_")
	if len(parts) != 3 {
		return Position{}, false
	}
	order, err := strconv.ParseInt(parts[1], 10, 64)
	return Position{calendar.Day(parts[0]), order, parts[2]}, err == nil
}

// Filter chooses rows. The zero value chooses all.
type Filter struct {
	// Number keeps the rows that count in it.
	Number Name
	// Counting keeps those that count in any number, and Later those that count in none.
	Counting, Later bool
	// Search keeps the items whose title, sender or note it matches.
	Search Search
	// dated keeps the items that have a date.
	dated bool
}

func (f Filter) keeps(row Row) bool {
	switch {
	case f.Number != "":
		return row.Counts.Get(f.Number) > 0
	case f.Later:
		return row.Counts.IsZero()
	case f.dated:
		return row.Earliest != ""
	}
	return !f.Counting || !row.Counts.IsZero()
}

// candidates is a condition in SQL, with today as ?1, that spares reading most of a long list.
// It must hold for every item that the filter keeps; [Item.Counts] still decides. For Later it is exact.
func (f Filter) candidates() string {
	const (
		beyondLead = `(due > ?1 AND due > date(?1, lead || ' days'))`
		onlyByDate = `(repeats OR NOT (mail OR to_do))`
	)
	switch {
	case f.Number == NewMail:
		return `mail`
	case f.Number == ToDo:
		return `to_do`
	case f.Number == Upcoming:
		return `due >= ?1 AND NOT ` + beyondLead
	case f.Number == Overdue:
		return `due != '' AND due < ?1`
	case f.Later:
		return `(rest > ?1 OR ` + onlyByDate + ` AND ` + beyondLead + `)`
	case f.dated:
		return `due != ''`
	case f.Counting:
		return `rest <= ?1 AND NOT (` + onlyByDate + ` AND ` + beyondLead + `)`
	}
	return `TRUE`
}
