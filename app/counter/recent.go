package counter

import (
	"context"
	"slices"
	"sync"
	"time"

	"zaehlwerk/app/base/db"
)

const (
	undoWithin = 10 * time.Minute
	// maxUndos bounds the memory of a script that ticks off a whole list.
	maxUndos = 2000
)

// recentDeeds are the deeds that can still be undone. They hold titles, so they stay in memory.
type recentDeeds struct {
	mu    sync.Mutex
	deeds []recentDeed // oldest first
	// held has the rows that are being acted on. Each channel closes when that is over.
	held map[string]chan struct{}
}

type recentDeed struct {
	id   string
	row  Row
	undo Undo
	// shownTo is the person whose page keeps the row, or zero.
	shownTo db.ID
	at      time.Time
}

func (d recentDeed) is(id string, action Action) bool {
	return d.id == id && d.row.Deed.Action == action
}

// hold lets one deed on a row wait for another, so that the second finds the first one's undo and keeps it.
func (r *recentDeeds) hold(ctx context.Context, id string) (release func(), _ error) {
	mine := make(chan struct{})
	for {
		holder := r.claim(id, mine)
		if holder == mine {
			break
		}
		select {
		case <-holder:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.held, id)
		close(mine)
	}, nil
}

// claim returns who holds a row, which is the caller if nobody did.
func (r *recentDeeds) claim(id string, mine chan struct{}) chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.held == nil {
		r.held = map[string]chan struct{}{}
	}
	if r.held[id] == nil {
		r.held[id] = mine
	}
	return r.held[id]
}

func (r *recentDeeds) add(deed recentDeed) {
	r.remove(deed.id, deed.row.Deed.Action)
	r.mu.Lock()
	defer r.mu.Unlock()
	deed.at = time.Now()
	if len(r.deeds) >= maxUndos {
		r.deeds = slices.Delete(r.deeds, 0, 1)
	}
	r.deeds = append(r.deeds, deed)
}

func (r *recentDeeds) remove(id string, action Action) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deeds = slices.DeleteFunc(r.deeds, func(d recentDeed) bool { return d.is(id, action) })
}

func (r *recentDeeds) clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deeds = nil
}

// find returns a deed on a row that the view has the origin of.
func (r *recentDeeds) find(v view, id string, action Action) (_ recentDeed, found bool) {
	deeds := r.where(func(d recentDeed) bool { return d.is(id, action) && v.has(d.row.Origin) })
	if len(deeds) == 0 {
		return recentDeed{}, false
	}
	return deeds[0], true
}

// by returns what a person has done on the pages.
func (r *recentDeeds) by(person db.ID) []recentDeed {
	return r.where(func(d recentDeed) bool { return d.shownTo == person })
}

func (r *recentDeeds) where(keep func(recentDeed) bool) (kept []recentDeed) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deeds = slices.DeleteFunc(r.deeds, func(d recentDeed) bool { return time.Since(d.at) > undoWithin })
	for _, deed := range r.deeds {
		if keep(deed) {
			kept = append(kept, deed)
		}
	}
	return kept
}
