package when

import (
	"maps"

	"zaehlwerk/app/base/calendar"
)

// Unit is what a period is counted in.
type Unit string

// The units.
const (
	Day   Unit = "tag"
	Week  Unit = "woche"
	Month Unit = "monat"
	Year  Unit = "jahr"
)

// Period is a length of time. The zero value is none.
type Period struct {
	Count int
	Unit  Unit
}

// maxCount keeps a period within what a repeat may be.
const maxCount = 999

// After returns the day on which the period ends.
func (p Period) After(start calendar.Day) calendar.Day {
	switch p.Unit {
	case Week:
		return start.Add(7 * p.Count)
	case Month:
		return start.AddMonths(p.Count)
	case Year:
		return start.AddMonths(12 * p.Count)
	default:
		return start.Add(p.Count)
	}
}

func (p Period) times(n int) Period { return Period{p.Count * n, p.Unit} }

func periods(spellings map[Period]string) map[string]Period {
	byWord := map[string]Period{}
	for period, list := range spellings {
		for word := range NewSet(list) {
			byWord[word] = period
		}
	}
	return byWord
}

var (
	// Working days count as plain days, which errs early and needs no list of holidays.
	units = periods(map[Period]string{
		{1, Day}: `tag tage tagen tages tg day days kalendertag kalendertage kalendertagen werktag werktage werktagen
			arbeitstag arbeitstage arbeitstagen bankarbeitstage bankarbeitstagen`,
		{1, Week}:  "woche wochen wo week weeks wk wks",
		{2, Week}:  "fortnight",
		{1, Month}: "monat monate monaten monats monates kalendermonats month months",
		{3, Month}: "quartal quartale quartalen quartals vierteljahr quarter quarters",
		{6, Month}: "halbjahr",
		{1, Year}:  "jahr jahre jahren jahres year years yr yrs",
	})
	kindsOfDay = NewSet("calendar working business clear")
	halves     = NewSet("halbe halben halbes half")
	counts     = func() map[string]int {
		counts := numbered("ein eine einer einem einen eines one a an", "zwei two", "drei three", "vier four",
			"fuenf five", "sechs six", "sieben seven", "acht eight", "neun nine", "zehn ten", "elf eleven",
			"zwoelf twelve", "dreizehn thirteen", "vierzehn fourteen", "fuenfzehn fifteen")
		maps.Copy(counts, map[string]int{
			"achtzehn": 18, "eighteen": 18, "zwanzig": 20, "twenty": 20, "einundzwanzig": 21, "achtundzwanzig": 28,
			"dreissig": 30, "thirty": 30, "vierzig": 40, "forty": 40, "sechzig": 60, "sixty": 60,
			"neunzig": 90, "ninety": 90,
		})
		return counts
	}()
)

// ReadPeriod reads a text that is nothing but a period, such as „3 Monate“.
func ReadPeriod(text string) (period Period, ok bool) {
	words := Split(text)
	period, end, ok := words.Period(0)
	return period, ok && end == len(words)
}

// Period reads the „14 Tagen“, „eines Monats“ or "thirty (30) calendar days"
// that begins at a word, and returns where it ends.
func (w Words) Period(at int) (period Period, end int, ok bool) {
	if end, ok := w.halfYear(at); ok {
		return Period{6, Month}, end, true
	}
	count, next := w.number(at, 1, 3), at+1
	if count == 0 {
		count = counts[w.At(at).Text]
	}
	if count == 0 {
		return Period{}, 0, false
	}
	if count >= 20 && w.glued(next, "-") && counts[w.At(next+1).Text] > 0 { // twenty-one
		count, next = count+counts[w[next+1].Text], next+2
	}
	if w.At(next).Text == "(" && w.At(next+2).Text == ")" {
		next += 3
	}
	if kindsOfDay[w.At(next).Text] {
		next++
	}
	period = units[w.At(next).Text].times(count)
	return period, next + 1, period.Count > 0 && period.Count <= maxCount
}

// halfYear reads „einem halben Jahr“, „halbe Jahr“ and "half a year".
func (w Words) halfYear(at int) (end int, ok bool) {
	if counts[w.At(at).Text] == 1 {
		at++
	}
	if !halves[w.At(at).Text] {
		return 0, false
	}
	if w.At(at+1).Text == "a" {
		at++
	}
	return at + 2, units[w.At(at+1).Text] == Period{1, Year}
}
