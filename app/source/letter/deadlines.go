package letter

import (
	"slices"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/when"
)

// deadline is a time that the rules take for one.
type deadline struct {
	mention
	setting setting
	// lead is where the words that lead to it begin.
	lead     int
	sentence span
	// day is empty if it cannot be told, as for a period in a letter without a date.
	day     calendar.Day
	unclear bool
}

func (d deadline) isForPaying() bool {
	if d.setting.clause&(due|pay|net|discount) != 0 {
		return true
	}
	return d.setting.clause&act == 0 && d.setting.sentence&(due|pay|payment) != 0
}

// findDeadlines asks the rules about each time that the letter names.
func (l *letter) findDeadlines() []deadline {
	found := make([]deadline, 0, len(l.mentions))
	anywhere := l.in(span{0, len(l.words)})
	furthest := l.day.AddMonths(3 * 12) // further off, the year is more likely misread
	for i := 0; i < len(l.mentions); i++ {
		m := l.mentions[i]
		if m.ranged {
			continue
		}
		d := l.inSetting(m)
		start, counts := l.day, true
		if m.form == period {
			var taken int
			start, counts, taken = l.startOf(&d, l.mentions[i+1:])
			i += taken
		}
		switch {
		case m.endsMonth && l.day != "":
			d.day = when.Date{Month: int(l.day.Time().Month())}.From(l.day)
		case m.form == date:
			d.day = l.dayOf(m.date)
		case start != "":
			d.day = d.period.After(start)
		}
		if m.form == date && l.day != "" && d.day > l.day { // whatever „wurde“ is about, it is not this day
			d.setting.clause &^= past
		}
		d.setting.letter = anywhere
		verdict := d.setting.verdict()
		if !counts || verdict == noDeadline {
			continue
		}
		d.unclear = verdict == unclear
		if l.day != "" && d.day > furthest {
			d.day = ""
		}
		found = append(found, d)
	}
	return found
}

// withoutRecalled drops the deadlines before the letter's own date, which an earlier letter has set.
// One stays if it is all that a bill says of when to pay.
func (l *letter) withoutRecalled(found []deadline) []deadline {
	over := func(d deadline) bool { return d.day != "" && (d.day < l.day || d.day == l.day && d.unclear) }
	renewed := l.reminds || slices.ContainsFunc(found, func(d deadline) bool { return !over(d) && d.isForPaying() })
	return slices.DeleteFunc(found, func(d deadline) bool { return over(d) && (renewed || d.setting.clause&due == 0) })
}

var (
	forwards  = when.NewSet("nach ab seit after from of following")
	backwards = when.NewSet("vor vorher before prior ahead")
	// „seit 14 Tagen“ and „um einen Monat“ are lengths of time that do not begin with the letter.
	lasting = when.NewSet("seit vor fuer um alle for every")
	// „drei Monate zum Jahresende“ and "30 days' notice" hold at any time, and end on no day.
	standing = when.NewSet("notice ' im in lang pro per alt old overdue ueberfaellig")
)

// startOf says from which day a period counts, and whether it counts at all.
// It takes the next of the later times if that is the start, as in „3 Monate vor dem 31.12.2027“.
func (l *letter) startOf(d *deadline, later []mention) (start calendar.Day, counts bool, taken int) {
	const reach = 7 // words, as in „vor Ablauf des Vertrags am“
	next := l.words.At(d.to).Text
	if lasting[l.words.At(d.from-1).Text] {
		return "", false, 0
	}
	if d.to >= d.sentence.to || !forwards[next] && !backwards[next] {
		toAnEnd := l.gives(d.to+1, otherDate|unit|due) || l.words.At(d.to+1).Kind == when.Digits
		stands := standing[next] && d.setting.lead&within == 0 || (next == "zum" || next == "zur") && toAnEnd
		return l.day, d.to >= d.sentence.to || !stands, 0
	}
	following := span{d.to + 1, min(d.to+reach, l.clause(d.span, d.sentence).to)}
	if after := l.words.At(d.to + 1); after.Kind != when.Letters && after.Kind != when.Digits || after.Text == "und" {
		return l.day, true, 0 // the end of a verb, as in „reichen Sie ihn binnen 14 Tagen nach“
	}
	dated := len(later) > 0 && later[0].form == date && later[0].from <= following.to
	if dated && l.in(span{d.to + 1, later[0].from})&by == 0 {
		if backwards[next] {
			d.period.Count *= -1
		}
		d.to = later[0].to
		return l.dayOf(later[0].date), true, 1
	}
	fromThisLetter := l.in(following)&arrival != 0 || d.setting.clause&remedy != 0
	return l.day, forwards[next] && following.from < following.to && fromThisLetter, 0
}

// withoutRestated drops the „sofort“ or the period of „innerhalb von 14 Tagen, spätestens bis zum 31.1.“.
func (l *letter) withoutRestated(found []deadline) []deadline {
	kept := make([]deadline, 0, len(found))
	dated := slices.ContainsFunc(found, func(d deadline) bool { return d.form != immediately && d.isForPaying() })
	for i, d := range found {
		switch {
		case i+1 < len(found) && l.restates(found[i+1], d):
		case i > 0 && d.setting.sentence&discount == 0 && l.restates(found[i-1], d):
		case d.form == immediately && d.setting.clause&due == 0 && dated: // „umgehend“ only urges
		default:
			kept = append(kept, d)
		}
	}
	return kept
}

// restates reports whether one deadline only says more exactly what its neighbour does.
func (l *letter) restates(exact, vague deadline) bool {
	const daysInThePost = 7
	switch {
	case exact.form >= vague.form, exact.unclear, exact.to <= vague.sentence.from, vague.sentence.to <= exact.from:
		return false
	case exact.setting.lead == 0 && exact.from >= l.line(vague.from).to: // the sentence may only seem to go on
		return false
	case vague.form == period && vague.day != "" && exact.day > vague.day.Add(daysInThePost):
		return false
	}
	divided := false
	for at := min(vague.to, exact.to); at < max(vague.from, exact.from); at++ {
		divided = divided || joints[l.words[at].Text]
		if l.gives(at, discount) || divided && l.gives(at, doing|payment) { // it is about something else
			return false
		}
	}
	return true
}

var joints = when.NewSet(", ; und sowie oder and or")

// withoutDiscounts drops the deadlines of a discount, if there is a final one.
func withoutDiscounts(found []deadline) []deadline {
	var discounts []deadline
	kept := found[:0]
	for len(found) > 0 {
		n := 1
		for n < len(found) && found[n].from < found[0].sentence.to {
			n++
		}
		switch cues := found[0].setting.sentence; {
		case cues&discount == 0:
			kept = append(kept, found[:n]...)
		case n > 1 || cues&net != 0:
			kept = append(kept, slices.MaxFunc(found[:n], byDay))
		default:
			discounts = append(discounts, found[0])
		}
		found = found[n:]
	}
	if len(discounts) > 0 && !slices.ContainsFunc(kept, deadline.isForPaying) {
		if last := slices.MaxFunc(discounts, byDay); last.setting.sentence&(due|pay|payment) != 0 {
			kept = append(kept, last)
		}
	}
	return kept
}
