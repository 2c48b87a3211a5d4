package source

import (
	"context"
	"fmt"
	"time"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/maintenance"
)

// examinePause lies between two steps of an [Examiner], so that a small server has time for its users.
const examinePause = 100 * time.Millisecond

// examined is the outcome of one such step.
type examined struct {
	memory any
	more   bool
	err    error
}

// examine takes one step of an [Examiner]'s work. It gives that up as soon as a read is asked for or due, and
// tries again afterwards. If the step fails, the next read brings the work up again.
func (p *poller) examine(ctx context.Context, readIsDue <-chan time.Time) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	last, done := p.remembered(), make(chan examined, 1)
	p.pollers.running.Go(func() { done <- p.examineStep(ctx, last.memory) })
	select {
	case <-p.wake:
	case <-readIsDue:
	case step := <-done:
		p.unexamined = step.more
		if step.memory != nil {
			last.memory = step.memory
			p.last.Store(&last)
		}
		if fault.Is(step.err, fault.Internal) && ctx.Err() == nil {
			p.logOnce(fmt.Errorf("examining it: %w", step.err))
		}
	}
}

func (p *poller) examineStep(ctx context.Context, memory any) examined {
	source, err := p.load(p.DB, p.id)
	examiner, canExamine := source.Settings.(Examiner)
	if err != nil || !canExamine || !source.Cause.IsZero() || maintenance.Refuse(p.DB) != nil {
		return examined{}
	}
	j, err := p.storedJob(source)
	if err != nil || ctx.Err() != nil { // an edit has replaced the poller, and the settings are no longer its own
		return examined{}
	}
	j.Memory = memory
	// No read waits for these steps. They wait for each other across all sources, which bounds their memory.
	l := limits{slots: &p.slots, server: slotKey{"examine", 1}, own: slotKey{"examine " + p.id.String(), 1}}
	step, err := bounded(ctx, l, func(ctx context.Context) (step examined, err error) {
		step.memory, step.more, err = examiner.Examine(ctx, j)
		return step, err
	})
	if err != nil {
		return examined{err: err}
	}
	return step
}
