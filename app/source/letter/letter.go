// Package letter finds the deadline in a letter's text, in German and English.
//
// Too early is a nuisance, too late is harm, and no suggestion is better than a guess.
//
// [Deadline] works in four steps. It gives each word its cues, from the vocabulary
// in cues.go. It finds the dates and periods, and among them the letter's own date.
// It asks the table in rules.go which of them are deadlines. Of those that are neither
// a discount's nor settled, it suggests the earliest.
//
// To teach it a new wording, add a letter to testdata, and then a word or a rule.
package letter

import (
	"cmp"
	"slices"
	"sync"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/when"
)

// MaxText is how many bytes of a letter are looked at.
const MaxText = 200_000

// Suggestion is a deadline that a person has yet to confirm.
type Suggestion struct {
	Day calendar.Day
	// Words are the letter's own, such as „zahlbar bis zum 31.01.2027“. They share no memory with its text.
	Words string
	// Early is true for a period. It is counted from the letter's date, with
	// no days added for delivery or weekends, so the real deadline may be later.
	Early bool
}

// letter is a text with what has been found in it so far.
type letter struct {
	text     string
	words    when.Words
	cues     []cue // of each word
	mentions []mention
	order    func() order

	// head is how many words the letterhead has, and reminds whether it is a reminder's.
	head    int
	reminds bool
	// day is the letter's own date, if it states one.
	day calendar.Day
}

// Deadline returns the earliest deadline that a letter sets its reader, if there clearly is one.
func Deadline(text string) (Suggestion, bool) {
	l := &letter{text: text[:min(len(text), MaxText)]}
	l.words = when.Split(mended(l.text))
	l.cues = theIndex().cues(l.words)
	l.order = sync.OnceValue(l.findOrder)
	l.findMentions()
	l.findHeadings()
	l.findDay()

	found := l.findDeadlines()
	found = l.withoutRecalled(found)
	found = l.withoutRestated(found)
	found = withoutDiscounts(found)
	found = l.withoutSettled(found)
	if len(found) == 0 {
		return Suggestion{}, false
	}
	// A deadline whose day cannot be told comes first: it may be the earliest, so any other may be late.
	first := slices.MinFunc(found, byDay)
	if first.day == "" || first.unclear {
		return Suggestion{}, false
	}
	return Suggestion{first.day, l.reason(first), first.form == period}, true
}

// byDay puts a clear deadline before an unclear one of the same day.
func byDay(a, b deadline) int {
	switch {
	case a.day != b.day || a.unclear == b.unclear:
		return cmp.Compare(a.day, b.day)
	case a.unclear:
		return 1
	}
	return -1
}

// reason quotes a deadline together with the nearest word that says what it is for.
func (l *letter) reason(d deadline) string {
	if d.heading >= 0 {
		return input.Excerpt(l.quote(l.headingWords(d.heading)) + " " + l.quote(d.span))
	}
	quoted := l.quote(span{d.lead, d.to})
	for _, purpose := range []cue{due | limit | doing | net, payment} {
		if wider := l.quote(l.widened(d, purpose)); wider != quoted && wider == input.Excerpt(wider) {
			return wider
		}
		if l.gives(d.lead, purpose) {
			break
		}
	}
	return input.Excerpt(quoted)
}

// widened returns a deadline's words, up to the nearest in its sentence that gives a cue.
func (l *letter) widened(d deadline, c cue) span {
	for step := 0; d.lead-step >= d.sentence.from || d.to+step <= d.sentence.to; step++ {
		if from := d.lead - step; from >= d.sentence.from && l.gives(from, c) {
			for from > d.sentence.from && l.gives(from-1, c|request) {
				from--
			}
			return span{from, d.to}
		}
		if to := d.to + step; step > 0 && to <= d.sentence.to && l.gives(to-1, c) {
			for to < d.sentence.to && l.gives(to, c) {
				to++
			}
			return span{d.lead, to}
		}
	}
	return span{d.lead, d.to}
}
