package entry

import (
	"cmp"
	"strconv"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/when"
	"zaehlwerk/app/counter"
)

const maxEvery = 999

// Units lists what a repeat can be counted in.
var Units = []when.Unit{when.Day, when.Week, when.Month, when.Year}

// Repeat says how often an entry comes back. The zero value is never.
type Repeat struct {
	Every int       `json:"alle" jsonschema:"1 to 999"`
	Unit  when.Unit `json:"einheit" jsonschema:"tag, woche, monat or jahr"`
}

func repeatOf(period when.Period) Repeat { return Repeat{period.Count, period.Unit} }

func (r Repeat) checked() (_ Repeat, err error) {
	if r == (Repeat{}) {
		return r, nil
	}
	if r.Every < 1 || r.Every > maxEvery {
		return r, fault.Field("wiederholung.alle", "entry.bad_every", strconv.Itoa(maxEvery))
	}
	r.Unit, err = input.Choice("wiederholung.einheit", string(r.Unit), Units...)
	return r, err
}

// months is the length of a step by month or year, and zero for any other.
func (r Repeat) months() int {
	return r.Every * map[when.Unit]int{when.Month: 1, when.Year: 12}[r.Unit]
}

// days is the length of a step by day or week, and zero for any other.
func (r Repeat) days() int { return r.Every * map[when.Unit]int{when.Day: 1, when.Week: 7}[r.Unit] }

// owed reports whether a step that was missed must still be done. Each month's rent must, but not last week's bins.
func (r Repeat) owed() bool { return r.months() > 0 }

// fewestDays has how many days there are at least in no month, in one, in two in a row, and so on.
var fewestDays = [12]int{0, 28, 59, 89, 120, 150, 181, 212, 242, 273, 303, 334}

// shortestStep is in days. It leaves out leap days, which matter to no lead time.
func (r Repeat) shortestStep() int { return r.days() + r.months()/12*365 + fewestDays[r.months()%12] }

// defaultLead is the lead time of an entry that was given none.
func (r Repeat) defaultLead() int {
	if r == (Repeat{}) {
		return counter.DefaultLead
	}
	return min(r.shortestStep()/4, counter.DefaultLead)
}

// actingLead keeps a lead time shorter than a step. Otherwise the next step
// would count as soon as this one is ticked, and no number would fall.
func (r Repeat) actingLead(lead int) int {
	if r == (Repeat{}) {
		return lead
	}
	return min(lead, r.shortestStep()-1)
}

// Schedule is a repeat with the dates that it goes by.
type Schedule struct {
	Repeat Repeat
	// step is the date that has been reached, whatever it was postponed to. first is
	// the date that the repeat began with. Steps by month keep its day of the month,
	// so that a short month does not pull the later ones forward.
	first, step calendar.Day
}

// Repeats reports whether there is a schedule.
func (s Schedule) Repeats() bool { return s.Repeat.Every > 0 }

// startingOn returns the schedule of an entry that was given another date.
func (s Schedule) startingOn(due calendar.Day, repeat Repeat) Schedule {
	if repeat == (Repeat{}) {
		return Schedule{}
	}
	// Going back to an earlier step, such as 28 February, keeps the 31st for March.
	if repeat == s.Repeat && due < s.step && due >= s.first {
		return Schedule{repeat, s.first, due}.orAnew()
	}
	return Schedule{repeat, due, due}
}

// orAnew begins the schedule at its step, unless that is on the first date's day of the month.
func (s Schedule) orAnew() Schedule {
	if !s.Repeat.owed() || s.monthsOn(0) != s.step {
		s.first = s.step
	}
	return s
}

// changedTo returns the schedule of an entry that keeps its date, and gets another repeat.
func (s Schedule) changedTo(repeat Repeat, due calendar.Day) Schedule {
	if repeat == (Repeat{}) {
		return Schedule{}
	}
	return Schedule{repeat, cmp.Or(s.first, due), cmp.Or(s.step, due)}.orAnew()
}

// monthsOn returns the date so many months after the step.
func (s Schedule) monthsOn(months int) calendar.Day {
	first, step := s.first.Time(), s.step.Time()
	return s.first.AddMonths(12*(step.Year()-first.Year()) + int(step.Month()-first.Month()) + months)
}

// following returns the step that a tick leads to, or none if the calendar ends before it.
// Steps that are not owed are dropped up to and including the day dropUntil.
func (s Schedule) following(dropUntil calendar.Day) calendar.Day {
	var next calendar.Day
	switch length := s.Repeat.days(); {
	case !s.Repeats():
	case s.Repeat.owed():
		next = s.monthsOn(s.Repeat.months())
	default:
		dropped := max(0, dropUntil.Since(s.step)) / length
		next = s.step.Add((dropped + 1) * length)
	}
	if len(next) > len(time.DateOnly) { // past the year 9999
		return ""
	}
	return next
}

// tickedOff returns the entry done, or at its next step if it repeats.
func (e Entry) tickedOff(today calendar.Day) Entry {
	next := e.following(max(today, e.Due))
	if next == "" {
		e.Done = true
		return e
	}
	// An owed step can lie before the date, if the repeat was shortened after a postponement.
	e.step, e.Due = next, max(next, e.Due)
	return e
}

// postponed returns the entry with another date for this one step.
func (e Entry) postponed(until calendar.Day) (Entry, error) {
	if next := e.following(until); e.Repeat.owed() && next != "" && until > max(next, e.Due) {
		return e, fault.Field("faellig", "entry.past_next_step", next.Time().Format("2.1.2006"))
	}
	e.Due = until
	return e, nil
}

// Steps returns an open entry's date and those that its repeat will give it, up to and including a day.
func (e Entry) Steps(today, until calendar.Day) (dates []calendar.Day) {
	for ; !e.Done && e.Due != "" && e.Due <= until; e = e.tickedOff(today) {
		dates = append(dates, e.Due)
	}
	return dates
}

// anotherIsOpen reports whether a tick would lead to a step whose day has come too.
func (e Entry) anotherIsOpen(today calendar.Day) bool {
	next := e.tickedOff(today)
	return !next.Done && next.Due <= today
}
