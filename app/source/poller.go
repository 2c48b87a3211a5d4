package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/memory"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/maintenance"
)

// maxBackOff is how many times a failing source's interval doubles.
const maxBackOff = 3

// Watcher reports events in the folders that a [Reading] wants watched.
type Watcher interface {
	// Cover watches just these folders.
	Cover(folders []string)
	Close()
}

// poller reads one source, one read at a time.
type poller struct {
	*Service
	*schedule
	id, owner db.ID
	place     string
	cancel    context.CancelFunc
	ended     <-chan struct{}
	last      atomic.Pointer[remembered]
	// closed has the labels of items that were dealt with, which later reads no longer bring.
	closed memory.Map[int64, counter.Label]

	watcher  Watcher
	failures int
	// lastError keeps an error that repeats from filling the log.
	lastError string
}

// remembered is what stays in memory of the last good read.
type remembered struct {
	isRead bool
	memory any
	note   i18n.Message
}

func (p *poller) remember(found Reading) {
	p.last.Store(&remembered{isRead: true, memory: found.Memory, note: found.Note})
}

func (p *poller) run(ctx context.Context, watch []string) {
	defer func() {
		if p.watcher != nil {
			p.watcher.Close()
		}
	}()
	p.watch(watch)
	for ctx.Err() == nil {
		why, sleep := p.take()
		if sleep == 0 {
			p.turn(ctx, why)
			continue
		}
		select {
		case <-ctx.Done():
		case <-p.wake:
		case <-time.After(sleep):
		}
	}
}

// turn reads the source, stores the result and plans the next read.
func (p *poller) turn(ctx context.Context, why occasion) {
	midnight := time.Now().Add(p.untilMidnight()) // it may pass during the read
	err := fault.Catch(func() error { return p.refresh(ctx, why) })
	switch {
	case fault.Is(err, fault.NotFound): // it went with its account
		p.forget(p.id)
	case errors.Is(err, errEdited):
		p.readSoon(0)
	case err != nil && err.Error() != p.lastError:
		p.lastError = err.Error()
		p.Log.Error("polling a source failed", "source", p.id.String(), "error", err)
	case err == nil:
		p.lastError = ""
	}
	p.readWithin(min(p.Interval<<min(p.failures, maxBackOff), time.Until(midnight)))
}

// refresh returns the errors that no card explains.
func (p *poller) refresh(ctx context.Context, why occasion) error {
	source, err := p.load(p.DB, p.id)
	if err == nil {
		err = maintenance.Refuse(p.DB)
	}
	if fault.Is(err, fault.Unavailable) {
		return nil // reads rest, and whoever waits for one waits on
	} else if err != nil {
		_, _, finish := p.begin()
		finish()
		return fmt.Errorf("loading it: %w", err)
	}
	if left := p.sleepLeft(source); left > 0 && !why.wakes {
		p.readWithin(left)
		return nil
	}
	asked, by, finish := p.begin()
	defer finish()
	if source.Kind == Pushed {
		return p.awaitPush()
	}
	if source.heldBack() {
		return nil
	}
	found, failure := p.readStored(ctx, source, !asked && !why.wakes)
	if ctx.Err() != nil {
		return nil
	}
	found.Waited, found.By, found.Fresh = why.waited, by, source.Read.IsZero()
	if found.Fresh {
		found.By = cmp.Or(source.askedBy, by)
	}
	return p.conclude(source, found, failure)
}

func (p *poller) conclude(source Source, found Reading, failure error) error {
	err := p.record(source, found, failure)
	if fault.Is(err, fault.NotFound) || errors.Is(err, errEdited) {
		return err
	}
	p.watch(found.Watch)
	if failure == nil {
		p.failures = 0
		if err == nil { // else the next read must find the same things new
			p.remember(found)
		}
		return nil // record has logged its own error
	}
	p.failures++
	if !source.ownerTold { // the mail goes out with a read, and back-off must not delay it
		now := p.DB.Now()
		mailDue, err := p.afterAwake(p.DB, source, cmp.Or(source.FailingSince, now), mailAfter)
		if err == nil && mailDue.After(now) {
			p.readWithin(mailDue.Sub(now))
		}
	}
	if fault.Is(failure, fault.Internal) {
		return fmt.Errorf("reading it: %w", failure)
	}
	return nil
}

func (p *poller) zone() *time.Location {
	zone, _ := p.Accounts.ZoneOf(p.DB, p.owner) // on an error it is the instance's
	return zone
}

func (p *poller) untilMidnight() time.Duration {
	now, zone := p.DB.Now(), p.zone()
	return calendar.DayOf(now, zone).Add(1).Start(zone).Sub(now)
}

func (p *poller) sleepLeft(source Source) time.Duration {
	now := p.DB.Now()
	if source.Sleep().IsZero() || !calendar.Plausible(now) {
		return 0
	}
	return source.Sleep().End(now, p.zone()).Sub(now)
}

func (p *poller) watch(folders []string) {
	if p.watcher == nil && p.NewWatcher != nil && len(folders) > 0 {
		p.watcher, _ = p.NewWatcher(p.poke) // without one, polling still counts
	}
	if p.watcher != nil {
		p.watcher.Cover(folders)
	}
}
