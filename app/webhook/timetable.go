package webhook

import (
	"maps"
	"slices"
	"sync"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
)

// timetable says when each webhook is refreshed next, and which refreshes are
// under way. It lives in memory, so that a refresh writes nothing. A restart
// misses nothing by that, since it refreshes all. Its times are monotonic.
type timetable struct {
	mu    sync.Mutex
	times map[db.ID]time.Time
	// first is no later than any of the times. Until it has come, there is no need to go through them.
	first    time.Time
	inFlight map[db.ID]bool
	// successes go by the wall clock, as pages show them.
	successes map[db.ID]time.Time
}

func newTimetable() *timetable {
	return &timetable{times: map[db.ID]time.Time{}, inFlight: map[db.ID]bool{}, successes: map[db.ID]time.Time{}}
}

func (t *timetable) plan(id db.ID, in time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.times[id] = time.Now().Add(in)
	t.first = calendar.Sooner(t.first, t.times[id])
}

// left is the time until a webhook's next refresh.
func (t *timetable) left(id db.ID) (_ time.Duration, planned bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	at, planned := t.times[id]
	return time.Until(at), planned
}

func (t *timetable) drop(id db.ID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.times, id)
	delete(t.successes, id)
}

func (t *timetable) succeeded(id db.ID, at time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.successes[id] = at
}

func (t *timetable) lastSuccess(id db.ID) time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.successes[id]
}

// due returns up to limit webhooks whose time has come. They stay due until they are planned anew or dropped.
func (t *timetable) due(limit int) (ids []db.ID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	if t.first.After(now) {
		return nil
	}
	for id, at := range t.times {
		if !at.After(now) && len(ids) < limit {
			ids = append(ids, id)
		}
	}
	return ids
}

// next returns the earliest time, or zero if there is none.
func (t *timetable) next() time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.first.After(time.Now()) {
		return t.first
	}
	t.first = time.Time{}
	for _, at := range t.times {
		t.first = calendar.Sooner(t.first, at)
	}
	return t.first
}

func (t *timetable) fly(id db.ID, underWay bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.inFlight, id)
	if underWay {
		t.inFlight[id] = true
	}
}

func (t *timetable) flying(id db.ID) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.inFlight[id]
}

// allFlying never returns nil, which JSON would spell as null.
func (t *timetable) allFlying() []db.ID {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.AppendSeq([]db.ID{}, maps.Keys(t.inFlight))
}
