// Package limit allows a number of occurrences per key in any minute.
package limit

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// window is the span that a limit applies to.
const window = time.Minute

// PerMinute counts in a sliding window, so that a stated limit holds exactly.
type PerMinute[K comparable] struct {
	limit int

	mu    sync.Mutex
	seen  map[K][]time.Time
	swept time.Time
}

// New makes a limiter that allows limit occurrences per key.
func New[K comparable](limit int) *PerMinute[K] {
	return &PerMinute[K]{limit: limit, seen: map[K][]time.Time{}}
}

// Allow counts an occurrence, unless the key has used up its limit.
func (l *PerMinute[K]) Allow(key K) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	expired := func(t time.Time) bool { return time.Since(t) >= window }
	if expired(l.swept) {
		maps.DeleteFunc(l.seen, func(_ K, times []time.Time) bool { return expired(times[len(times)-1]) })
		l.swept = time.Now()
	}
	recent := slices.DeleteFunc(l.seen[key], expired)
	if len(recent) >= l.limit {
		return false
	}
	l.seen[key] = append(recent, time.Now())
	return true
}

// TakeBack forgets a key's latest occurrence.
func (l *PerMinute[K]) TakeBack(key K) {
	l.mu.Lock()
	defer l.mu.Unlock()
	times := l.seen[key]
	if len(times) <= 1 {
		delete(l.seen, key)
		return
	}
	l.seen[key] = times[:len(times)-1]
}

// Reset forgets a key's occurrences.
func (l *PerMinute[K]) Reset(key K) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.seen, key)
}
