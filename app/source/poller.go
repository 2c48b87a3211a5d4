package source

import (
	"cmp"
	"context"
	"sync"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/maintenance"
	"zaehlwerk/app/source/folder"
)

const (
	// followUp is the time from the last poke to one more read, since a system
	// may announce a change before it has committed it.
	followUp = 15 * time.Second
	// maxBackOff is how many times a failing source's interval doubles.
	maxBackOff = 3
)

// poller reads one source, one read at a time.
type poller struct {
	*Service
	id      db.ID
	user    db.ID
	place   string
	cancel  context.CancelFunc
	reading sync.Mutex
	watcher *folder.Watcher
	wake    chan struct{}

	failures int

	mu sync.Mutex
	// The times of the next reads by the monotonic clock, zero where none is planned.
	poked, afterPokes, routine time.Time
}

// poke plans a read at the end of the wait. Pokes within one wait share it.
func (p *poller) poke() {
	p.plan(func(now time.Time) {
		if p.poked.IsZero() {
			p.poked = now.Add(p.Wait)
		}
		p.afterPokes = now.Add(max(followUp, 2*p.Wait))
	})
}

// readWithin plans a routine read, unless one is planned sooner.
func (p *poller) readWithin(delay time.Duration) {
	p.plan(func(now time.Time) {
		if at := now.Add(delay); p.routine.IsZero() || at.Before(p.routine) {
			p.routine = at
		}
	})
}

func (p *poller) plan(change func(now time.Time)) {
	p.mu.Lock()
	change(time.Now())
	p.mu.Unlock()
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// take clears the reads that are due. If there is none, it returns the time to the next.
func (p *poller) take() (due, poked bool, sleep time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if !p.poked.IsZero() && p.poked.After(now) {
		// A read amid the wait would report half of a batch, and start a second wait.
		return false, false, p.poked.Sub(now)
	}
	poked, sleep = !p.poked.IsZero(), time.Hour
	for _, planned := range []*time.Time{&p.poked, &p.afterPokes, &p.routine} {
		if planned.After(now) {
			sleep = min(sleep, planned.Sub(now))
		} else if !planned.IsZero() {
			due, *planned = true, time.Time{}
		}
	}
	if due {
		p.routine = time.Time{} // any read stands in for the routine one
	}
	return due, poked, sleep
}

func (p *poller) run(ctx context.Context, watch []string) {
	defer func() {
		if p.watcher != nil {
			p.watcher.Close()
		}
	}()
	p.watch(watch)
	for ctx.Err() == nil {
		due, poked, sleep := p.take()
		if due {
			p.refresh(ctx, poked)
			continue
		}
		select {
		case <-ctx.Done():
		case <-p.wake:
		case <-time.After(sleep):
		}
	}
}

// refresh reads the source, stores the result and plans the next read.
func (p *poller) refresh(ctx context.Context, poked bool) {
	source, err := load(p.DB, p.id)
	midnight := time.Now().Add(p.untilMidnight(source)) // it may pass during the read
	defer func() { p.readWithin(min(p.Interval<<min(p.failures, maxBackOff), time.Until(midnight))) }()
	if fault.Is(err, fault.NotFound) { // it went with its user
		p.pollers.end(p.id)
		return
	}
	if err != nil || maintenance.Refuse(p.DB) != nil {
		return
	}
	found, failure := p.readStored(ctx, source, &p.reading)
	if ctx.Err() != nil {
		return
	}
	if fault.Is(failure, fault.Internal) {
		p.Log.Error("a source could not be read", "source", p.id.String(), "error", failure)
	}
	if err := p.record(source, found, failure, poked); fault.Is(err, fault.Internal) {
		p.Log.Error("a source's numbers could not be stored", "source", p.id.String(), "error", err)
	}
	if p.failures++; failure == nil {
		p.failures = 0
	} else if !source.ownerTold { // the mail goes out with a read, and back-off must not delay it
		now := p.DB.Now()
		if left := cmp.Or(source.FailingSince, now).Add(mailAfter).Sub(now); left > 0 {
			p.readWithin(left)
		}
	}
	p.watch(found.watch)
}

func (p *poller) untilMidnight(source Source) time.Duration {
	zone, _ := p.Accounts.ZoneOf(p.DB, source.UserID) // on an error it is the instance's
	now := p.DB.Now()
	return calendar.DayOf(now, zone).Add(1).Start(zone).Sub(now)
}

func (p *poller) watch(folders []string) {
	if p.watcher == nil && p.WatchFolders && len(folders) > 0 {
		p.watcher, _ = folder.Watch(p.poke) // without one, polling still counts
	}
	if p.watcher != nil {
		p.watcher.Cover(folders)
	}
}
