package entry

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/version"
	"zaehlwerk/app/base/when"
	"zaehlwerk/app/counter"
)

// The longest title and note, in characters.
const (
	maxTitle = 200
	maxNote  = 2000
)

// Draft is an entry as it was typed or sent. A nil field was left out.
type Draft struct {
	Line   *string  `json:"zeile,omitempty" jsonschema:"such as Kfz-Steuer 31.1. jährlich; in place of art, titel, faellig and wiederholung"`
	Kind   *string  `json:"art,omitempty" jsonschema:"post, aufgabe or frist"`
	Title  *string  `json:"titel,omitempty" jsonschema:"at most 200 characters"`
	Note   *string  `json:"notiz,omitempty" jsonschema:"at most 2,000 characters; null for none"`
	Due    *string  `json:"faellig,omitempty" jsonschema:"2027-01-31 or 31.1.2027; null for none"`
	Done   *bool    `json:"erledigt,omitempty" jsonschema:"true moves a repeating entry on, and leaves it open"`
	Lead   *float64 `json:"vorlauf,omitempty" jsonschema:"days that it is anstehend: 0 to 365; by default 7, or a quarter of a shorter repeat"`
	Repeat *Repeat  `json:"wiederholung,omitempty" jsonschema:"null for none"`
	Group  *string  `json:"gruppe,omitempty" jsonschema:"the id of a group to share it with; null for your own list"`

	// KindByDate is set where nobody is asked for a Kind. An entry that gets a
	// date is then a deadline, and one that has none is a to-do.
	KindByDate bool `json:"-"`
	// UsualLead drops a lead time that was given earlier.
	UsualLead bool `json:"-"`
	// Seen is the [Entry.Version] that a form showed, if the draft comes from one.
	Seen version.Mark `json:"-"`
}

// ReadLine returns the entry that a typed line would make on a day. It stores nothing.
func ReadLine(line string, today calendar.Day) (Entry, error) {
	return Draft{Line: &line}.over(Entry{}, today)
}

// spelledOut returns the draft with the fields that its line stands for.
func (d Draft) spelledOut(today calendar.Day) (Draft, error) {
	if d.Line == nil {
		return d, nil
	}
	if d.Kind != nil || d.Title != nil || d.Due != nil || d.Repeat != nil {
		return d, fault.Field("zeile", "entry.line_and_fields")
	}
	line := when.ReadLine(*d.Line, today)
	if line.Title == "" && line.Day != "" {
		return d, fault.Field("zeile", "entry.line_needs_title")
	}
	title, err := input.Required("zeile", line.Title, maxTitle)
	d.Line, d.Title, d.Due, d.Repeat = nil, &title, new(string(line.Day)), new(repeatOf(line.Repeat))
	d.Kind = new(string(Entry{}.kindWith(line.Day)))
	return d, err
}

// fold is a tab, or a line break within a mail's subject.
var fold = regexp.MustCompile(` *(\t|\r?\n[ \t])[ \t]*`)

// over checks the draft and lays it over an entry. Sharing and ticking off are left to the caller.
func (d Draft) over(old Entry, today calendar.Day) (e Entry, err error) {
	if d, err = d.spelledOut(today); err != nil {
		return old, err
	}
	e = old
	if d.Kind != nil || !d.KindByDate {
		if e.Kind, err = input.Choice("art", input.Or(d.Kind, string(e.Kind)), Kinds...); err != nil {
			return old, err
		}
	}
	e.Title, err = input.Required("titel", fold.ReplaceAllString(input.Or(d.Title, e.Title), " "), maxTitle)
	if err != nil {
		return old, err
	}
	if e.Note, err = cleanNote(input.Or(d.Note, e.Note)); err != nil {
		return old, err
	}
	if e.Due, err = calendar.ParseDay("faellig", input.Or(d.Due, string(e.Due))); err != nil {
		return old, err
	}
	if d.Kind == nil && d.KindByDate {
		e.Kind = old.kindWith(e.Due)
	}
	e.LeadGiven = d.Lead != nil || e.LeadGiven && !d.UsualLead
	if e.Lead, err = counter.CheckLead("vorlauf", input.Or(d.Lead, float64(e.Lead))); err != nil {
		return old, err
	}
	repeat, err := input.Or(d.Repeat, e.Repeat).checked()
	switch {
	case err != nil:
		return old, err
	case e.Due == "" && repeat != (Repeat{}):
		return old, fault.Field("faellig", "entry.repeat_needs_date")
	case e.Due == "" && e.Kind == Deadline:
		return old, fault.Field("faellig", "entry.needs_date")
	case e.Due != old.Due:
		e.Schedule = e.startingOn(e.Due, repeat)
	case repeat != old.Repeat:
		e.Schedule = e.changedTo(repeat, e.Due)
	}
	return e.withUsualLead(), nil
}

// kindWith returns the kind that suits the entry once it has that date, or none.
func (e Entry) kindWith(due calendar.Day) Kind {
	switch {
	case e.Kind == Mail, e.Kind != "" && (due == "") == (e.Due == ""):
		return e.Kind
	case due == "":
		return Task
	}
	return Deadline
}

// withUsualLead has the lead time follow the repeat, unless one was given.
func (e Entry) withUsualLead() Entry {
	if !e.LeadGiven {
		e.Lead = e.Repeat.defaultLead()
	}
	return e
}

func cleanNote(raw string) (string, error) {
	note := norm.NFC.String(input.Trim(input.Newlines(raw)))
	switch {
	case !utf8.ValidString(note):
		return "", fault.Field("notiz", "input.encoding")
	case utf8.RuneCountInString(note) > maxNote:
		return "", fault.Field("notiz", "input.too_long", strconv.Itoa(maxNote))
	case strings.ContainsFunc(note, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }):
		return "", fault.Field("notiz", "entry.note_control")
	}
	return note, nil
}
