package source

import (
	"cmp"
	"context"
	"slices"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/maintenance"
)

// Describe names some of a source's items from memory. It implements [counter.Backend].
func (s *Service) Describe(at counter.SourceRef, ids []int64) (counter.Description, error) {
	source, err := s.at(at)
	if err != nil {
		return counter.Description{}, err
	}
	var description counter.Description
	p := s.pollerOf(source)
	last := p.remembered()
	describer, hasNames := source.Settings.(Describer)
	if hasNames {
		description = describer.Describe(last.memory, ids)
		for id, label := range description.Labels {
			if closed, isKnown := p.closed.Load(id); isKnown && label.Title == "" {
				label.Title, label.From = closed.title, closed.from
				description.Labels[id] = label
			}
		}
	}
	stale, err := s.staleSince(s.DB, source)
	if err != nil {
		return counter.Description{}, err
	}
	description.Name, description.Read = source.Name, calendar.Sooner(source.Read, stale)
	description.Unsure = !source.Cause.IsZero() || !stale.IsZero() || hasNames && !last.isRead
	return description, nil
}

// closedItem is what names an item that was dealt with, and that reads therefore no longer bring.
type closedItem struct{ title, from string }

// recalledAtOnce is how many labels are fetched before they are kept, so that a slow server still gets through all.
const recalledAtOnce = 200

// Recall implements [counter.Sources]. It asks for each item once, and only while the source is being read.
func (s *Service) Recall(ctx context.Context, at counter.SourceRef, ids []int64) error {
	if err := maintenance.Refuse(s.DB); err != nil || s.DB.Damage() != nil {
		return err
	}
	source, err := s.at(at)
	recaller, canRecall := source.Settings.(Recaller)
	if err != nil || !canRecall || !source.Cause.IsZero() {
		return err
	}
	// An edit replaces the poller, so what comes late from the old settings is dropped with it.
	p := s.pollerOf(source)
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id int64) bool {
		_, isKnown := p.closed.Load(id)
		return isKnown
	})
	slices.Reverse(ids) // the newest are the most likely to be looked for
	for some := range slices.Chunk(ids, recalledAtOnce) {
		labels, err := request(ctx, s, source, func(ctx context.Context, j Job) (map[int64]counter.Label, error) {
			return recaller.Recall(ctx, j, some)
		})
		if err != nil {
			return err
		}
		for _, id := range some {
			p.closed.Store(id, closedItem{labels[id].Title, labels[id].From})
		}
	}
	return nil
}

// KeepTitles implements [counter.Sources].
func (s *Service) KeepTitles(at counter.SourceRef, ids []int64) {
	s.pollers.with(db.ParseID(at.Source), func(p *poller) { p.closed.KeepOnly(ids) })
}

// Do implements [counter.Backend]. It returns once the sources on that server have seen the change.
func (s *Service) Do(ctx context.Context, actor account.Actor, deed counter.Deed) error {
	return s.change(ctx, deed, func(source Source, changer Changer) (err error) {
		if describer, hasNames := changer.(Describer); hasNames {
			p := s.pollerOf(source)
			label := describer.Describe(p.remembered().memory, []int64{deed.ItemID}).Labels[deed.ItemID]
			p.closed.Store(deed.ItemID, closedItem{label.Title, label.From})
		}
		deed.Reversal, err = request(ctx, s, source, func(ctx context.Context, j Job) (string, error) {
			return changer.Do(ctx, j, deed)
		})
		if deed.Reversal == "" {
			return err
		}
		return cmp.Or(s.DB.Write(func(tx *db.Tx) error { return counter.Record(tx, actor, deed) }), err)
	})
}

// Undo implements [counter.Backend].
func (s *Service) Undo(ctx context.Context, actor account.Actor, deed counter.Deed) error {
	return s.change(ctx, deed, func(source Source, changer Changer) error {
		_, err := request(ctx, s, source, func(ctx context.Context, j Job) (struct{}, error) {
			return struct{}{}, changer.Undo(ctx, j, deed)
		})
		if err != nil {
			return err
		}
		return s.DB.Write(func(tx *db.Tx) error { return counter.Record(tx, actor, deed.Undoing()) })
	})
}

// change runs work, and then has every source on that server read the item again. It does so even if work fails,
// since a request that got no reply may still have had its effect. It waits for those reads, except
// for another source that is failing or was never read, as that would have to list everything.
func (s *Service) change(ctx context.Context, deed counter.Deed, work func(Source, Changer) error) error {
	// A change whose deed cannot be stored would look like a failure, and could not be undone.
	if err := s.DB.CheckWritable(); err != nil {
		return err
	}
	source, err := s.at(deed.SourceRef)
	if err != nil {
		return err
	}
	changer, canChange := source.Settings.(Changer)
	if !canChange {
		return fault.ErrNotFound
	}
	isNeighbour, err := s.neighboursOf(source)
	if err != nil {
		return err
	}
	defer s.await(ctx, func(p *poller) <-chan struct{} {
		if !isNeighbour(p) {
			return nil
		}
		done := p.readAtOnce(deed.ItemID)
		if p.id != source.ID && (p.failing.Load() || !p.remembered().isRead) {
			return nil
		}
		return done
	})
	return work(source, changer)
}

// request runs work with the source's token, and under the limits of a read.
func request[T any](
	ctx context.Context, s *Service, source Source, work func(context.Context, Job) (T, error),
) (none T, _ error) {
	j, err := s.storedJob(source)
	if err != nil {
		return none, err
	}
	return bounded(ctx, s.limitsOf(source, trialSlot(source)), func(ctx context.Context) (T, error) {
		return work(ctx, j)
	})
}

// pollerOf returns a blank poller while the source has none.
func (s *Service) pollerOf(source Source) *poller {
	found := new(poller)
	s.pollers.with(source.ID, func(p *poller) { found = p })
	return found
}

func (s *Service) at(ref counter.SourceRef) (Source, error) {
	return s.loadOwn(s.DB, ref.Owner, db.ParseID(ref.Source))
}
