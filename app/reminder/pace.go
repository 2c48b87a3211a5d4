package reminder

import (
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
)

// A number that flaps must neither ring all day nor use up the daily quota of a
// server, which the whole household shares.
const (
	// After burst messages of news within an hour, news goes out every mergeInterval at most.
	burst         = 5
	mergeInterval = 30 * time.Minute
	// After dailyNews messages, news waits for the next morning.
	dailyNews                    = 40
	morning   calendar.TimeOfDay = "07:00"
)

// Pace is how often a phone has had messages of nothing but news. Summaries and
// notices do not count and never wait, and they take waiting news along.
type Pace struct {
	// Recent are the times of the last few, oldest first.
	Recent []time.Time `json:"recent,omitempty"`
	// Merging begins with a burst, and lasts until an hour passes without news.
	Merging bool `json:"merging,omitempty"`
	// Count is how many there were on the day of the last.
	Count int `json:"count,omitempty"`
}

// last is when news was last sent. A time that has not come yet was taken from a wrong clock, and counts as never.
func (p Pace) last(now time.Time) time.Time {
	if len(p.Recent) == 0 || p.Recent[len(p.Recent)-1].After(now) {
		return time.Time{}
	}
	return p.Recent[len(p.Recent)-1].In(now.Location())
}

// next returns when news may be sent: now, or later.
func (p Pace) next(now time.Time) time.Time {
	next := now
	switch last := p.last(now); {
	case last.IsZero():
	case p.Count >= dailyNews:
		next = morning.On(dayOf(last).Add(1), now.Location())
	case p.Merging:
		next = last.Add(mergeInterval)
	}
	if next.Before(now) {
		return now
	}
	return next
}

// sent follows a message of news.
func (p Pace) sent(now time.Time) Pace {
	last := p.last(now)
	if dayOf(last) != dayOf(now) {
		p.Count = 0
	}
	if now.Sub(last) >= time.Hour {
		p.Recent, p.Merging = nil, false
	}
	p.Recent = append(slices.Clone(p.Recent[max(len(p.Recent)-burst+1, 0):]), now)
	p.Merging = p.Merging || len(p.Recent) == burst && now.Sub(p.Recent[0]) < time.Hour
	p.Count++
	return p
}
