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
	// LevelEvents can only publish events, as LevelWorkbench can too.
	LevelEvents Level = "ereignisse"
)

var allLevels = []Level{LevelCounters, LevelRead, LevelWrite, LevelWorkbench, LevelEvents}

// Levels returns the levels that the user's role allows.
func (u User) Levels() []Level {
	if u.Admin {
		return allLevels
	}
	return allLevels[:slices.Index(allLevels, LevelWorkbench)]
}

// includes reports whether a key of this level may do what takes the level need.
func (l Level) includes(need Level) bool {
	switch {
	case l == need, l == LevelWorkbench:
		return true
	case l == LevelEvents, need == LevelEvents:
		return false
	}
	return slices.Index(allLevels, l) > slices.Index(allLevels, need)
}
