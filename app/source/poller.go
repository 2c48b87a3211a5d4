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
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/memory"
	"zaehlwerk/app/household/maintenance"
)

const (
	// maxBackOff is how many times a failing source's interval doubles.
	maxBackOff = 3
	// beforeSummary is how long before a daily summary its sources are read.
	beforeSummary = 30 * time.Second
)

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
	closed    memory.Map[int64, closedItem]

	// failing is true after a read that failed. Other goroutines may look at it, but at none of what follows.
	failing  atomic.Bool
	failures int
	watcher  Watcher
	// unexamined is true while an [Examiner] has work left.
	unexamined bool
	// preparedFor is the last daily summary before which everything was read.
	preparedFor time.Time
	// lastError keeps an error that repeats from filling the log.
	lastError string
}

// remembered is what stays in memory of the last good read.
type remembered struct {
	isRead bool
	memory any
	note   i18n.Message
}

// remembered is zero before the first good read.
func (p *poller) remembered() remembered { return input.Or(p.last.Load(), remembered{}) }

func (p *poller) remember(found Reading) {
	p.last.Store(&remembered{isRead: true, memory: found.Memory, note: found.Note})
	p.unexamined = found.Unexamined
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
			p.readAndPlan(ctx, why)
			continue
		}
		due := time.After(sleep)
		var examine <-chan time.Time
		if p.unexamined {
			examine = time.After(examinePause)
		}
		select {
		case <-ctx.Done():
		case <-p.wake:
		case <-due:
		case <-examine:
			p.examine(ctx, due)
		}
	}
}

func (p *poller) logOnce(err error) {
	if err.Error() != p.lastError {
		p.lastError = err.Error()
		p.Log.Error("polling a source failed", "source", p.id.String(), "error", err)
	}
}

// readAndPlan reads the source, stores the result and plans the next read.
func (p *poller) readAndPlan(ctx context.Context, why occasion) {
	midnight := time.Now().Add(p.untilMidnight()) // it may pass during the read
	err := fault.Catch(func() error { return p.refresh(ctx, why) })
	switch {
	case fault.Is(err, fault.NotFound): // it went with its account
		p.forget(p.id)
	case errors.Is(err, errEdited):
		p.readSoon(0)
	case err != nil:
		p.logOnce(err)
	default:
		p.lastError = ""
	}
	p.readWithin(min(p.Interval<<min(p.failures, maxBackOff), time.Until(midnight)))
}

// prepareSummary reports whether a daily summary is about to be made, for which everything must be read. The cheap
// checks of a routine read miss a date that has moved within the lead time. It plans a read before the next summary.
func (p *poller) prepareSummary(source Source) (isDue bool) {
	if _, hasItems := source.Settings.(Describer); !hasItems || p.NextSummary == nil {
		return false
	}
	now := p.DB.Now()
	next, err := p.NextSummary(p.owner, now)
	if err != nil || next.IsZero() || next.Equal(p.preparedFor) {
		return false // without it, the summary goes by the routine reads
	}
	if left := next.Sub(now) - beforeSummary; left > 0 {
		p.readWithin(left)
		return false
	}
	p.preparedFor = next
	return true
}

// refresh returns the errors that no card explains.
func (p *poller) refresh(ctx context.Context, why occasion) error {
	source, err := p.load(p.DB, p.id)
	if err == nil {
		err = maintenance.Refuse(p.DB)
	}
	if fault.Is(err, fault.Unavailable) {
		return nil // nothing is read during maintenance, and whoever waits for a read waits until it is over
	} else if err != nil {
		_, _, finish := p.begin(why)
		finish()
		return fmt.Errorf("loading it: %w", err)
	}
	if left := p.sleepLeft(source); left > 0 && !why.wakes {
		p.readWithin(left)
		return nil
	}
	scope, changed, finish := p.begin(why)
	defer finish()
	if source.Kind == Pushed {
		return p.awaitPush()
	}
	if source.heldBack() {
		return nil
	}
	if scope != ChangedItems && p.prepareSummary(source) {
		scope = Everything
	}
	found, failure := p.readStored(ctx, source, scope, changed)
	if ctx.Err() != nil {
		return nil
	}
	found.Waited, found.Fresh, found.followsDeed = why.waited, source.Read.IsZero(), len(changed) > 0
	return p.conclude(source, found, failure)
}

func (p *poller) conclude(source Source, found Reading, failure error) error {
	err := p.record(source, found, failure, func() { p.remember(found) })
	if fault.Is(err, fault.NotFound) || errors.Is(err, errEdited) {
		return err
	}
	p.watch(found.Watch)
	p.failing.Store(failure != nil || err != nil)
	if failure == nil {
		p.failures = 0
		return nil // record has logged its own error
	}
	p.failures++
	if !source.ownerTold { // the owner is told after a failed read, so one is planned for that moment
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
