package when

import (
	"cmp"
	"strconv"
	"time"

	"zaehlwerk/app/base/calendar"
)

var (
	months = numbered(
		"januar january jaenner jan", "februar february feber feb febr", "maerz march marz mrz mar maer", "april apr",
		"mai may", "juni june jun", "juli july jul", "august aug", "september sep sept", "oktober october okt oct",
		"november nov", "dezember december dez dec")
	ordinalEndings = NewSet("st nd rd th ten te ter")
	currencies     = NewSet("€ $ £ eur euro euros chf usd gbp franken dollar dollars pounds cent ct %")
)

// Date is a date as it is written, which may leave a part out.
type Date struct {
	// Year is 0 in „15.1.“, and Day is 0 in „03/2028“.
	Year, Month, Day int
	// EitherOrder is true for 03/04/2027, which is read as 3 April here and means 4 March in America.
	EitherOrder bool
	// MonthFirst is true for 04/30/2027.
	MonthFirst bool
}

// In returns the day in a year, or none if the calendar lacks it. A month stands for its last day.
func (d Date) In(year int) calendar.Day {
	if !d.existsIn(year) {
		return ""
	}
	t := time.Date(year, time.Month(d.Month), cmp.Or(d.Day, d.lengthOfMonth(year)), 0, 0, 0, 0, time.UTC)
	return calendar.DayOf(t, time.UTC)
}

func (d Date) existsIn(year int) bool {
	return year <= 9999 && 1 <= d.Month && d.Month <= 12 && (d.Day <= 28 || d.Day <= d.lengthOfMonth(year))
}

func (d Date) lengthOfMonth(year int) int {
	return time.Date(year, time.Month(d.Month)+1, 0, 0, 0, 0, 0, time.UTC).Day()
}

// From returns the day. Without a year, that is its first occurrence from a day on.
func (d Date) From(first calendar.Day) calendar.Day {
	if d.Year != 0 {
		return d.In(d.Year)
	}
	const longestWaitForLeapDay = 8
	for ahead := range longestWaitForLeapDay + 1 {
		if day := d.In(first.Time().Year() + ahead); day >= first {
			return day
		}
	}
	return ""
}

// Date reads the date that begins at a word, and returns where it ends.
func (w Words) Date(at int) (date Date, end int, ok bool) {
	switch w.At(at).Kind {
	case Digits:
		if date, end = w.dateInDigits(at); end == 0 {
			date, end = w.dayThenMonth(at)
		}
	case Letters:
		date, end = w.monthThenDay(at)
	default:
	}
	const leapYear = 2000
	return date, end, end > 0 && date.existsIn(leapYear)
}

// Month reads the name of a month, with its year if one follows, and returns where it ends.
func (w Words) Month(at int) (date Date, end int, ok bool) {
	month, ok := months[w.At(at).Text]
	date, end = w.withYear(Date{Month: month}, at+1)
	return date, end, ok
}

// number returns the value of a word of fewest to most digits, or else 0.
func (w Words) number(at, fewest, most int) int {
	word := w.At(at)
	if word.Kind != Digits || len(word.Text) < fewest || len(word.Text) > most {
		return 0
	}
	n, _ := strconv.Atoi(word.Text) // a few digits
	return n
}

// year reads four digits that are no amount, or else gives 0.
func (w Words) year(at int) int {
	year := w.number(at, 4, 4)
	cents := w.glued(at+1, ",") && w.At(at+2).Gap == Glued && w.At(at+2).Kind == Digits
	if year < 1900 || year > 2199 || w.At(at).Gap != Glued && (cents || w.currency(at+1)) {
		return 0
	}
	return year
}

// currency reports whether a word makes an amount of the number before it, unlike the € of „2027 € 50“.
func (w Words) currency(at int) bool {
	return currencies[w.At(at).Text] && w.At(at).Gap <= Space && w.At(at+1).Kind != Digits
}

