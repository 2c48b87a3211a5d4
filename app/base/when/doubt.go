package when

import (
	"strings"

	"zaehlwerk/app/base/calendar"
)

// The neighbours that show that words are not meant as the entry's date.
var (
	// „Rechnung vom 3.1.“ and „Tisch für Freitag“ say what the entry is about, not when it is due.
	aboutWords = NewSet(`vom von seit fuer auf ueber wegen zwischen nach geb geboren stand letzten letzte letzter
		letztes vorigen vergangenen nicht from since for of about between after dated born last not`)
	// Freitag, Mai and April are also people, and Black Friday is no day of this week.
	nameWords = NewSet(`herr herrn frau hr fr dr prof familie fam firma praxis tante onkel an mit bei der die das
		guten schoenen mr mrs ms miss aunt uncle with black cyber good usa`)
	// What follows these is a number, even if it looks like a date.
	numberWords = NewSet(`nr no nummer number # § az aktenzeichen ref version v ver release update firmware build ios
		android windows macos ubuntu debian python raum zimmer room saal gleis kapitel chapter abschnitt
		section punkt top seite page ziffer artikel ip tel um € $ £ eur chf`)
	// „Rechnung 03/2028“ is a number or a month that is billed, where „Rechnung 15.1.“ is a date.
	paperWords = NewSet(`rechnung re rg invoice bill beleg auftrag bestellung order ausgabe heft issue vertrag police
		folge abrechnung kontoauszug statement bescheid`)
	measures = NewSet("uhr h pm kg g km m cm mm l ml kwh gb mb grad ° x mal stueck prozent percent")
	// „Zum 18. Geburtstag“ counts something other than the days of a month.
	countedWords = NewSet(`geburtstag hochzeitstag jahrestag advent mal tag stock etage klasse platz versuch
		weihnachtstag feiertag werktag birthday anniversary floor time day`)
	// „Zweimal täglich“ is no repeat that an entry can hold.
	timesWords       = NewSet("x mal zweimal dreimal viermal twice times")
	beforeShortMonth = NewSet("tuev hu au bis faellig ablauf")
	newspapers       = NewSet("welt bild")
	firstNames       = NewSet("jan mai may april june juni juli august mar")
	// A lead of these alone is too weak for a vague day: "the 3rd", "at Christmas".
	weakLeads = NewSet("ist is : den dem the at starting")
)

// neighbour returns the word before a place, looking past the marks of „Nr.:“.
func (w Words) neighbour(at int) string {
	for at--; w.glued(at, ".:"); {
		at--
	}
	return w.At(at).Text
}

// meant reports whether a phrase is clearly meant as the entry's date or repeat.
func (w Words) meant(p phrase, today calendar.Day) bool {
	before, first := w.neighbour(p.from), w[p.core]
	switch {
	case !w.Apart(p.from, p.to), w.measured(p):
		return false
	case p.repeat != Period{}:
		return w.meantAsRepeat(p, today)
	case !p.deadline && (aboutWords[before] || newspapers[before]):
		return false
	case p.clarity == vague:
		return w.meantDespiteDoubt(p, today)
	case p.deadline:
		return true
	case p.led():
		return first.Text != "morgen" || w[p.core-1].Text == "ab" // „am Morgen“
	case p.date.Year > 0 && p.date.Day == 0 && (p.day < today || paperWords[before]):
		return false
	case first.Kind == Digits:
		return !numberWords[before] && !strings.HasSuffix(before, "nummer") && !w.likeVersion(p, today)
	case firstNames[first.Text] && p.date.Year == 0 && p.to == p.core+2: // „Jan 2 Bücher bringen“
		return !nameWords[before] && w.closed(p.to, today)
	}
	mayBeName := p.clarity == likely && weekdays[first.Text] > 0 || first.Capital && p.to == p.core+1
	return !mayBeName || !nameWords[before]
}

// measured reports whether a phrase ends in a number that is an amount, a time or a measure.
func (w Words) measured(p phrase) bool {
	last, next := w[p.to-1], w.At(p.to).Text
	if last.Kind != Digits || p.date.Year > 0 && p.date.Day > 0 {
		return false
	}
	return w.currency(p.to) || measures[next] || next == "am" && p.to+1 == len(w)
}

// likeVersion reports a date such as 1.2.10, whose short year is far from today's.
func (w Words) likeVersion(p phrase, today calendar.Day) bool {
	ahead := p.date.Year - today.Time().Year()
	return p.date.Year > 0 && len(w[p.to-1].Text) == 2 && len(w[p.core].Text) < 4 && (ahead < -1 || ahead > 20)
}

// meantDespiteDoubt judges a vague day by its lead and by what follows.
func (w Words) meantDespiteDoubt(p phrase, today calendar.Day) bool {
	if !p.led() { // „Di 14:30“ is a day, where „Di“ alone may be anything
		return weekdays[w[p.core].Text] > 0 && w[p.core].Capital && w.isTime(p.to)
	}
	first, leader := w[p.core], w[p.core-1].Text
	strong := p.deadline || !weakLeads[w[p.from].Text] || first.Text == "weekend" && p.core == p.from+2
	switch {
	case !strong:
		return false
	case first.Kind == Digits && p.date.Month > 0: // „bis 12.10“ may be a time, „am 12.10“ is none
		return leader == "am" || leader == "zum" || leader == "on" || p.date.Day > 24 || len(w[p.to-1].Text) == 1
	case first.Kind == Digits || ordinals[first.Text] > 0:
		next := w.At(p.to)
		beforeVerb := w.glued(p.core+1, ".") && !next.Capital // „Miete am 3. überweisen“
		counts := first.Text == "other" || countedWords[next.Text] || months[next.Text] > 0 || weekdays[next.Text] > 0
		return !counts && (w.closed(p.to, today) || first.Kind == Digits && (p.from == 0 || beforeVerb))
	case p.date.Month > 0: // „bis Mai“, but not „bis Jan kommt“
		return first.Text != "jan" && (!firstNames[first.Text] || leader != "by" || w.closed(p.to, today))
	}
	return first.Text != "sun" && first.Text != "so" || first.Capital
}

func (w Words) meantAsRepeat(p phrase, today calendar.Day) bool {
	before, last := w.neighbour(p.from), w[p.to-1]
	switch {
	case timesWords[before], before == "nicht", before == "not":
		return false
	case strings.HasSuffix(last.Text, "ly") && p.to == p.from+1: // "weekly report", "Daily Mail"
		return w.closed(p.to, today)
	case p.repeat == Period{1, Month} && p.day != "": // „jeden 2. Kunden“
		next := w.At(p.to)
		return !countedWords[next.Text] && (last.Kind == Letters && units[last.Text].Count > 0 ||
			w.closed(p.to, today) || p.from == 0 || !next.Capital)
	}
	return true
}

func (w Words) isTime(at int) bool {
	return w.number(at, 1, 2) > 0 && (w.glued(at+1, ":") || w.At(at+1).Text == "uhr" || w.At(at+1).Text == "pm")
}

// closed reports whether no word of the title follows at a place.
func (w Words) closed(at int, today calendar.Day) bool {
	next := w.At(at)
	return next.Kind != Letters || next.Text == "at" || next.Text == "um" || next.Text == "from" ||
		w.dayAt(at, today).day != "" || w.repeatAt(at, today).to > 0
}
