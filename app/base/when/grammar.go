package when

import (
	"cmp"
	"time"

	"zaehlwerk/app/base/calendar"
)

var (
	weekdays = numbered("montag monday mo mon", "dienstag tuesday di tue tues", "mittwoch wednesday mi wed",
		"donnerstag thursday do thu thur thurs", "freitag friday fr fri", "samstag sonnabend saturday sa sat",
		"sonntag sunday so sun")
	ordinals = numbered("erste ersten erster erstes first", "zweite zweiten zweites second other",
		"dritte dritten drittes third", "vierte vierten viertes fourth")
	nexts = numbered("diese diesen dieser dieses diesem this",
		"naechste naechsten naechster naechstes naechstem kommende kommenden kommender kommendes next coming",
		"uebernaechste uebernaechsten uebernaechster uebernaechstes")
	parts = map[string]part{
		"anfang": start, "beginn": start, "start": start, "beginning": start, "early": start,
		"mitte": middle, "mid": middle, "middle": middle, "ende": finish, "end": finish,
	}
	rhythms = periods(map[Period]string{
		{1, Day}:   "taeglich tgl daily",
		{1, Week}:  "woechentlich woechentl weekly",
		{2, Week}:  "zweiwoechentlich zweiwoechig vierzehntaegig vierzehntaeglich fortnightly biweekly",
		{4, Week}:  "vierwoechentlich",
		{1, Month}: "monatlich monatl mtl monthly",
		{2, Month}: "zweimonatlich",
		{3, Month}: "vierteljaehrlich quartalsweise quartalsmaessig dreimonatlich quarterly",
		{6, Month}: "halbjaehrlich semiannually",
		{1, Year}:  "jaehrlich jaehrl alljaehrlich yearly annually",
		{2, Year}:  "zweijaehrlich biennially",
	})
)

// part is the start, middle or end of a week, month, quarter or year.
type part int

const (
	start part = iota
	middle
	finish
)

// clarity says how surely some words are meant as the entry's date.
type clarity int

const (
	// vague words are a date only behind a word such as „am“ or „bis“.
	vague clarity = iota
	// likely words give way to a clear date in the same line.
	likely
	plain
)

// The steps that several rules share.
const (
	timeOfDay  = " frueh|morgen|vormittag|mittag|nachmittag|abend|nacht|morning|afternoon|evening|night?"
	ofThe      = " of? des|der|the? "
	every      = "jeden|jede|jedes|jeder|jedem|alle|every|each "
	maybeEvery = "jeden|jeder|am|every|each? "
	ofMonth    = " of? im|des|eines|jeden|jedes|the|every|each monat|monats|month"
)

type dayRule struct {
	pattern pattern
	clarity clarity
	day     func(said) calendar.Day
}

func day(source string, c clarity, day func(said) calendar.Day) dayRule {
	return dayRule{compile(source), c, day}
}

