package provider

import (
	"slices"
	"sync"
	"time"
)

// maxRemembered bounds the memory that visitors without an account can take.
const maxRemembered = 1000

// memory holds values for a while. When it is full, the oldest makes room.
type memory[T any] struct {
	life time.Duration

	mu      sync.Mutex
	entries []entry[T] // oldest first
}

type entry[T any] struct {
	key   string
	value T
	since time.Time
}

func newMemory[T any](life time.Duration) *memory[T] { return &memory[T]{life: life} }

func (m *memory[T]) put(key string, value T) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.entries = slices.DeleteFunc(m.entries, func(e entry[T]) bool { return e.key == key || m.expired(e) })
	if len(m.entries) == maxRemembered {
		m.entries = slices.Delete(m.entries, 0, 1)
	}
	m.entries = append(m.entries, entry[T]{key, value, time.Now()})
}

func (m *memory[T]) has(key string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.index(key) >= 0
}

// takeIf returns a value and forgets it, if it is wanted.
func (m *memory[T]) takeIf(key string, wanted func(T) bool) (value T, taken bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	i := m.index(key)
	if i < 0 || !wanted(m.entries[i].value) {
		return value, false
	}
	value = m.entries[i].value
	m.entries = slices.Delete(m.entries, i, i+1)
	return value, true
}

func (m *memory[T]) index(key string) int {
	return slices.IndexFunc(m.entries, func(e entry[T]) bool { return e.key == key && !m.expired(e) })
}

func (m *memory[T]) expired(e entry[T]) bool { return time.Since(e.since) >= m.life }
