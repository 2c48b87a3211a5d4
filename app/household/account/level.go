package account

import "slices"

// Level is what an API key may do.
type Level string

// The levels. Each of the first four includes those before it.
const (
	LevelCounters  Level = "zaehler"
	LevelRead      Level = "lesen"
	LevelWrite     Level = "schreiben"
	LevelWorkbench Level = "werkbank"
	// LevelCalendar can only fetch the calendar, which no other level can.
	LevelCalendar Level = "kalender"
	// LevelEvents can only publish events, as LevelWorkbench can too.
	LevelEvents Level = "ereignisse"
	// LevelMonitor can only read the instance's state and metrics, as LevelWorkbench can too.
	LevelMonitor Level = "ueberwachung"
)

var (
	// Each of the rankedLevels includes those before it.
	rankedLevels = []Level{LevelCounters, LevelRead, LevelWrite}
	ownLevels    = slices.Concat(rankedLevels, []Level{LevelCalendar})
	allLevels    = slices.Concat(ownLevels, []Level{LevelWorkbench, LevelEvents, LevelMonitor})
)

// Levels returns the levels that the account's role allows. A group is no admin.
func (u User) Levels() []Level {
	if u.Admin {
		return allLevels
	}
	return ownLevels
}

// includes reports whether a key of this level may do what takes the level need.
func (l Level) includes(need Level) bool {
	if l == need || l == LevelWorkbench {
		return true
	}
	rank := slices.Index(rankedLevels, need)
	return rank >= 0 && slices.Index(rankedLevels, l) > rank
}