// anyYear also reads two digits.
func (w Words) anyYear(at int) int {
	switch short := w.number(at, 2, 2); {
	case short >= 70:
		return 1900 + short
	case short > 0:
		return 2000 + short
	}
	return w.year(at)
}

// dateInDigits reads 2027-01-15, 15.1.2027, 15.1., 15/01/27 and 03/2028. Its end is 0 for anything else.
func (w Words) dateInDigits(at int) (Date, int) {
	if !w.glued(at+1, "./-") {
		return Date{}, 0
	}
	mark, first, second := w[at+1].Text, w.number(at, 1, 2), w.number(at+2, 1, 2)
	tight := w.At(at+2).Gap == Glued
	switch {
	case first > 0 && mark != "-" && tight && w.year(at+2) > 0:
		return Date{Year: w.year(at + 2), Month: first}, at + 3
	case second == 0 || !w.glued(at+3, mark):
		return Date{}, 0
	case w.year(at) > 0 && w.number(at+4, 1, 2) > 0:
		return Date{Year: w.year(at), Month: second, Day: w.number(at+4, 1, 2)}, at + 5
	case first == 0:
		return Date{}, 0
	case mark == ".":
		// Two digits are a year in „15.1.27“ and „15. 1. 27“, but not in „15.1. 18 Uhr“.
		if year := w.anyYear(at + 4); year > 0 && (w.year(at+4) > 0 || w[at+4].Gap == w[at+2].Gap) {
			return Date{Year: year, Month: second, Day: first}, at + 5
		}
		return Date{Month: second, Day: first}, at + 4
	case w.anyYear(at+4) == 0:
		return Date{}, 0
	case second > 12:
		return Date{Year: w.anyYear(at + 4), Month: first, Day: second, MonthFirst: true}, at + 5
	}
	return Date{Year: w.anyYear(at + 4), Month: second, Day: first, EitherOrder: first <= 12 && first != second}, at + 5
}

// afterOrdinal skips the dot of „15.“ or the ending of "15th".
func (w Words) afterOrdinal(at int) int {
	if w.glued(at, ".") || w.At(at).Gap == Glued && ordinalEndings[w.At(at).Text] {
		return at + 1
	}
	return at
}

// dayThenMonth reads „15. Januar 2027“, "15th of Jan" and 15-Jan-27.
func (w Words) dayThenMonth(at int) (Date, int) {
	day, next := w.number(at, 1, 2), w.afterOrdinal(at+1)
	if w.At(next).Text == "of" || w.glued(next, "-/") {
		next++
	}
	if day == 0 || w.At(next).Kind != Letters || months[w[next].Text] == 0 {
		return Date{}, 0
	}
	date := Date{Month: months[w[next].Text], Day: day}
	if w.glued(next+1, "-/") && w.anyYear(next+2) > 0 {
		date.Year = w.anyYear(next + 2)
		return date, next + 3
	}
	return w.withYear(date, w.afterMonth(next))
}

// monthThenDay reads "January 15th, 2027", "Jan 15" and „März 2028“.
func (w Words) monthThenDay(at int) (Date, int) {
	next := w.afterMonth(at)
	if w.At(next).Text == "the" {
		next++
	}
	if w.At(next).Kind != Digits || months[w[at].Text] == 0 {
		return Date{}, 0
	}
	date := Date{Year: w.year(next), Month: months[w[at].Text], Day: w.number(next, 1, 2)}
	switch {
	case date.Year > 0:
		return date, next + 1
	case date.Day == 0:
		return Date{}, 0
	case w.glued(next+1, "."):
		return date, next + 1
	}
	return w.withYear(date, w.afterOrdinal(next+1))
}

// afterMonth skips a month's name, with the dot of a short one.
func (w Words) afterMonth(at int) int {
	if len(w[at].Text) <= len("sept") && w.glued(at+1, ".") {
		return at + 2
	}
	return at + 1
}

func (w Words) withYear(date Date, end int) (Date, int) {
	next := end
	if w.glued(next, ",") {
		next++
	}
	if date.Year = w.year(next); date.Year > 0 {
		return date, next + 1
	}
	return date, end
}
