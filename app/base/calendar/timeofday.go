package calendar

import (
	"cmp"
	"regexp"
	"time"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// TimeOfDay is a time on the wall clock spelt 07:30, so that text order is time
// order. The empty TimeOfDay is "no time".
type TimeOfDay string

const timeOfDayLayout = "15:04"

// TimeOf returns what the wall clock of zone shows at t.
func TimeOf(t time.Time, zone *time.Location) TimeOfDay {
	return TimeOfDay(t.In(zone).Format(timeOfDayLayout))
}

// On returns the first instant of day at which the wall clock has reached the
// time. A time that the start of summer time skips is reached by that jump.
func (t TimeOfDay) On(day Day, zone *time.Location) time.Time {
	return Span{From: "00:00", Until: t}.End(day.Start(zone), zone)
}

// After returns the first instant after now that [TimeOfDay.On] gives, or without a time the zero one.
func (t TimeOfDay) After(now time.Time, zone *time.Location) time.Time {
	if t == "" {
		return time.Time{}
	}
	if today := t.On(DayOf(now, zone), zone); today.After(now) {
		return today
	}
	return t.On(DayOf(now, zone).Add(1), zone)
}

var hourAndMinute = regexp.MustCompile(`^(\d{1,2})(?:[:.](\d\d)(?::00)?)?(?: ?uhr)?$`)

// ParseTimeOfDay reads 07:30, 7:30, 07.30 or 7 Uhr. Empty text is the empty TimeOfDay.
func ParseTimeOfDay(field, raw string) (TimeOfDay, error) {
	text := input.Fold(input.Unquote(raw))
	if text == "" {
		return "", nil
	}
	unreadable := fault.Field(field, "time.unreadable", input.Excerpt(input.Trim(raw)))
	parts := hourAndMinute.FindStringSubmatch(text)
	if parts == nil {
		return "", unreadable
	}
	hour, minute := parts[1], cmp.Or(parts[2], "00")
	if hour == "24" && minute == "00" {
		hour = "0"
	}
	t, err := time.Parse(timeOfDayLayout, hour+":"+minute)
	if err != nil {
		return "", unreadable
	}
	return TimeOf(t, time.UTC), nil
}
