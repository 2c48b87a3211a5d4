// Package reminder decides what people are told, and when.
//
// A lamp wants every change at once. A person wants to hear of new mail, of a
// deadline on the morning that it is due, and of nothing at midnight. [Wishes]
// say which, and their methods are the rules: pure functions from a phone's
// [Marks], an occurrence and the time to the next marks and a [Speech].
// Package webhook stores the marks and delivers the speech. The [Service] reads
// the facts that the rules need, and sends the daily summary by mail.
package reminder

import (
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
)

// Wishes are what a phone is to be told. The defaults ring for every rise, at any hour.
type Wishes struct {
	Numbers []counter.Name     `json:"zahlen" default:"neuePost zuErledigen anstehend ueberfaellig" preset:"neuePost" field:"folded" jsonschema:"the numbers whose news rings at once"`
	Quiet   calendar.Span      `json:"ruhezeit" preset:"22:00 07:00" field:"null,folded" jsonschema:"nothing but a probe is sent then"`
	Summary calendar.TimeOfDay `json:"uebersicht" preset:"07:30" field:"null,folded" jsonschema:"the time of the daily summary"`
	Notices bool               `json:"hinweise" default:"true" field:"folded" jsonschema:"also tell of trouble"`
}

// Suggested returns the wishes that the form preselects.
func Suggested() Wishes { return *field.Preselect(field.Defaults(new(Wishes))) }

// Check puts the numbers in their order, and refuses a summary that could never be sent.
func (w *Wishes) Check() error {
	for _, name := range w.Numbers {
		if _, err := input.Choice("zahlen", string(name), counter.Names...); err != nil {
			return err
		}
	}
	w.Numbers = slices.DeleteFunc(slices.Clone(counter.Names), w.mutes)
	if w.Summary != "" && w.Quiet.Includes(w.Summary) {
		return fault.Field("uebersicht", "reminder.summary_in_quiet",
			string(w.Summary), string(w.Quiet.From), string(w.Quiet.Until))
	}
	return nil
}

func (w Wishes) mutes(name counter.Name) bool { return !slices.Contains(w.Numbers, name) }

// ringing keeps the numbers whose news rings at once.
func (w Wishes) ringing(numbers counter.Numbers) (kept counter.Numbers) {
	for _, name := range w.Numbers {
		*kept.At(name) = numbers.Get(name)
	}
	return kept
}

// IsQuiet reports whether now lies in the quiet hours. now is in the owner's
// zone, as it is for every rule.
func (w Wishes) IsQuiet(now time.Time) bool { return w.Quiet.Contains(now, now.Location()) }
