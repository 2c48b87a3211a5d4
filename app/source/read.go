package source

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"time"

	"zaehlwerk/app/approval"
	"zaehlwerk/app/calendar"
	"zaehlwerk/app/fault"
	"zaehlwerk/app/outbound"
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

// read counts a source within the time limit. A dead network share blocks
// beyond any context, so the read runs aside. While it does, it holds the lock
// running, if one is given, and further reads fail at once.
func (s *Service) read(ctx context.Context, source Source, job Job, running *sync.Mutex) (Reading, error) {
	zone, err := s.Accounts.ZoneOf(s.DB, source.UserID)
	if err != nil {
		return Reading{}, err
	}
	job.Settings, job.Today, job.Client = source.Settings, calendar.DayOf(s.DB.Now(), zone), s.Client
	if running == nil {
		running = new(sync.Mutex)
	}
	if !running.TryLock() {
		return Reading{}, errStuck
	}
	type result struct {
		reading Reading
		err     error
	}
	done := make(chan result, 1)
	go func() {
		ctx, cancel := outbound.Within(ctx, readLimit)
		defer cancel()
		reading, err := kinds[source.Kind].Read(ctx, job)
		running.Unlock()
		done <- result{reading, err}
	}()
	select {
	case r := <-done:
		if errors.Is(r.err, context.DeadlineExceeded) {
			return Reading{}, errStuck
		}
		return r.reading, r.err
	case <-time.After(readLimit + overrun):
		return Reading{}, errStuck
	case <-ctx.Done():
		return Reading{}, ctx.Err()
	}
}

// readStored reads a saved source under today's approvals.
func (s *Service) readStored(ctx context.Context, source Source, running *sync.Mutex) (Reading, error) {
	lines, err := s.Approvals.Lines()
	if err != nil {
		return Reading{}, err
	}
	line, ok := lines.Covering(approval.Line{Place: source.Place})
	if !ok {
		return Reading{}, errUnapproved
	}
	token, err := s.Vault.Open(s.DB, source.tokenID)
	if err != nil {
		return Reading{}, err
	}
	return s.read(ctx, source, Job{Approved: line.Place, Memo: source.memo, Token: token}, running)
}