// dayRules are the ways to name a day. The one that reads the most words wins.
// See [pattern] for how they are written, and [step.match] for the slots.
var dayRules = []dayRule{
	day("heute|today|tonight"+timeOfDay, plain, inDays(0)),
	day("this morning|afternoon|evening", plain, inDays(0)),
	day("morgen|tomorrow|tmrw"+timeOfDay, plain, inDays(1)),
	day("uebermorgen"+timeOfDay, plain, inDays(2)),
	day("the? day after tomorrow", plain, inDays(2)),
	day("gestern|yesterday", vague, inDays(-1)),
	day("vorgestern", vague, inDays(-2)),

	day("<date>", plain, said.written),
	day("<weekday> ,? den|der|dem|the? <date>", plain, said.writtenWithWeekday),
	day("<month/year>", likely, said.written),
	day("<day.month>", vague, said.written),
	day("<nth>", vague, said.dayOfMonth),
	day("<nth>"+ofThe+"<next> monat|monats|month", plain, said.dayOfNamedMonth),

	day("<weekday>"+timeOfDay, likely, said.comingWeekday),
	day("<next> <weekday>"+timeOfDay, plain, said.nextWeekday),
	day("<weekday> ,? in? der? <next> woche|week", plain, said.weekdayOfWeek),
	day("<next> woche|week am|on? <weekday>", plain, said.weekdayOfWeek),
	day("wochenende|weekend", vague, said.weekend),
	day("<next> wochenende|weekend", plain, said.weekend),
	day("in? der? kw|kalenderwoche|cw <number> /? <year>?", likely, said.calendarWeek),

	day("heute|today? in|innerhalb|binnen|within von? <period>", plain, said.afterPeriod),
	day("<period> from now|today", plain, said.afterPeriod),
	day("<weekday> in <period>", plain, said.weekdayAfterPeriod),
	day("morgen|tomorrow in <period>", plain, func(s said) calendar.Day { return s.afterPeriod().Add(1) }),

	day("in|im? der? <next> <unit>", plain, said.namedUnit),
	day("<part>"+ofThe+"<next>? <unit>", plain, said.partOfUnit),
	day("<part> -? of? <month> <year>?", plain, said.partOfMonth),
	day("<part> of? <year>", plain, said.partOfYear),
	day("im|in <month> <year>?", likely, said.written),
	day("<next> jahr|year im|in <month>", plain, said.monthOfNamedYear),
	day("im|in? <month> <next> jahr|jahres|year", plain, said.monthOfNamedYear),
	day("<next> <month>", likely, said.written),
	day("<month>", vague, said.written),
	day("monatsende|monatsletzten|ultimo", plain, partOf(finish, Period{1, Month})),
	day("monatsmitte", plain, partOf(middle, Period{1, Month})),
	day("monatsanfang|monatsbeginn|monatsersten", plain, partOf(start, Period{1, Month})),
	day("quartalsende", plain, partOf(finish, Period{3, Month})),
	day("jahresende", plain, partOf(finish, Period{1, Year})),
	day("jahresanfang|jahresbeginn", plain, partOf(start, Period{1, Year})),
	day("month -? end", vague, partOf(finish, Period{1, Month})),
	day("year -? end", vague, partOf(finish, Period{1, Year})),
	day("heiligabend|weihnachten", vague, yearly(12, 24)),
	day("christmas", vague, yearly(12, 25)),
	day("silvester", vague, yearly(12, 31)),
	day("neujahr", vague, yearly(1, 1)),
}

// before and after stand in front of a day, as in „3 Monate vor dem 31.12.“.
var (
	before = compile("<period> vor|before dem|the?")
	after  = compile("<period> nach|after|from dem|the?")
)

type repeatRule struct {
	pattern pattern
	// repeat also gives the first day, if the words name one.
	repeat func(said) (Period, calendar.Day)
}

func repeat(source string, repeat func(said) (Period, calendar.Day)) repeatRule {
	return repeatRule{compile(source), repeat}
}

