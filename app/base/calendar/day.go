// Package calendar knows days, time zones and the spelling of instants.
package calendar

import (
	"regexp"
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
	yearFirst = regexp.MustCompile(`^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})$`)
	dayFirst  = regexp.MustCompile(`^(\d{1,2})\.(\d{1,2})\.(\d{4})$`)
	ambiguous = regexp.MustCompile(`^\d{1,2}[-/]\d{1,2}[-/]\d{2,4}$`)
	shortYear = regexp.MustCompile(`^\d{1,2}\.\d{1,2}\.?(\d\d)?$`)
	withTime  = regexp.MustCompile(`\d:\d\d`)
)

// ParseDay reads 2027-01-31 or 31.1.2027. Empty text is the empty Day.
func ParseDay(field, raw string) (Day, error) {
	text := strings.ReplaceAll(input.Unquote(raw), ". ", ".")
	refuse := func(key string) (Day, error) { return "", fault.Field(field, key, input.Excerpt(input.Trim(raw))) }
	parts := yearFirst.FindStringSubmatch(dayFirst.ReplaceAllString(text, "$3-$2-$1"))
	switch {
	case text == "":
		return "", nil
	case ambiguous.MatchString(text):
		return refuse("date.ambiguous")
	case shortYear.MatchString(text):
		return refuse("date.short_year")
	case withTime.MatchString(text):
		return refuse("date.with_time")
	case parts == nil:
		return refuse("date.unreadable")
	}
	t, err := time.Parse("2006-1-2", strings.Join(parts[1:], "-"))
	if err != nil {
		return refuse("date.impossible")
	} else if t.Year() < 1900 { // a browser's date field sends 27 as 0027
		return refuse("date.too_early")
	}
	return DayOf(t, time.UTC), nil
}
