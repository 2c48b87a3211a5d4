package letter

import (
	"slices"
	"strings"

	"zaehlwerk/app/base/when"
)

// letterhead is the most words that are taken for the head of a letter without a greeting.
const letterhead = 150

// shortLine is the most words and marks of a line that holds no sentence.
const shortLine = 14

// firstYear keeps most dates of birth from being taken for a letter's date.
const firstYear = 2000

// datelines are the ways in which a letter states its own date, the surest first.
var datelines = []func(*letter, mention) bool{
	// „Datum: 4.1.2027“, „München, den 4. Januar 2027“
	func(l *letter, m mention) bool { return m.from < l.head && l.isDateline(m) },
	// „Rechnungsdatum: 4.1.2027“, which in a reminder is an older letter's
	func(l *letter, m mention) bool { return !l.reminds && l.hasLabel(m, billDate) },
	// a date by itself in the letterhead
	func(l *letter, m mention) bool { return m.from < l.head && l.standsAlone(m) },
	// „Rechnung Nr. 17 vom 4.1.2027“ as the title
	func(l *letter, m mention) bool { return m.from < l.head && l.endsTitle(m) },
	// „Datum“ above a column
	func(l *letter, m mention) bool { return m.from < l.head && l.hasLabel(m, ownDate) && l.isOnlyRow(m) },
	// „Unser Zeichen 47-B 4.1.2027“, where a scan has lost the gap
	func(l *letter, m mention) bool { return m.from < l.head && l.endsReference(m) },
	// place and date above the signature
	(*letter).isDateline,
	// „Stand: 4.1.2027“ as a line of the letterhead
	func(l *letter, m mention) bool {
		isLabelled := l.hasLabel(m, likelyDate) && l.gives(l.cell(l.label(m)).from, likelyDate)
		return m.from < l.head && !l.reminds && isLabelled
	},
	// a date by itself below the signature
	func(l *letter, m mention) bool { return m.to == len(l.words) && l.standsAlone(m) },
}

// findDay looks for the letter's own date.
func (l *letter) findDay() {
	l.head = slices.IndexFunc(l.cues, func(c cue) bool { return c&greeting != 0 })
	if l.head < 0 {
		l.head = letterhead
	} else if line := l.line(l.head); line.to-line.from <= shortLine { // the date may stand beside the greeting
		l.head = line.to
	}
	l.reminds = l.in(span{0, l.head})&reminder != 0
	for _, states := range datelines {
		for _, m := range l.mentions {
			if m.date.Year >= firstYear && !m.ranged && states(l, m) {
				l.day = l.dayOf(m.date)
				return
			}
		}
	}
}

func (l *letter) isDateline(m mention) bool {
	return l.followsPlace(m) || m.heading < 0 && l.hasLabel(m, ownDate)
}

// isOnlyRow reports whether a date's table is about the letter, and lists neither items nor older bills.
func (l *letter) isOnlyRow(m mention) bool {
	if m.heading < 0 || l.reminds && l.in(l.line(m.heading))&(due|payment) != 0 {
		return false
	}
	return !slices.ContainsFunc(l.mentions, func(other mention) bool {
		return other.heading == m.heading && other.from != m.from
	})
}

// label returns the word before or above a date that says what it is.
func (l *letter) label(m mention) int {
	if m.heading >= 0 {
		return m.heading
	}
	at := m.from - 1
	for at > 0 && (l.words[at].Kind == when.Mark || dateLeads[l.words[at].Text]) {
		at--
	}
	return at
}

// hasLabel reports whether a date's label gives a cue, and no other date's.
func (l *letter) hasLabel(m mention, label cue) bool {
	at := l.label(m)
	if !l.gives(at, label) {
		return false
	}
	word, before := l.words[at], l.words.At(at-1)
	switch {
	case label == ownDate && l.gives(at, billDate):
		return false
	case word.Text == "date" || word.Text == "dated": // "Date", but not "Hearing date" or "your letter dated"
		return !l.gives(at, otherDate) &&
			(m.heading >= 0 || word.Gap > when.Space || before.Kind != when.Letters || l.gives(at-1, label))
	case m.heading < 0 && !strings.HasSuffix(word.Text, "datum"): // „erstellt am“
		return !l.prose(l.cell(at)) || l.namesPaper(span{l.cell(at).from, l.cell(at).from + 1})
	}
	return true
}

var dateLeads = when.NewSet("am on at den")

