package letter

import (
	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/when"
)

// form is the way in which a letter names a time.
type form int

const (
	date form = 1 << iota
	period
	immediately
)

// mention is a place where the letter names a time.
type mention struct {
	span
	form   form
	date   when.Date // without a month if it is unreadable
	period when.Period
	// heading is the word above a date in a table, or -1.
	heading int
	// ranged is true for both ends of „1.1.2027 bis 31.12.2027“.
	ranged bool
	// endsMonth is true for the last day of the letter's own month.
	endsMonth bool
}

// findMentions lists the letter's dates, periods and „sofort“ in order.
func (l *letter) findMentions() {
	for at := 0; at < len(l.words); at++ {
		m, ok := l.mentionAt(at)
		if !ok {
			continue
		}
		m.heading = -1
		if n := len(l.mentions); n > 0 && m.form == date && l.joined(l.mentions[n-1], m) {
			l.mentions[n-1].ranged, m.ranged = true, true
		}
		m.ranged = m.ranged || m.form == date && l.followsFirstDay(m)
		l.mentions = append(l.mentions, m)
		at = m.to - 1
	}
}

func (l *letter) mentionAt(at int) (mention, bool) {
	word := &l.words[at]
	if word.Kind == when.Digits || at+2 < len(l.words) && word.Capital && l.beforeDigits(at) {
		if m, ok := l.dateAt(at); ok {
			return m, true
		}
	}
	switch {
	case l.gives(at, unit):
		return l.periodEndingAt(at)
	case l.gives(at, limit) && l.gives(at-1, within):
		length, ok := namedPeriods[word.Text]
		return mention{span: span{at, at + 1}, form: period, period: length}, ok
	case l.gives(at, atOnce):
		end := at + 1
		for l.gives(end, atOnce) {
			end++
		}
		return mention{span: span{at, end}, form: immediately}, true
	case word.Text == "net" && l.words.At(at+1).Gap <= when.Space && !l.gives(at+2, unit): // "Net 30"
		days, ok := netDays[l.words.At(at+1).Text]
		ok = ok && (l.words.At(at+2).Gap != when.Glued || l.words.At(at+3).Gap != when.Glued)
		return mention{span: span{at, at + 2}, form: period, period: when.Period{Count: days, Unit: when.Day}}, ok
	case (word.Text == "ende" || word.Text == "end" || word.Text == "monatsende") && l.gives(l.skipBack(at), by):
		return l.endOfMonthAt(at)
	}
	return mention{}, false
}

var netDays = map[string]int{"7": 7, "10": 10, "14": 14, "15": 15, "21": 21, "30": 30, "45": 45, "60": 60, "90": 90}

// namedPeriods follow „binnen“.
var namedPeriods = map[string]when.Period{
	"wochenfrist": {Count: 1, Unit: when.Week}, "monatsfrist": {Count: 1, Unit: when.Month},
}

func (l *letter) beforeDigits(at int) bool {
	return l.words[at+1].Kind == when.Digits || l.words[at+1].Text == "." && l.words[at+2].Kind == when.Digits
}

func (l *letter) dateAt(at int) (mention, bool) {
	d, end, ok := l.words.Date(at)
	inRange := l.words.At(at-1).Text == "-" && l.words.At(at-2).Kind != when.Letters || l.words.At(end).Text == "-"
	if ok && d.Day > 0 && (inRange || l.gives(at-1, by|on|due) || l.words.Apart(at, end)) {
		return mention{span: span{at, end}, form: date, date: d}, true
	}
	if ok || l.words[at].Gap == when.Glued || l.words[at].Kind != when.Digits || len(l.words[at].Text) > 2 {
		return mention{}, false
	}
	// „31.02.2027“ and „3?.01.2027“ are dates that cannot be read.
	for end = at + 1; end < at+7 && l.words.At(end).Gap == when.Glued; end++ {
		if year := l.words[end].Text; end > at+3 && len(year) == 4 && year[:2] == "20" {
			return mention{span: span{at, end + 1}, form: date}, true
		}
	}
	return mention{}, false
}

