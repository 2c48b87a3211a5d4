package db

import "sync"

// maxGroup bounds how long one group holds the writer.
const maxGroup = 64

// Group makes one write of like writes that wait for the writer at the same
// time, so that they share what they must read first. They succeed or fail together.
// That halves the processor time of publishing an event in a burst.
type Group[T any] struct {
	db  *DB
	run func(*Tx, []T) error

	mu   sync.Mutex
	open *round[T] // the one that can still be joined, if any
}

// round is the items that go into one write.
type round[T any] struct {
	items []T
	err   error
	done  chan struct{}
}

// NewGroup makes a group whose items run writes, in the order of their arrival.
func NewGroup[T any](d *DB, run func(*Tx, []T) error) *Group[T] { return &Group[T]{db: d, run: run} }

// Write is [DB.Write] for one item. It never waits for others to come.
func (g *Group[T]) Write(item T) error {
	r, first := g.join(item)
	if first {
		r.err = g.db.Write(func(tx *Tx) error { return g.run(tx, g.close(r)) })
		g.close(r) // in case the write was refused
		close(r.done)
	}
	<-r.done
	return r.err
}

func (g *Group[T]) join(item T) (r *round[T], first bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	first = g.open == nil || len(g.open.items) == maxGroup
	if first {
		g.open = &round[T]{done: make(chan struct{})}
	}
	g.open.items = append(g.open.items, item)
	return g.open, first
}

func (g *Group[T]) close(r *round[T]) []T {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.open == r {
		g.open = nil
	}
	return r.items
}