// repeatRules are the ways to say how often.
var repeatRules = []repeatRule{
	repeat("einmal|once? <rhythm> .?", said.everyPeriod),
	repeat("1 x|mal <rhythm>", said.everyPeriod),
	repeat(every+"<period>", said.everyPeriod),
	repeat(every+"<nth>? <unit>", said.everyPeriod),
	repeat("einmal|once im|pro|am|in|a|per der? <unit>", said.everyPeriod),
	repeat("1 x|mal im|pro|am|in der? <unit>", said.everyPeriod),
	repeat("<number> -? taegig|taeglich", everyNumberOf(Day)),
	repeat("<number> -? woechig|woechentlich|weekly", everyNumberOf(Week)),
	repeat("<number> -? monatlich|monthly", everyNumberOf(Month)),
	repeat("<number> -? jaehrlich|yearly", everyNumberOf(Year)),
	repeat(every+"morgen|abend|morning|evening|night", everyNumberOf(Day)),
	repeat(every+"<nth>? <weekday>"+timeOfDay, said.everyWeekday),
	repeat("immer|on? <weekdays>", said.everyWeekday),
	repeat("immer am? <weekday>", said.everyWeekday),
	repeat(every+"wochenende|weekend", func(s said) (Period, calendar.Day) { return Period{1, Week}, s.weekend() }),
	repeat("immer|jeweils am|zum <nth>", said.everyDayOfMonth),
	repeat(every+"<nth>", said.everyDayOfMonth),
	repeat(every+"<nth>"+ofMonth, said.everyDayOfMonth),
	repeat("immer|jeweils? bis? am|zum|on|by? the? <nth> of? eines? jeden|jedes|every|each monat|monats|month",
		said.everyDayOfMonth),
	repeat(every+"monatsende|monatsletzten", everyMonthAt(finish)),
	repeat(every+"monatsanfang|monatsersten", everyMonthAt(start)),
	repeat("am|zum|at? the? <part> of? eines? jeden|jedes|every|each monat|monats|month",
		func(s said) (Period, calendar.Day) { return everyMonthAt(s.part)(s) }),
	repeat(every+"<date>", func(s said) (Period, calendar.Day) { return Period{1, Year}, s.written() }),
}

// tooIntricate are repeats that an entry cannot hold. No part of them may be read as a simpler one.
var tooIntricate = []pattern{
	compile(maybeEvery + "<nth> <weekday>" + ofMonth),
	compile(maybeEvery + "letzten|letzter|last <weekday>" + ofMonth),
	compile(maybeEvery + "<nth> werktag|arbeitstag" + ofMonth),
}

func inDays(n int) func(said) calendar.Day {
	return func(s said) calendar.Day { return s.today.Add(n) }
}

func yearly(month, day int) func(said) calendar.Day {
	return func(s said) calendar.Day { return Date{Month: month, Day: day}.From(s.today) }
}

func (s said) written() calendar.Day { return s.date.From(s.today) }

func (s said) writtenWithWeekday() calendar.Day {
	if day := s.written(); s.date.Day > 0 && day != "" && weekdayOf(day) == s.weekday {
		return day
	}
	return ""
}

func (s said) afterPeriod() calendar.Day { return s.period.After(s.today) }

// dayOfMonth is the first day with that number from today on.
func (s said) dayOfMonth() calendar.Day {
	for s.ahead = range 3 {
		if day := s.dayOfNamedMonth(); day >= s.today {
			return day
		}
	}
	return ""
}

func (s said) dayOfNamedMonth() calendar.Day {
	year, month, _ := s.today.AddMonths(s.ahead).Time().Date()
	return Date{Month: int(month), Day: s.number}.In(year)
}

func weekdayOf(day calendar.Day) int { return cmp.Or(int(day.Time().Weekday()), 7) }

func weekdayFrom(first calendar.Day, weekday int) calendar.Day {
	return first.Add((weekday - weekdayOf(first) + 7) % 7)
}

// comingWeekday is never today, since whoever means that says „heute“.
func (s said) comingWeekday() calendar.Day { return weekdayFrom(s.today.Add(1), s.weekday) }

// nextWeekday takes „nächsten Freitag“ for the very next one, which is the earlier of its two meanings.
func (s said) nextWeekday() calendar.Day {
	if s.ahead == 0 {
		return weekdayFrom(s.today, s.weekday)
	}
	return s.comingWeekday().Add(7 * (s.ahead - 1))
}

func (s said) weekdayOfWeek() calendar.Day {
	return s.today.Add(7*s.ahead + s.weekday - weekdayOf(s.today))
}

func (s said) weekdayAfterPeriod() calendar.Day {
	return s.period.After(weekdayFrom(s.today, s.weekday))
}