// endOfMonthAt reads „Ende Februar“, "end of March 2027" and „Ende dieses Monats“.
func (l *letter) endOfMonthAt(at int) (mention, bool) {
	if l.words[at].Text == "monatsende" {
		return mention{span: span{at, at + 1}, form: date, endsMonth: true}, true
	}
	name := at + 1
	for name < at+3 && beforeMonth[l.words.At(name).Text] {
		name++
	}
	if word := l.words.At(name).Text; word == "monats" || word == "monat" || word == "month" {
		return mention{span: span{at, name + 1}, form: date, endsMonth: true}, true
	}
	d, end, ok := l.words.Month(name)
	return mention{span: span{at, end}, form: date, date: d}, ok
}

var beforeMonth = when.NewSet("des dieses laufenden of the this")

func (l *letter) periodEndingAt(last int) (mention, bool) {
	const longest = 7 // the words before the unit in "twenty-one (21) calendar days"
	first := max(last-longest, 0)
	if n := len(l.mentions); n > 0 {
		first = max(first, l.mentions[n-1].to)
	}
	for at := first; at < last; at++ {
		if p, end, ok := l.words.Period(at); ok && end == last+1 {
			return mention{span: span{at, end}, form: period, period: p}, true
		}
	}
	return mention{}, false
}

// joined reports whether two dates are the ends of a stretch of time.
func (l *letter) joined(first, second mention) bool {
	if first.form != date || second.from-first.to > 3 || first.to == second.from {
		return false
	}
	joint := l.words[first.to]
	if joint.Text == "-" || joint.Text == "to" {
		return second.from == first.to+1 && joint.Gap < when.NewLine
	}
	if joint.Text != "bis" && joint.Text != "until" || joint.Capital || l.in(span{first.to + 1, second.from})&by != 0 {
		return false
	}
	// „die Rechnung vom 3.1. bis zum 31.1. zahlen“ is none.
	return l.words.At(first.from-1).Text != "vom" || !l.namesPaper(span{first.from - 7, first.from})
}

// followsFirstDay reports whether a date ends a stretch of time such as „10. bis 12.5.2027“.
func (l *letter) followsFirstDay(m mention) bool {
	day := l.words.At(m.from - 3)
	return l.words.At(m.from-1).Text == "bis" && l.words.At(m.from-2).Text == "." &&
		day.Kind == when.Digits && len(day.Text) <= 2 && day.Gap != when.Glued
}

// skipBack returns the word that leads to a place, looking past fillers, marks and a time of day.
func (l *letter) skipBack(at int) int {
	for steps := 0; at > 0 && steps < 10; steps++ {
		at--
		word := &l.words[at]
		clock := word.Kind == when.Digits && len(word.Text) <= 2 && l.in(span{at + 1, at + 4})&filler != 0
		if l.gives(at, by|due|limit) || !l.gives(at, filler) && word.Kind != when.Mark && !clock {
			return at
		}
	}
	return -1
}

// dayOf returns the day that a date means, or none if that is not certain.
func (l *letter) dayOf(d when.Date) calendar.Day {
	if d.EitherOrder {
		switch l.order() {
		case monthFirst:
			d.Day, d.Month = d.Month, d.Day
		case unknownOrder:
			return ""
		case dayFirst:
		}
	}
	switch {
	case d.Month == 0, d.Year == 0 && l.day == "":
		return ""
	case d.Year == 0:
		const monthsOfLookingBack = 3 // a date just before the letter's is a past one, not next year's
		return d.From(l.day.AddMonths(-monthsOfLookingBack))
	}
	return d.In(d.Year)
}

// order is how a letter means 03/04/2027.
type order int

const (
	unknownOrder order = iota
	dayFirst
	monthFirst
)

// findOrder goes by the letter's other dates with slashes, or else by a European currency.
func (l *letter) findOrder() order {
	for _, m := range l.mentions {
		switch {
		case m.date.MonthFirst:
			return monthFirst
		case m.date.Day > 12 && l.words.At(m.from+1).Text == "/" && len(l.words[m.from].Text) <= 2:
			return dayFirst
		}
	}
	for i := range l.words {
		switch l.words[i].Text {
		case "€", "£", "eur", "euro", "gbp", "chf":
			return dayFirst
		}
	}
	return unknownOrder
}
