package calendar

import (
	"path"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // a scratch image and some NAS systems have no zone files

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/memory"
)

var zones memory.Map[string, *time.Location] // loading one parses a file

// ParseZone loads a time zone by a name such as Europe/Berlin, whatever its
// letter case. The zone's String is the name to store.
func ParseZone(field, raw string) (*time.Location, error) {
	name := input.Unquote(raw)
	// The usual spelling comes first: a Mac's files open under any letter case.
	for _, spelling := range []string{usualSpelling(name), name} {
		if zone, ok := loadZone(spelling); ok {
			return zone, nil
		}
	}
	return nil, fault.Field(field, "date.zone", input.Excerpt(name))
}

func loadZone(name string) (*time.Location, bool) {
	if cached, ok := zones.Load(name); ok {
		return cached, true
	}
	zone, err := time.LoadLocation(name)
	// The system's files open under endless spellings of a path, which another machine may not know.
	if err != nil || name != "" && name != path.Clean(name) {
		return nil, false
	}
	zones.Store(name, zone)
	return zone, true
}

var zoneWord = regexp.MustCompile(`[a-z]+`)

// oddZoneWords are the words in zones' names that are not spelt with one capital.
var oddZoneWords = strings.Fields(`au es of BajaNorte BajaSur ComodRivadavia DeNoronha DumontDUrville EasterIsland
	McMurdo ACT CDT CET CHAT CST EDT EET EST GB GMT HST IN LHI MDT MET MST NSW NZ PDT PRC PST ROC ROK SU UCT
	US UTC WET`)

// usualSpelling turns "america/new york" into "America/New_York". Go cannot list the zones.
func usualSpelling(name string) string {
	name = strings.ReplaceAll(strings.ToLower(name), " ", "_")
	return zoneWord.ReplaceAllStringFunc(name, func(word string) string {
		for _, odd := range oddZoneWords {
			if strings.EqualFold(word, odd) {
				return odd
			}
		}
		return strings.ToUpper(word[:1]) + word[1:]
	})
}
