package entry

import (
	"strconv"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

const maxEvery = 999

// Unit is what a repeat is counted in.
type Unit string

// The units.
const (
	Day   Unit = "tag"
	Week  Unit = "woche"
	Month Unit = "monat"
	Year  Unit = "jahr"
)

// Units lists them.
var Units = []Unit{Day, Week, Month, Year}

// Repeat says how often an entry comes back. The zero value is never.
type Repeat struct {
	Every int  `json:"alle" jsonschema:"1 to 999"`
	Unit  Unit `json:"einheit" jsonschema:"tag, woche, monat or jahr"`
}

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

// Schedule is a repeat with the dates that it goes by.
type Schedule struct {
	Repeat Repeat
	// Steps count from first, so that a short month does not pull the later ones
	// forward. step is the date that has been reached, whatever it was postponed to.
	first, step calendar.Day
}

// Repeats reports whether there is a schedule.
func (s Schedule) Repeats() bool { return s.Repeat.Every > 0 }

// at returns the schedule for an entry that was given a date or another repeat.
func (s Schedule) at(due calendar.Day, repeat Repeat) Schedule {
	switch {
	case repeat == (Repeat{}):
		return Schedule{}
	case repeat == s.Repeat && due < s.step && s.after(due.Add(-1)) == due: // back to an earlier step
		return Schedule{repeat, s.first, due}
	}
	return Schedule{repeat, due, due}
}

// after returns the schedule's first date after a day, or none.
func (s Schedule) after(day calendar.Day) calendar.Day {
	if !s.Repeats() {
		return ""
	}
	// No unit is longer than this, so the search never starts too late.
	longest := map[Unit]int{Day: 1, Week: 7, Month: 31, Year: 366}[s.Repeat.Unit]
	for n := max(0, day.Since(s.first)/(longest*s.Repeat.Every)); ; n++ {
		date := s.nth(n)
		if len(date) > len(time.DateOnly) { // past the year 9999
			return ""
		}
		if date > day {
			return date
		}
	}
}

func (s Schedule) nth(n int) calendar.Day {
	units := n * s.Repeat.Every
	switch s.Repeat.Unit {
	case Day:
		return s.first.Add(units)
	case Week:
		return s.first.Add(7 * units)
	case Year:
		return s.first.AddMonths(12 * units)
	default:
		return s.first.AddMonths(units)
	}
}
