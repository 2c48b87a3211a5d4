package when

import (
	"slices"
	"strings"

	"zaehlwerk/app/base/calendar"
)

// A pattern is a row of steps, written with spaces between them. A step is
// some words with | between them, or a <slot>. With ? behind it, it may be missing.
type pattern []step

type step struct {
	words    []string
	slot     string
	optional bool
}

func compile(source string) (p pattern) {
	for text := range strings.FieldsSeq(source) {
		text, optional := strings.CutSuffix(text, "?")
		if strings.HasPrefix(text, "<") {
			p = append(p, step{slot: text, optional: optional})
		} else {
			p = append(p, step{words: strings.Split(text, "|"), optional: optional})
		}
	}
	return p
}

// said is what a pattern's slots have read.
type said struct {
	today   calendar.Day
	date    Date
	period  Period
	weekday int // 1 is Monday
	number  int
	part    part
	// ahead is 0 for „diese“, 1 for „nächste“ and 2 for „übernächste“.
	ahead int
	// doubtful is true where the words may as well mean something else: „Do“, „3.11“.
	doubtful bool
}

// match fills the slots from the words at a place, and returns where the pattern ends.
func (p pattern) match(w Words, at int, s said) (_ said, end int, ok bool) {
	if len(p) == 0 {
		return s, at, true
	}
	filled := s
	if next, ok := p[0].match(w, at, &filled); ok {
		if filled, end, ok := p[1:].match(w, next, filled); ok {
			return filled, end, true
		}
	}
	if p[0].optional {
		return p[1:].match(w, at, s)
	}
	return s, 0, false
}

func (st step) match(w Words, at int, s *said) (end int, ok bool) {
	text := w.At(at).Text
	switch st.slot {
	case "<date>":
		s.date, end, ok = w.Date(at)
		return end, ok && !s.date.EitherOrder
	case "<period>":
		s.period, end, ok = w.Period(at)
		return end, ok
	case "<unit>":
		s.period, ok = units[text]
		return at + 1, ok && text != "wo" && !strings.HasPrefix(text, "werk") && !strings.Contains(text, "arbeits")
	case "<rhythm>":
		s.period, ok = rhythms[text]
	case "<weekday>":
		for _, part := range []string{"frueh", "morgen", "vormittag", "nachmittag", "mittag", "abend"} {
			text = strings.TrimSuffix(text, part) // „Montagabend“
		}
		s.weekday, ok = weekdays[text]
		if s.doubtful = len(text) <= len("thurs"); s.doubtful && w.glued(at+1, ".") {
			at++
		}
	case "<weekdays>":
		s.weekday, ok = weekdays[strings.TrimSuffix(text, "s")]
		ok = ok && (strings.HasSuffix(text, "tags") || strings.HasSuffix(text, "days") || text == "mittwochs")
	case "<month>":
		s.date.Month, ok = months[text]
	case "<year>":
		s.date.Year = w.year(at)
		ok = s.date.Year > 0
	case "<number>":
		s.number = w.number(at, 1, 3)
		ok = s.number > 0
	case "<nth>":
		if s.number, ok = ordinals[text]; !ok {
			s.number, end = w.number(at, 1, 2), w.afterOrdinal(at+1)
			return end, s.number > 0 && end > at+1
		}
	case "<day.month>":
		s.date = Date{Day: w.number(at, 1, 2), Month: w.number(at+2, 1, 2)}
		return at + 3, s.date.Day > 0 && w.glued(at+1, ".") && w.At(at+2).Gap == Glued
	case "<month/year>":
		s.date = Date{Month: w.number(at, 1, 2), Year: w.anyYear(at + 2)}
		// 03/28 is 28 March in America, so only a German word before it makes it a month.
		return at + 3, w.glued(at+1, "/") && s.date.Year > 2000 && beforeShortMonth[w.At(at-1).Text]
	case "<part>":
		s.part, ok = parts[text]
	case "<next>":
		s.ahead, ok = nexts[text]
		s.ahead--
	default:
		ok = slices.Contains(st.words, text)
	}
	return at + 1, ok
}
