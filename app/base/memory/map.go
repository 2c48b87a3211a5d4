// Package memory keeps what goroutines share and no restart would miss.
package memory

import "sync"

// Map is a [sync.Map] with types. Its zero value is empty.
type Map[K comparable, V any] struct{ untyped sync.Map }

// Load returns the key's value.
func (m *Map[K, V]) Load(key K) (value V, found bool) {
	stored, found := m.untyped.Load(key)
	value, _ = stored.(V)
	return value, found
}

// Store sets the key's value.
func (m *Map[K, V]) Store(key K, value V) { m.untyped.Store(key, value) }

// LoadOrStore returns the key's value, and stores the given one if it has none.
func (m *Map[K, V]) LoadOrStore(key K, value V) (actual V, found bool) {
	stored, found := m.untyped.LoadOrStore(key, value)
	actual, _ = stored.(V)
	return actual, found
}

// Delete removes the key.
func (m *Map[K, V]) Delete(key K) { m.untyped.Delete(key) }

// CompareAndDelete removes the key if it still has that value, which must be comparable.
func (m *Map[K, V]) CompareAndDelete(key K, value V) { m.untyped.CompareAndDelete(key, value) }

// Clear removes all keys.
func (m *Map[K, V]) Clear() { m.untyped.Clear() }

// All yields the keys with their values. The map may change meanwhile.
func (m *Map[K, V]) All(yield func(K, V) bool) {
	m.untyped.Range(func(key, value any) bool { return yield(key.(K), value.(V)) })
}
