package counter

import (
	"math"
	"strconv"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
)

// A lead time is how many days before its date a deadline becomes upcoming.
const (
	DefaultLead = 7
	MaxLead     = 365
)

// CheckLead makes a lead time of a number as it was sent.
func CheckLead(field string, days float64) (int, error) {
	if days < 0 || days > MaxLead || days != math.Trunc(days) {
		return 0, fault.Field(field, "item.bad_lead", strconv.Itoa(MaxLead))
	}
	return int(days), nil
}

// Item is a letter, to-do or deadline that is open, as far as counting needs to know it.
type Item struct {
	// ID is positive, and unique within the source's server.
	ID int64
	// Stamp tells the item from another server's with the same id. It is when the server got it, or zero.
	Stamp      int64
	Mail, ToDo bool
	// Due is the item's deadline, if it has one, and Lead that deadline's lead time.
	Due  calendar.Day
	Lead int
	// Repeats has the item count only within its lead time, since it is never done for good.
	Repeats bool
	// Rest is the day until which it counts in no number. Only this package sets it.
	Rest calendar.Day
}

// Counts returns what the item adds to the four numbers on a day.
func (i Item) Counts(today calendar.Day) (n Numbers) {
	later := i.Due > today && i.upcomingFrom() > today
	if i.Rest > today || i.Repeats && later {
		return n
	}
	if i.Mail {
		n.NewMail = 1
	}
	if i.ToDo {
		n.ToDo = 1
	}
	switch {
	case i.Due == "" || later:
	case i.Due < today:
		n.Overdue = 1
	default:
		n.Upcoming = 1
	}
	return n
}

// WithItems returns the numbers with what some items count on a day.
func (n Numbers) WithItems(items []Item, today calendar.Day) Numbers {
	for _, item := range items {
		n = n.Plus(item.Counts(today))
	}
	return n
}

// isOpen is false for what is left of a finished item in a source that cannot be read.
func (i Item) isOpen() bool { return i.Mail || i.ToDo || i.Due != "" }

func (i Item) upcomingFrom() calendar.Day { return i.Due.Add(-i.Lead) }

// nextMove returns the first day after today on which the item counts otherwise, if there is one.
func (i Item) nextMove(today calendar.Day) calendar.Day {
	if i.Rest > today {
		return i.Rest
	}
	if i.Due == "" || i.Due < today {
		return ""
	}
	from := i.upcomingFrom()
	if from > today {
		return from
	}
	return i.Due.Add(1)
}

// following returns the item with the changes that another source has seen in it.
func (i Item) following(before, after Item) Item {
	old := i
	if before.Mail != after.Mail {
		i.Mail = after.Mail
	}
	if before.ToDo != after.ToDo {
		i.ToDo = after.ToDo
	}
	if before.Due != after.Due {
		i.Due = after.Due
	}
	return i.keeping(old)
}

// storedItem is a row of the table of items.
type storedItem struct {
	Item
	// dated is when the item got its date and lead time.
	dated time.Time
}

const itemColumns = `id, mail, to_do, due, lead, repeats, rest, stamp, dated_at`

func (i *storedItem) fields() []any {
	return []any{&i.ID, &i.Mail, &i.ToDo, &i.Due, &i.Lead, &i.Repeats, &i.Rest, &i.Stamp, db.Time(&i.dated)}
}

// eachStored visits the items of a source, or with an id only that one.
func eachStored(q db.Querier, at SourceRef, id int64, visit func(storedItem) error) error {
	first, last := id, id
	if id == 0 {
		last = math.MaxInt64
	}
	return db.Each(q, (*storedItem).fields, visit,
		`SELECT `+itemColumns+` FROM items WHERE user_id = ? AND source = ? AND id BETWEEN ? AND ?`,
		at.Owner, at.Source, first, last)
}

// findItem returns the zero Item if the source does not hold it.
func findItem(q db.Querier, at SourceRef, id int64) (Item, error) {
	stored, _, err := db.Find(q, (*storedItem).fields,
		`SELECT `+itemColumns+` FROM items WHERE user_id = ? AND source = ? AND id = ?`, at.Owner, at.Source, id)
	return stored.Item, err
}

func saveItem(tx *db.Tx, at SourceRef, i Item) error {
	return tx.Exec(`INSERT INTO items (user_id, source, `+itemColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET mail = excluded.mail, to_do = excluded.to_do, due = excluded.due,
			lead = excluded.lead, repeats = excluded.repeats, rest = excluded.rest, stamp = excluded.stamp,
			dated_at = iif(due = excluded.due AND lead = excluded.lead, dated_at, excluded.dated_at)`,
		at.Owner, at.Source, i.ID, i.Mail, i.ToDo, string(i.Due), i.Lead, i.Repeats, string(i.Rest), i.Stamp, tx.Now)
}

func deleteItem(tx *db.Tx, at SourceRef, id int64) error {
	return tx.Exec(`DELETE FROM items WHERE user_id = ? AND source = ? AND id = ?`, at.Owner, at.Source, id)
}
