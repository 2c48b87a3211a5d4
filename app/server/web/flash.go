package web

import (
	"maps"
	"sync"
	"time"

	"zaehlwerk/views"
)

const flashLife = time.Minute

// flashes carry an action's result across the redirect that follows it. They
// stay in memory, so that a new secret is in no cookie and no address.
type flashes struct {
	mu        sync.Mutex
	bySession map[string]waitingFlash
}

type waitingFlash struct {
	views.Flash
	since time.Time
}

func (f *flashes) put(session string, flash views.Flash) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.bySession == nil {
		f.bySession = map[string]waitingFlash{}
	}
	f.bySession[session] = waitingFlash{flash, time.Now()}
}

func (f *flashes) take(session string) views.Flash {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.bySession, func(_ string, w waitingFlash) bool { return time.Since(w.since) > flashLife })
	defer delete(f.bySession, session)
	return f.bySession[session].Flash
}
