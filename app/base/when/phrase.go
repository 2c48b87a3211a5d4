package when

import (
	"time"

	"zaehlwerk/app/base/calendar"
)

// lead is what may stand before a day and belongs to it: „spätestens bis zum“, "due on the".
var lead = compile("ist|is? faellig|frist|deadline|due? :? spaetestens? bis|ab|by|until|till|before|starting|vor? " +
	"spaetestens? am|zum|zur|dem|on|at? den|the?")

// deadlineWords are the words of a lead that make its day the deadline, whatever other days the line names.
var deadlineWords = NewSet("faellig frist deadline due spaetestens bis by until till before vor")

// phrase is the words w[from:to], which name a day, a repeat or both.
type phrase struct {
	from, to int
	// core is where the day itself begins, behind its lead.
	core    int
	day     calendar.Day
	repeat  Period
	clarity clarity
	date    Date
	// deadline is true if the lead has one of the deadlineWords.
	deadline bool
}

func (p phrase) led() bool { return p.core > p.from }

// dayAt reads the longest phrase for a day that begins at a word. It has no day if there is none.
func (w Words) dayAt(at int, today calendar.Day) phrase {
	_, end, _ := lead.match(w, at, said{})
	for core := end; core >= at; core-- { // "the" may be the lead's last word or the day's first
		p := w.shiftedDayAt(core, today)
		if len(p.day) != len(time.DateOnly) {
			continue
		}
		p.from, p.core = at, core
		for _, word := range w[at:core] {
			p.deadline = p.deadline || deadlineWords[word.Text]
		}
		return p
	}
	return phrase{}
}

// shiftedDayAt reads a day, perhaps with a period before or after it.
func (w Words) shiftedDayAt(at int, today calendar.Day) phrase {
	s, next, ok := after.match(w, at, said{})
	if !ok {
		s, next, ok = before.match(w, at, said{})
		s.period = s.period.times(-1)
	}
	if ok {
		p := w.bareDayAt(next, today)
		if p.day != "" && s.period.After(p.day) < today && p.date.Month > 0 && p.date.Year == 0 {
			p = w.bareDayAt(next, s.period.times(-1).After(today).Add(1)) // this year's notice is too late
		}
		if p.day != "" {
			return phrase{to: p.to, day: s.period.After(p.day), clarity: plain}
		}
	}
	return w.bareDayAt(at, today)
}

func (w Words) bareDayAt(at int, today calendar.Day) (longest phrase) {
	for _, rule := range dayRules {
		s, end, ok := rule.pattern.match(w, at, said{today: today})
		if !ok || end <= longest.to {
			continue
		}
		// A date that the calendar lacks wins too, so that no shorter rule reads a part of it.
		if day := rule.day(s); day != "" || s.weekday == 0 {
			longest = phrase{to: end, day: day, clarity: rule.clarity, date: s.date}
			if s.doubtful && rule.clarity == likely {
				longest.clarity = vague
			}
		}
	}
	return longest
}

// repeatAt reads the longest phrase for a repeat that begins at a word.
func (w Words) repeatAt(at int, today calendar.Day) (longest phrase) {
	for _, rule := range repeatRules {
		if s, end, ok := rule.pattern.match(w, at, said{today: today}); ok && end > longest.to {
			if period, first := rule.repeat(s); period.Count > 0 && period.Count <= maxCount {
				longest = phrase{from: at, core: at, to: end, repeat: period, day: first, clarity: likely}
			}
		}
	}
	return longest
}
