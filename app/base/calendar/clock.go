package calendar

import "time"

// Earliest is the start of the build's year. It may lag behind: it only has to
// tell a set clock from an unset one.
var Earliest = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// Plausible reports whether the clock has been set. A Raspberry Pi boots
// without one, and nothing may be recounted or pruned by that date.
func Plausible(now time.Time) bool { return !now.Before(Earliest) }

// Stamp spells an instant as messages and the API do: UTC with milliseconds.
func Stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// Sooner returns the earlier of two times, where the zero time means never.
func Sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
