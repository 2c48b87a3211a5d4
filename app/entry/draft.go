package entry

import (
	"regexp"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/version"
	"zaehlwerk/app/counter"
)

// maxTitle is the longest title, in characters.
const maxTitle = 200

// Draft is an entry as it was typed or sent. A nil field was left out.
type Draft struct {
	Kind   *string  `json:"art,omitempty" jsonschema:"post, aufgabe or frist"`
	Title  *string  `json:"titel,omitempty" jsonschema:"at most 200 characters"`
	Due    *string  `json:"faellig,omitempty" jsonschema:"2027-01-31 or 31.1.2027; null for none"`
	Done   *bool    `json:"erledigt,omitempty" jsonschema:"true moves a repeating entry on, and leaves it open"`
	Lead   *float64 `json:"vorlauf,omitempty" jsonschema:"days that it is anstehend: 0 to 365, by default 7"`
	Repeat *Repeat  `json:"wiederholung,omitempty" jsonschema:"null for none"`
	Group  *string  `json:"gruppe,omitempty" jsonschema:"the id of a group to share it with; null for your own list"`
	// Seen is the [Entry.Version] that a form showed, if the draft comes from one.
	Seen version.Mark `json:"-"`
}

// fold is a tab, or a line break within a mail's subject.
var fold = regexp.MustCompile(` *(\t|\r?\n[ \t])[ \t]*`)

// over checks the draft and lays it over an entry. Sharing and ticking off are left to the caller.
func (d Draft) over(e Entry) (_ Entry, err error) {
	oldDue := e.Due
	e.Kind, err = input.Choice("art", input.Or(d.Kind, string(e.Kind)), Kinds...)
	if err != nil {
		return e, err
	}
	e.Title, err = input.Required("titel", fold.ReplaceAllString(input.Or(d.Title, e.Title), " "), maxTitle)
	if err != nil {
		return e, err
	}
	e.Due, err = calendar.ParseDay("faellig", input.Or(d.Due, string(e.Due)))
	if err != nil {
		return e, err
	}
	e.Lead, err = counter.CheckLead("vorlauf", input.Or(d.Lead, float64(e.Lead)))
	if err != nil {
		return e, err
	}
	repeat, err := input.Or(d.Repeat, e.Repeat).checked()
	switch {
	case err != nil:
		return e, err
	case e.Due == "" && e.Kind == Deadline:
		return e, fault.Field("faellig", "entry.needs_date")
	case e.Due == "" && repeat != (Repeat{}):
		return e, fault.Field("faellig", "entry.repeat_needs_date")
	case e.Due != oldDue || repeat != e.Repeat:
		e.Schedule = e.at(e.Due, repeat)
	}
	return e, nil
}

// whole fills in what a draft that replaces an entry has left out. The lead time,
// the repeat and the group stay, since a script that mirrors a list may not know of them.
func (d Draft) whole() Draft {
	d.Kind, d.Title, d.Due = new(input.Or(d.Kind, "")), new(input.Or(d.Title, "")), new(input.Or(d.Due, ""))
	d.Done = new(input.Or(d.Done, false))
	return d
}
