package db

import "sync"

// maxGroup bounds how long one group holds the writer.
const maxGroup = 64

// Group makes one write of like writes that wait for the writer at the same
// time, so that they share what they must read first. They succeed or fail together.
type Group[T any] struct {
	db  *DB
	run func(*Tx, []T) error

	mu   sync.Mutex
	open *party[T] // the one that can still be joined, if any
}

type party[T any] struct {
	items []T
	err   error
	done  chan struct{}
}

// NewGroup makes a group whose items run writes, in the order of their arrival.
func NewGroup[T any](d *DB, run func(*Tx, []T) error) *Group[T] { return &Group[T]{db: d, run: run} }

// Write is [DB.Write] for one item. It never waits for others to come.
func (g *Group[T]) Write(item T) error {
	p, first := g.join(item)
	if first {
		p.err = g.db.Write(func(tx *Tx) error { return g.run(tx, g.seal(p)) })
		g.seal(p) // in case the write was refused
		close(p.done)
	}
	<-p.done
	return p.err
}

func (g *Group[T]) join(item T) (p *party[T], first bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if first = g.open == nil || len(g.open.items) == maxGroup; first {
		g.open = &party[T]{done: make(chan struct{})}
	}
	g.open.items = append(g.open.items, item)
	return g.open, first
}

func (g *Group[T]) seal(p *party[T]) []T {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.open == p {
		g.open = nil
	}
	return p.items
}