func (s said) weekend() calendar.Day {
	s.weekday = int(time.Saturday)
	if s.ahead == 0 {
		return max(s.weekdayOfWeek(), s.today)
	}
	return s.nextWeekday()
}

// calendarWeek is that week's Monday, or today within it.
func (s said) calendarWeek() calendar.Day {
	thisYear, _ := s.today.Time().ISOWeek()
	for _, year := range []int{thisYear, thisYear + 1} {
		fourth := Date{Month: 1, Day: 4}.In(cmp.Or(s.date.Year, year)) // always in week 1
		monday := fourth.Add(1 - weekdayOf(fourth) + 7*(s.number-1))
		if _, week := monday.Time().ISOWeek(); week == s.number && monday.Add(6) >= s.today {
			return max(monday, s.today)
		}
	}
	return ""
}

// namedUnit is the last day of „diese Woche“, and the first of „nächste Woche“.
func (s said) namedUnit() calendar.Day {
	if s.period == (Period{1, Week}) && s.ahead == 0 {
		return weekdayFrom(s.today, 7)
	}
	if s.ahead == 0 {
		s.part = finish
	}
	return s.partOfUnit()
}

func partOf(p part, unit Period) func(said) calendar.Day {
	return func(s said) calendar.Day {
		s.part, s.period = p, unit
		return s.partOfUnit()
	}
}

// partOfUnit goes on to the following week, month or year where that part of this one is over.
func (s said) partOfUnit() calendar.Day {
	year, month, _ := s.today.Time().Date()
	var days [3]calendar.Day
	switch {
	case s.period == Period{1, Week}:
		monday := s.today.Add(1 - weekdayOf(s.today) + 7*s.ahead)
		days = [...]calendar.Day{monday, monday.Add(2), max(monday.Add(4), s.today)}
	case s.period.Unit == Month || s.period.Unit == Year:
		length := s.period.Count
		if s.period.Unit == Year {
			length *= 12
		}
		first := Date{Month: (int(month)-1)/length*length + 1, Day: 1}.In(year).AddMonths(length * s.ahead)
		halfway := first.AddMonths(length / 2).Add(length % 2 * 14)
		days = [...]calendar.Day{first, halfway, first.AddMonths(length).Add(-1)}
	default:
		return ""
	}
	if days[s.part] < s.today && s.ahead == 0 {
		s.ahead++
		return s.partOfUnit()
	}
	return days[s.part]
}

func (s said) partOfMonth() calendar.Day {
	s.date.Day = [...]int{start: 1, middle: 15, finish: 0}[s.part]
	if s.date.Year == 0 && s.part == start && s.today.Time().Day() <= 10 { // „Anfang Januar“ on its second day
		return max(s.date.From(s.today.Add(-9)), s.today)
	}
	return s.written()
}

func (s said) monthOfNamedYear() calendar.Day { return s.date.In(s.today.Time().Year() + s.ahead) }

func (s said) partOfYear() calendar.Day {
	return [...]Date{start: {Month: 1, Day: 1}, middle: {Month: 7, Day: 1}, finish: {Month: 12}}[s.part].In(s.date.Year)
}

func (s said) everyPeriod() (Period, calendar.Day) { return s.period.times(max(s.number, 1)), "" }

func everyNumberOf(unit Unit) func(said) (Period, calendar.Day) {
	return func(s said) (Period, calendar.Day) { return Period{max(s.number, 1), unit}, "" }
}

func (s said) everyWeekday() (Period, calendar.Day) {
	return Period{max(s.number, 1), Week}, weekdayFrom(s.today, s.weekday)
}

func (s said) everyDayOfMonth() (Period, calendar.Day) {
	if s.dayOfMonth() == "" {
		return Period{}, ""
	}
	return Period{1, Month}, s.dayOfMonth()
}

func everyMonthAt(p part) func(said) (Period, calendar.Day) {
	return func(s said) (Period, calendar.Day) { return Period{1, Month}, partOf(p, Period{1, Month})(s) }
}
