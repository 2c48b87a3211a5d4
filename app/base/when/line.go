// Package when reads dates as people write them, in German and English.
//
// [ReadLine] takes a typed line apart into title, day and repeat, and [ReadField]
// reads a date field. Both are pure functions of the text and today's date.
//
// The ways to name a day or a repeat are two tables in grammar.go. What speaks
// against reading some words as a date is in doubt.go. [Split], [Words.Date] and
// [Words.Period] also serve whoever looks for dates in a longer text.
package when

import (
	"cmp"
	"slices"
	"strings"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// maxLine is the most bytes that are searched for a date, well above the longest title.
const maxLine = 2000

// Line is what a typed line says.
type Line struct {
	// Title is the rest of the line. It is empty if the line is nothing but a date.
	Title string
	// Day is empty if the line names none. It is past only if the line says so.
	Day calendar.Day
	// Repeat always comes with a Day, which is today unless the line names another.
	Repeat Period
}

// ReadLine reads a line such as „Kfz-Steuer 31.1. jährlich“. What is not clearly
// a date stays in the title, and so do dates that contradict each other.
func ReadLine(text string, today calendar.Day) Line {
	whole := Line{Title: strings.Join(strings.Fields(input.Trim(text)), " ")}
	if len(whole.Title) > maxLine {
		return whole
	}
	words := Split(whole.Title)
	days, repeats := words.phrases(today)
	var line Line
	for _, p := range repeats {
		// „alle 2 Wochen dienstags“ says how often with one phrase, and on which day with the other.
		if p.day == "" || line.Repeat == (Period{}) {
			line.Repeat = p.repeat
		}
		line.Day = cmp.Or(line.Day, p.day)
	}
	if line.Day != "" { // in „jeden Montag bis 30.6.“, the date is the repeat's end
		days = slices.DeleteFunc(days, func(p phrase) bool { return p.deadline })
	}
	days = clearest(days)
	if contradict(days) || contradict(repeats) || len(days) > 0 && days[0].clarity < plain && line.Day != "" {
		return whole
	}
	if len(days) > 0 {
		line.Day = days[0].day
	}
	if line.Repeat != (Period{}) {
		line.Day = firstStep(cmp.Or(line.Day, today), line.Repeat, today)
	}
	line.Title = words.without(whole.Title, slices.Concat(days, repeats))
	return line
}

// ReadField reads a field that holds nothing but a date: all that [calendar.ParseDay]
// reads, and „morgen“, „15.1.“ or „03/2028“. Empty text is the empty Day.
func ReadField(field, raw string, today calendar.Day) (calendar.Day, error) {
	day, err := calendar.ParseDay(field, raw)
	if err == nil || len(raw) > maxLine {
		return day, err
	}
	text := input.Unquote(raw)
	if period, ok := ReadPeriod(text); ok {
		return period.After(today), nil
	}
	words := Split(text)
	p := words.dayAt(0, today)
	if p.day != "" && (p.to == len(words) || p.to == len(words)-1 && words.glued(p.to, ".,!")) {
		return p.day, nil
	}
	switch date, end := words.dateInDigits(0); {
	case end == 0 || end < len(words):
		return "", err
	case date.EitherOrder:
		return "", fault.Field(field, "date.ambiguous", input.Excerpt(input.Trim(raw)))
	}
	return "", fault.Field(field, "date.impossible", input.Excerpt(input.Trim(raw)))
}

// phrases finds what is meant as a day or a repeat.
func (w Words) phrases(today calendar.Day) (days, repeats []phrase) {
	for at := 0; at < len(w); {
		if slices.ContainsFunc(tooIntricate, func(p pattern) bool { _, _, ok := p.match(w, at, said{}); return ok }) {
			return nil, nil
		}
		p := w.repeatAt(at, today)
		if day := w.dayAt(at, today); day.to > p.to {
			p = day
		}
		if end := w.rangeEnd(p, today); end > 0 {
			at = end
			continue
		}
		switch {
		case p.to == 0 || !w.meant(p, today):
		case p.repeat == Period{}:
			days = append(days, p)
		default:
			repeats = append(repeats, p)
		}
		at = max(at+1, p.to)
	}
	return days, repeats
}

// rangeEnd returns where „3.7. bis 17.7.“ ends, if a phrase is the start of such a stretch. That is no one day.
func (w Words) rangeEnd(p phrase, today calendar.Day) int {
	joint := w.At(p.to).Text
	if p.to == 0 || p.repeat != (Period{}) || joint != "-" && joint != "bis" && joint != "to" && joint != "until" {
		return 0
	}
	if before := w.neighbour(p.from); p.clarity == vague && w[p.core].Kind == Letters && before != "von" {
		return 0 // „Geschenk für Mai bis Freitag“
	}
	if paperWords[w.At(p.from-2).Text] { // „Rechnung vom 3.1. bis 15.1. zahlen“
		return 0
	}
	return w.dayAt(p.to+1, today).to
}

// clearest keeps the days that the line marks as deadlines, or else those that are most surely dates.
func clearest(days []phrase) []phrase {
	rank := func(p phrase) clarity {
		if p.deadline {
			return plain + 1
		}
		return max(p.clarity, likely)
	}
	var best clarity
	for _, p := range days {
		best = max(best, rank(p))
	}
	return slices.DeleteFunc(days, func(p phrase) bool { return rank(p) < best })
}

// contradict reports whether phrases name different days, or different repeats for the same day.
func contradict(phrases []phrase) bool {
	for i, a := range phrases {
		for _, b := range phrases[:i] {
			if (a.day == "") == (b.day == "") && (a.day != b.day || a.repeat != b.repeat) {
				return true
			}
		}
	}
	return false
}

// firstStep moves „3.5.1950 jährlich“ to the next birthday, since the years gone by are not owed.
func firstStep(day calendar.Day, repeat Period, today calendar.Day) calendar.Day {
	if repeat.Unit != Year || repeat.After(day) >= today {
		return day
	}
	steps := 1
	for repeat.times(steps).After(day) < today {
		steps++
	}
	return repeat.times(steps).After(day)
}

// without cuts phrases out of the text, with the brackets and commas that set them off.
func (w Words) without(text string, phrases []phrase) string {
	const separators = " ,;:-–—"
	slices.SortFunc(phrases, func(a, b phrase) int { return b.from - a.from })
	for _, p := range phrases {
		start := min(int(w[p.from].Start), len(text))
		left, right := text[:start], text[min(int(w[p.to-1].End), len(text)):]
		if rest := strings.TrimLeft(right, separators); strings.HasSuffix(left, "(") && strings.HasPrefix(rest, ")") {
			left, right = left[:len(left)-1], rest[1:]
		}
		switch {
		case strings.Trim(right, separators+".") == "":
			text = strings.TrimRight(left, separators)
		case left == "":
			text = strings.TrimLeft(right, separators+".")
		case strings.ContainsAny(right[:1], ",;:.!?)"):
			text = strings.TrimRight(left, separators) + right
		default:
			text = left + strings.TrimLeft(right, " ")
		}
	}
	return strings.TrimSpace(text)
}
