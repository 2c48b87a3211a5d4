// Package memory keeps what goroutines share, and what may be lost at a restart.
package memory

import (
	"maps"
	"sync"
)

// Map is a map under a lock. Unlike a [sync.Map] it has types, and an entry takes
// a fraction of the room. Its zero value is empty.
type Map[K comparable, V any] struct {
	mu     sync.RWMutex
	values map[K]V
}

// Load returns the key's value.
func (m *Map[K, V]) Load(key K) (value V, found bool) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	value, found = m.values[key]
	return value, found
}

// Store sets the key's value.
func (m *Map[K, V]) Store(key K, value V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.store(key, value)
}

// LoadOrStore returns the key's value, and stores the given one if it has none.
func (m *Map[K, V]) LoadOrStore(key K, value V) (actual V, found bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if actual, found = m.values[key]; found {
		return actual, true
	}
	m.store(key, value)
	return value, false
}

func (m *Map[K, V]) store(key K, value V) {
	if m.values == nil {
		m.values = map[K]V{}
	}
	m.values[key] = value
}

// Delete removes the key.
func (m *Map[K, V]) Delete(key K) { m.DeleteIf(key, func(V) bool { return true }) }

// DeleteIf removes the key if its value meets a condition, which must not use the map.
func (m *Map[K, V]) DeleteIf(key K, meets func(V) bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if value, found := m.values[key]; found && meets(value) {
		delete(m.values, key)
	}
}

// KeepOnly removes all keys but the given ones.
func (m *Map[K, V]) KeepOnly(keys []K) {
	m.mu.Lock()
	defer m.mu.Unlock()
	kept := map[K]V{}
	for _, key := range keys {
		if value, found := m.values[key]; found {
			kept[key] = value
		}
	}
	m.values = kept
}

// Clear removes all keys.
func (m *Map[K, V]) Clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.values = nil
}

// Snapshot returns a copy.
func (m *Map[K, V]) Snapshot() map[K]V {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return maps.Clone(m.values)
}
