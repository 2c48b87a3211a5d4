package memory

import (
	"sync"
	"time"
)

// maxHeld bounds the memory that visitors without an account can take.
const maxHeld = 1000

// Held keeps one value for each key, for a limited time. When it is full, the
// oldest value makes room. Its zero value is empty.
type Held[K comparable, V any] struct {
	mu   sync.Mutex
	held map[K]holding[V]
	puts int
}

type holding[V any] struct {
	value  V
	serial int
	// expiry lets go of the value on time, even if nobody asks again: it may be a secret.
	expiry *time.Timer
}

// Put holds a value for its life, in place of the key's earlier one.
func (h *Held[K, V]) Put(key K, value V, life time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.drop(key)
	if h.held == nil {
		h.held = map[K]holding[V]{}
	}
	if len(h.held) == maxHeld {
		h.drop(h.oldest())
	}
	h.puts++
	serial := h.puts
	expiry := time.AfterFunc(life, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.held[key].serial == serial {
			h.drop(key)
		}
	})
	h.held[key] = holding[V]{value, serial, expiry}
}

// Get returns the key's value.
func (h *Held[K, V]) Get(key K) (value V, found bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	latest, found := h.held[key]
	return latest.value, found
}

// Take returns the key's value and forgets it. Of two callers, only one finds it.
func (h *Held[K, V]) Take(key K) (value V, found bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	latest, found := h.held[key]
	h.drop(key)
	return latest.value, found
}

// Drop forgets the key's value before its time.
func (h *Held[K, V]) Drop(key K) { h.Take(key) }

func (h *Held[K, V]) drop(key K) {
	if latest, found := h.held[key]; found {
		latest.expiry.Stop()
		delete(h.held, key)
	}
}

func (h *Held[K, V]) oldest() (oldest K) {
	serial := h.puts
	for key, holding := range h.held {
		if holding.serial <= serial {
			oldest, serial = key, holding.serial
		}
	}
	return oldest
}
