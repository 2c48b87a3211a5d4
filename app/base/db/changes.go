package db

import "sync"

// Changed returns a channel that is closed at this process's next commit that
// changes a row. Ask for it before reading, so that no change falls between.
func (d *DB) Changed() <-chan struct{} { return d.changes.next() }

// broadcast costs a commit nothing while nobody waits.
type broadcast struct {
	mu      sync.Mutex
	waiting chan struct{}
}

func (b *broadcast) next() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting == nil {
		b.waiting = make(chan struct{})
	}
	return b.waiting
}

func (b *broadcast) send() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting != nil {
		close(b.waiting)
		b.waiting = nil
	}
}
