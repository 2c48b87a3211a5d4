package views

import (
	"strconv"
	"strings"
	"time"

	"zaehlwerk/app/base/calendar"
)

// Exact spells an instant in the visitor's zone.
func (p *Page) Exact(t time.Time) string { return t.In(p.Zone).Format(p.T("format.instant")) }

// Minute spells an instant without its seconds.
func (p *Page) Minute(t time.Time) string { return t.In(p.Zone).Format(p.T("format.minute")) }

// Date spells a day.
func (p *Page) Date(day calendar.Day) string { return day.Time().Format(p.T("format.date")) }

// ShortDate spells a day without its year, if that is this year.
func (p *Page) ShortDate(day calendar.Day) string {
	if day.Time().Year() != p.Today().Time().Year() {
		return p.Date(day)
	}
	return day.Time().Format(p.T("format.day_and_month"))
}

// Weekday is ShortDate after the day of the week.
func (p *Page) Weekday(day calendar.Day) string { return p.dayOfWeek(day) + " " + p.ShortDate(day) }

// FullDate spells a day with its day of the week and its year.
func (p *Page) FullDate(day calendar.Day) string { return p.dayOfWeek(day) + " " + p.Date(day) }

func (p *Page) dayOfWeek(day calendar.Day) string {
	return strings.Fields(p.T("format.weekdays"))[day.Time().Weekday()]
}

// Month names the month of a day, with its year.
func (p *Page) Month(day calendar.Day) string {
	t := day.Time()
	return strings.Fields(p.T("format.months"))[t.Month()-1] + " " + strconv.Itoa(t.Year())
}

// Today is the visitor's day.
func (p *Page) Today() calendar.Day { return calendar.DayOf(p.Now, p.Zone) }

// Relative says how long ago an instant was, or how soon it comes.
func (p *Page) Relative(t time.Time) string {
	const day = 24 * time.Hour
	span, prefix := p.Now.Sub(t), "format.ago."
	if span < 0 {
		span, prefix = -span, "format.in."
	}
	in := func(unit time.Duration, name string) string {
		return p.T(prefix+name, strconv.Itoa(int(max(1, span.Round(unit)/unit))))
	}
	switch {
	case span < time.Minute:
		return in(time.Second, "seconds")
	case span < time.Hour:
		return in(time.Minute, "minutes")
	case span < day:
		return in(time.Hour, "hours")
	}
	return in(day, "days")
}
