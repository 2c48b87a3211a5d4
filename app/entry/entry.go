// Package entry is the built-in list of mail, to-dos and deadlines.
package entry

import (
	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
)

// maxTitle is the longest title, in characters.
const maxTitle = 200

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

// Entry is one item of a user's list.
type Entry struct {
	ID    string
	Kind  Kind
	Title string
	Due   calendar.Day
	Done  bool
	// Seq orders the entries by creation.
	Seq db.ID
}

const columns = `id, kind, title, due, done, seq`

func (e *Entry) fields() []any { return []any{&e.ID, &e.Kind, &e.Title, &e.Due, &e.Done, &e.Seq} }

// listed returns the entry as the counters know it, which is not at all once it is done.
func (e Entry) listed(owner db.ID) counter.Listed {
	if e.ID == "" || e.Done {
		return counter.Listed{}
	}
	return counter.Listed{Owner: owner, Item: e.Item()}
}

// Item returns what counting needs to know of the entry.
func (e Entry) Item() counter.Item {
	if e.Done {
		return counter.Item{}
	}
	return counter.Item{ID: int64(e.Seq), Mail: e.Kind == Mail, ToDo: e.Kind == Task, Due: e.Due, Lead: counter.DefaultLead}
}

// Draft is an entry as it was typed or sent. A nil field was left out.
type Draft struct {
	Kind  *string `json:"art,omitempty" jsonschema:"post, aufgabe or frist"`
	Title *string `json:"titel,omitempty" jsonschema:"at most 200 characters"`
	Due   *string `json:"faellig,omitempty" jsonschema:"2027-01-31 or 31.1.2027; null for none"`
	Done  *bool   `json:"erledigt,omitempty"`
}

// over checks the draft and lays it over an entry.
func (d Draft) over(e Entry) (_ Entry, err error) {
	if e.Kind, err = input.Choice("art", input.Or(d.Kind, string(e.Kind)), Kinds...); err != nil {
		return e, err
	}
	if e.Title, err = input.Required("titel", input.Or(d.Title, e.Title), maxTitle); err != nil {
		return e, err
	}
	if e.Due, err = calendar.ParseDay("faellig", input.Or(d.Due, string(e.Due))); err != nil {
		return e, err
	}
	if e.Kind == Deadline && e.Due == "" {
		return e, fault.Field("faellig", "entry.needs_date")
	}
	e.Done = input.Or(d.Done, e.Done)
	return e, nil
}
