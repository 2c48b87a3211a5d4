// Package entry is the built-in list of mail, to-dos and deadlines.
//
// Every account has a list. A person also works on those of their groups.
package entry

import (
	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/version"
	"zaehlwerk/app/counter"
)

// Kind is what an entry is.
type Kind string

// The kinds of entry.
const (
	Mail     Kind = "post"
	Task     Kind = "aufgabe"
	Deadline Kind = "frist"
)

// Kinds lists them.
var Kinds = []Kind{Mail, Task, Deadline}

// Entry is one item of a list.
type Entry struct {
	// Seq orders the entries by creation, across all lists.
	Seq db.ID
	// Owner is the account whose list it is on, and ID is unique on that list.
	Owner db.ID
	ID    string
	Kind  Kind
	Title string
	Note  string
	Due   calendar.Day
	// Lead is the lead time in days. It follows the repeat, unless LeadGiven.
	Lead      int
	LeadGiven bool
	Schedule

	Done bool
	// DoneBy is the name of whoever ticked it off, if that is known.
	DoneBy string

	// sent is what the entry was created or last replaced with.
	sent dating
	// namer is the account whose program chose ID. It is zero for an id that was made here.
	namer db.ID
}

const columns = `seq, user_id, id, kind, title, note, due, lead, lead_given, every, unit, first, step,
	done, done_by, sent_due, sent_every, sent_unit, named_by`

func (e *Entry) fields() []any {
	return []any{
		&e.Seq, &e.Owner, &e.ID, &e.Kind, &e.Title, &e.Note, &e.Due, &e.Lead, &e.LeadGiven,
		&e.Repeat.Every, &e.Repeat.Unit, &e.first, &e.step, &e.Done, &e.DoneBy,
		&e.sent.due, &e.sent.repeat.Every, &e.sent.repeat.Unit, &e.namer,
	}
}

// Version changes with anything that the entry's form shows.
func (e Entry) Version() version.Mark {
	return version.Of(e.Owner, e.Kind, e.Due, e.Lead, e.Repeat, e.Title, e.Note)
}

// Counts returns what the entry adds to the four numbers on a day.
func (e Entry) Counts(today calendar.Day) counter.Numbers {
	if e.Done {
		return counter.Numbers{}
	}
	return e.item().Counts(today)
}

func (e Entry) item() counter.Item {
	return counter.Item{
		ID: int64(e.Seq), Mail: e.Kind == Mail, ToDo: e.Kind == Task,
		Due: e.Due, Lead: e.Repeat.actingLead(e.Lead), Repeats: e.Repeats(),
	}
}

// listed returns the entry as the counters know it, which is not at all once it is done.
func (e Entry) listed() counter.Listed {
	if e.Seq == 0 || e.Done {
		return counter.Listed{}
	}
	return counter.Listed{Owner: e.Owner, Item: e.item()}
}
