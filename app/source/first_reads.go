package source

import (
	"context"
	"sync"
	"time"

	"zaehlwerk/app/household/maintenance"
)

// AwaitFirstReads returns once every source has been read since [Service.Start]
// or has failed, or when ctx ends. It waits for maintenance to end.
func (s *Service) AwaitFirstReads(ctx context.Context) {
	hasSources := false
	s.pollers.each(func(*poller) { hasSources = true })
	for hasSources && maintenance.Refuse(s.DB) != nil {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
	var reads sync.WaitGroup
	s.pollers.each(func(p *poller) {
		reads.Go(func() {
			source, err := load(s.DB, p.id)
			if err != nil {
				return
			}
			found, failure := s.readStored(ctx, source, new(sync.Mutex))
			if ctx.Err() != nil {
				return
			}
			if err := s.record(source, found, failure, false); err != nil {
				s.Log.Error("a source's first read could not be stored", "source", p.id.String(), "error", err)
			}
		})
	})
	reads.Wait()
}
