package memory

import (
	"sync"
	"time"
)

// holdFor is how long a person may take from one step of a form to the next.
const holdFor = time.Hour

// Held keeps one value for each key for an hour: what a form needs again and
// no page may carry. Its zero value is empty.
type Held[K comparable, V any] struct {
	mu   sync.Mutex
	held map[K]holding[V]
}

type holding[V any] struct {
	value  V
	expiry *time.Timer
}

// Put holds a value in place of the key's earlier one.
func (h *Held[K, V]) Put(key K, value V) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.drop(key)
	if h.held == nil {
		h.held = map[K]holding[V]{}
	}
	var expiry *time.Timer
	expiry = time.AfterFunc(holdFor, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.held[key].expiry == expiry {
			h.drop(key)
		}
	})
	h.held[key] = holding[V]{value, expiry}
}

// Get returns the key's value.
func (h *Held[K, V]) Get(key K) (value V, found bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	latest, found := h.held[key]
	return latest.value, found
}

// Drop forgets the key's value before its time.
func (h *Held[K, V]) Drop(key K) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.drop(key)
}

func (h *Held[K, V]) drop(key K) {
	if latest, found := h.held[key]; found {
		latest.expiry.Stop()
		delete(h.held, key)
	}
}
