package event

import (
	"sync"
	"time"

	"zaehlwerk/app/base/db"
)

const (
	clockState = "event_work_clock"
	// longestPause is more than ever lies between two claims of a working dispatcher.
	longestPause = 2 * time.Minute
)

// workClock measures how long delivery has been at work, over all starts. It
// goes by the monotonic clock, from claim to claim, so it stands still during a
// stop or a pause and ignores the wall clock's jumps.
//
// It is stored with each failure and at a clean stop, never while idle. A crash
// loses the time since, which can only make giving up later.
type workClock struct {
	mu       sync.Mutex
	worked   time.Duration
	lastTick time.Time // zero while it stands still
}

func (c *workClock) load(tx *db.Tx) (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastTick = time.Time{}
	c.worked, err = db.State[time.Duration](tx, clockState)
	return err
}

func (c *workClock) save(tx *db.Tx) error { return db.SetState(tx, clockState, c.read()) }

func (c *workClock) tick() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if passed := time.Since(c.lastTick); passed <= longestPause {
		c.worked += passed
	}
	c.lastTick = time.Now()
}

// skip drops the time since the last tick, and reports whether the clock was running.
func (c *workClock) skip() (wasRunning bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	wasRunning, c.lastTick = !c.lastTick.IsZero(), time.Time{}
	return wasRunning
}

func (c *workClock) read() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.worked
}

// Resumed says that a pause has ended, so that it does not count as time spent failing.
func (s *Service) Resumed() { s.clock.skip() }

// Close keeps the time that webhooks have been failing for the next start.
func (s *Service) Close() error {
	if !s.clock.skip() {
		return nil
	}
	trouble, err := s.Trouble(s.DB)
	if err != nil || trouble.Count == 0 {
		return err
	}
	return s.DB.Write(s.clock.save)
}