// followsPlace reports whether a date ends a cell such as „Bad Tölz, den 4.1.2027“.
func (l *letter) followsPlace(m mention) bool {
	at := m.from - 1
	if dateLeads[l.words.At(at).Text] {
		at--
	} else if l.words.At(at).Text == "." && l.words.At(at-1).Text == "d" {
		at -= len("d.")
	}
	endsCell := l.words.At(m.to).Gap > when.Space || l.gives(m.to, reference)
	endsList := l.words.At(at-1).Text == "." && l.words.At(at-2).Kind == when.Digits // „am 9.2., 16.2.2027“
	if l.words.At(at).Text != "," || !endsCell || endsList || l.words[m.from].Gap >= when.NewLine {
		return false
	}
	place, cell := l.words.At(at-1), span{l.cell(at).from, at}
	inLetterhead := at < l.head && m.to-cell.from <= shortLine // "Decision letter, 4 January 2027"
	return place.Kind != when.Digits && (place.Capital || place.Kind == when.Mark || inLetterhead) &&
		!l.gives(at-1, weekday) && l.in(cell)&(by|due|limit|otherDate|otherTopic|act|pay) == 0
}

func (l *letter) standsAlone(m mention) bool {
	from := m.from
	if l.words.At(from-1).Text == "," && l.gives(from-2, weekday) {
		from -= 2
	}
	if m.heading >= 0 || l.words.At(m.to).Gap < when.NewLine {
		return false
	}
	if from == 0 {
		return true
	}
	const labels = due | limit | otherDate | otherTopic | billDate
	left := l.cell(from - 1)
	switch {
	case l.words[from-1].Text == ":" || l.gives(from-1, labels|by|on):
		return false
	case l.words[from].Gap >= when.NewLine:
		return true
	case l.words[from].Gap == when.Wide:
		return l.in(left)&labels == 0
	}
	// Where the gaps are lost, the date ends the line of the sender or of the title.
	return left.from == 0 && l.in(left)&^(on|filler) == 0 && !l.prose(left) || l.namesPaper(span{from - 1, from})
}

// endsTitle tells „Rechnung 17 vom“ from „zu Ihrer Rechnung vom“, and from the old bill that a reminder names.
func (l *letter) endsTitle(m mention) bool {
	if lead := l.words.At(m.from - 1).Text; lead != "vom" && lead != "dated" {
		return false
	}
	title := l.cell(max(m.from-2, 0)) // which may break before „vom“
	for at := m.from - 2; at >= max(title.from, m.from-shortLine); at-- {
		if !l.namesPaper(span{at, at + 1}) {
			continue
		}
		before := l.words.At(at - 1)
		refers := l.words[at].Gap == when.Space && before.Kind == when.Letters &&
			(!before.Capital || owners[before.Text])
		return !refers && l.words[at].Text != "schreiben" && l.reminds == l.gives(at, reminder)
	}
	return false
}

// endsReference reports whether a date ends a line that gives the letter's number or the reader's town, and no more.
func (l *letter) endsReference(m mention) bool {
	before := span{l.line(m.from).from, m.from}
	const labels = by | on | due | limit | otherDate | otherTopic | doing
	if m.heading >= 0 || l.words.At(m.to).Gap < when.NewLine || l.in(before)&labels != 0 || l.prose(before) {
		return false
	}
	isOwn := l.namesPaper(before) && l.reminds == (l.in(before)&reminder != 0)
	first, last := l.words[before.from], l.words.At(m.from-1)
	isPostcode := first.Kind == when.Digits && len(first.Text) == len("10115")
	isTown := isPostcode && last.Capital && before.to-before.from <= 3
	isLabel := last.Text == ":" || last.Kind == when.Letters && last.Gap != when.Glued
	return isTown || !isLabel && (isOwn || l.in(before)&reference != 0)
}

var (
	owners = when.NewSet("ihr ihre ihrer ihrem unser unsere unserer unserem die der zur laut your our the")
	papers = []string{
		"rechnung", "rechn", "bescheid", "schreiben", "mahnung", "erinnerung", "korrektur", "mitteilung",
		"aufforderung", "verwarnung", "liquidation", "invoice", "reminder", "notice",
	}
)

// namesPaper reports whether one of some words is a kind of letter.
func (l *letter) namesPaper(s span) bool {
	return slices.ContainsFunc(l.words[max(s.from, 0):s.to], func(word when.Word) bool {
		return slices.ContainsFunc(papers, func(paper string) bool { return strings.HasSuffix(word.Text, paper) })
	})
}
