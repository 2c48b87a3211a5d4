package source

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/transport/outbound"
)

const (
	readLimit = 20 * time.Second
	// overrun lets a read that honours its context give its own diagnosis.
	overrun = time.Second
)

var (
	errUnapproved = fault.New(fault.Forbidden, "source.unapproved")
	errStuck      = fault.New(fault.Invalid, "source.stuck", strconv.Itoa(int(readLimit.Seconds())))
)

// bounded runs work within the time limit. A dead network share blocks beyond
// any context, so the work runs aside. While it does, it holds the lock
// running, if one is given, and further work fails at once.
func bounded[T any](ctx context.Context, running *sync.Mutex, work func(context.Context) (T, error)) (none T, _ error) {
	if running == nil {
		running = new(sync.Mutex)
	}
	if !running.TryLock() {
		return none, errStuck
	}
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		ctx, cancel := outbound.Within(ctx, readLimit)
		defer cancel()
		value, err := work(ctx)
		running.Unlock()
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		if errors.Is(r.err, context.DeadlineExceeded) {
			return none, errStuck
		}
		return r.value, r.err
	case <-time.After(readLimit + overrun):
		return none, errStuck
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// newJob readies a read of the source under an approval.
func (s *Service) newJob(source Source, approved approval.Line, token string) (job, error) {
	j := job{Settings: source.Settings, approved: approved.Place, token: token, client: s.Client, instance: s.Instance}
	zone, err := s.Accounts.ZoneOf(s.DB, source.UserID)
	if err != nil {
		return job{}, err
	}
	if now := s.DB.Now(); calendar.Plausible(now) {
		j.today = calendar.DayOf(now, zone)
	}
	j.last.numbers, err = counter.ShareOf(s.DB, source.UserID, source.ID.String())
	return j, err
}

// readStored reads a saved source under today's approvals.
func (s *Service) readStored(ctx context.Context, source Source, running *sync.Mutex) (reading, error) {
	lines, err := s.Approvals.Lines()
	if err != nil {
		return reading{}, err
	}
	line, ok := lines.Covering(approval.Line{Place: source.Place})
	if !ok {
		return reading{}, errUnapproved
	}
	token, err := s.storedToken(source)
	if err != nil {
		return reading{}, err
	}
	j, err := s.newJob(source, line, token)
	if err != nil {
		return reading{}, err
	}
	j.last.memo = source.memo
	return bounded(ctx, running, func(ctx context.Context) (reading, error) { return kinds[source.Kind].read(ctx, j) })
}
