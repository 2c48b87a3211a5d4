// Package calendar knows days, time zones and the spelling of instants.
package calendar

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// Day is a calendar day spelt 2027-01-31, so that text order is time order.
// The empty Day is "no date".
type Day string

// DayOf returns the day that t falls on in zone.
func DayOf(t time.Time, zone *time.Location) Day { return Day(t.In(zone).Format(time.DateOnly)) }

// Time returns the day's start in UTC.
func (d Day) Time() time.Time {
	t, _ := time.Parse(time.DateOnly, string(d)) // a Day is valid or empty
	return t
}

// Add returns the day n days later.
func (d Day) Add(n int) Day { return DayOf(d.Time().AddDate(0, 0, n), time.UTC) }

// AddMonths returns the day n months later, or that month's last if it is too short.
func (d Day) AddMonths(n int) Day {
	later := d.Time().AddDate(0, n, 0)
	if later.Day() != d.Time().Day() {
		later = later.AddDate(0, 0, -later.Day())
	}
	return DayOf(later, time.UTC)
}

// Since returns how many days lie between an earlier day and this one.
func (d Day) Since(earlier Day) int {
	const secondsPerDay = 24 * 60 * 60
	return int((d.Time().Unix() - earlier.Time().Unix()) / secondsPerDay)
}

// Start returns the day's first instant in zone.
func (d Day) Start(zone *time.Location) time.Time {
	year, month, day := d.Time().Date()
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if DayOf(start, zone) < d { // some zones skip midnight when summer time begins
		_, start = start.ZoneBounds()
	}
	return start
}

var (
	yearFirst   = regexp.MustCompile(`^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})$`)
	dayFirst    = regexp.MustCompile(`^(\d{1,2})\.(\d{1,2})\.(\d{4})$`)
	eitherFirst = regexp.MustCompile(`^(\d{1,2})[-/](\d{1,2})[-/](\d{4})$`)
	shortYear   = regexp.MustCompile(`^\d{1,2}[-/.]\d{1,2}([-/.](\d\d)?)?$`)
	withTime    = regexp.MustCompile(`\d:\d\d`)
)

// ParseDay reads 2027-01-31 or 31.1.2027, and 31/01/2027 where only one
// reading is possible. Empty text is the empty Day.
func ParseDay(field, raw string) (Day, error) {
	text := strings.ReplaceAll(input.Unquote(raw), ". ", ".")
	refuse := func(key string) (Day, error) { return "", fault.Field(field, key, input.Excerpt(input.Trim(raw))) }
	var days []Day
	switch {
	case text == "":
		return "", nil
	case yearFirst.MatchString(text):
		days = existing(yearFirst.ReplaceAllString(text, "$1-$2-$3"))
	case dayFirst.MatchString(text):
		days = existing(dayFirst.ReplaceAllString(text, "$3-$2-$1"))
	case eitherFirst.MatchString(text):
		days = existing(eitherFirst.ReplaceAllString(text, "$3-$2-$1"), eitherFirst.ReplaceAllString(text, "$3-$1-$2"))
	case shortYear.MatchString(text):
		return refuse("date.short_year")
	case withTime.MatchString(text):
		return refuse("date.with_time")
	default:
		return refuse("date.unreadable")
	}
	switch {
	case len(days) == 0:
		return refuse("date.impossible")
	case len(days) > 1:
		return refuse("date.ambiguous")
	case days[0] < "1900":
		return refuse("date.too_early")
	}
	return days[0], nil
}

// existing returns the different days that the calendar has for some readings, each year first.
func existing(readings ...string) (days []Day) {
	for _, reading := range readings {
		if t, err := time.Parse("2006-1-2", reading); err == nil {
			days = append(days, DayOf(t, time.UTC))
		}
	}
	return slices.Compact(days)
}
