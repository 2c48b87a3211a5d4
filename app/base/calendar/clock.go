package calendar

import (
	"path"
	"sync"
	"time"
	_ "time/tzdata" // a scratch image and some NAS systems have no zone files

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// Earliest is the start of the build's year. It may lag behind: it only has to
// tell a set clock from an unset one.
var Earliest = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// Plausible reports whether the clock has been set. A Raspberry Pi boots
// without one, and nothing may be recounted or pruned by that date.
func Plausible(now time.Time) bool { return !now.Before(Earliest) }

// Stamp spells an instant as messages and the API do: UTC with milliseconds.
func Stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

var zones sync.Map // name → *time.Location; loading one parses a file

// ParseZone loads a time zone by a name such as Europe/Berlin.
func ParseZone(field, raw string) (*time.Location, error) {
	name := input.Unquote(raw)
	if cached, ok := zones.Load(name); ok {
		return cached.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	// The system's files open under endless spellings of a path, which another machine may not know.
	if err != nil || name != "" && name != path.Clean(name) {
		return nil, fault.Field(field, "date.zone", input.Excerpt(name))
	}
	zones.Store(name, zone)
	return zone, nil
}
