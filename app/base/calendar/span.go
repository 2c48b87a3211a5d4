package calendar

import (
	"time"

	"zaehlwerk/app/base/fault"
)

// Span is the same stretch of each day by the wall clock, such as 22:00 to
// 07:00. It includes From and excludes Until. The zero Span holds no time.
type Span struct {
	From  TimeOfDay `json:"von"`
	Until TimeOfDay `json:"bis"`
}

// ParseSpan reads both ends as [ParseTimeOfDay] does. Two empty texts are the zero Span.
func ParseSpan(field, rawFrom, rawUntil string) (Span, error) {
	from, err := ParseTimeOfDay(field, rawFrom)
	if err != nil {
		return Span{}, err
	}
	until, err := ParseTimeOfDay(field, rawUntil)
	switch {
	case err != nil:
		return Span{}, err
	case from == "" && until == "":
		return Span{}, nil
	case from == "" || until == "":
		return Span{}, fault.Field(field, "time.span_half")
	case from == until:
		return Span{}, fault.Field(field, "time.span_same")
	}
	return Span{From: from, Until: until}, nil
}

// IsZero reports whether there is no span.
func (s Span) IsZero() bool { return s == Span{} }

// Includes reports whether a time of day lies in the span.
func (s Span) Includes(t TimeOfDay) bool {
	if s.From <= s.Until {
		return s.From <= t && t < s.Until
	}
	return s.From <= t || t < s.Until
}

// Contains reports whether the wall clock of zone shows a time in the span at t.
func (s Span) Contains(t time.Time, zone *time.Location) bool { return s.Includes(TimeOf(t, zone)) }

// End returns the first instant from t on that lies outside the span.
func (s Span) End(t time.Time, zone *time.Location) time.Time {
	for s.Contains(t, zone) {
		t = runUntil(s.Until, t, zone)
	}
	return t
}

// Outside returns how much of the time between two instants lies outside the span.
func (s Span) Outside(from, until time.Time, zone *time.Location) time.Duration {
	if s.IsZero() {
		return max(until.Sub(from), 0)
	}
	var total time.Duration
	for t := s.End(from, zone); t.Before(until); {
		next := runUntil(s.From, t, zone)
		total += min(next.Sub(t), until.Sub(t))
		t = s.End(next, zone)
	}
	return total
}

// runUntil returns the next instant after t at which the wall clock shows goal,
// or is changed, whichever comes first.
func runUntil(goal TimeOfDay, t time.Time, zone *time.Location) time.Time {
	local := t.In(zone)
	_, offset := local.Zone()
	clock, _ := time.Parse(timeOfDayLayout, string(goal)) // a TimeOfDay is valid
	year, month, day := local.Date()
	next := time.Date(year, month, day, clock.Hour(), clock.Minute(), 0, 0, time.FixedZone("", offset))
	if !next.After(t) {
		next = next.Add(24 * time.Hour)
	}
	if _, change := local.ZoneBounds(); change.After(t) && change.Before(next) {
		return change
	}
	return next.In(zone)
}
