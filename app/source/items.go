package source

import (
	"context"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
)

// Describe names some of a source's items from memory. With Act, it makes the service a [counter.Keeper].
func (s *Service) Describe(at counter.Origin, ids []int64) (counter.Description, error) {
	source, err := s.at(at)
	if err != nil {
		return counter.Description{}, err
	}
	var description counter.Description
	last := s.pollers.lastOf(source.ID)
	describer, hasNames := source.Settings.(Describer)
	if hasNames {
		description = describer.Describe(last.memory, ids)
	}
	stale, err := s.staleSince(s.DB, source)
	if err != nil {
		return counter.Description{}, err
	}
	description.Name, description.Read = source.Name, calendar.Sooner(source.Read, stale)
	description.Unsure = !source.Cause.IsZero() || !stale.IsZero() || hasNames && !last.isRead
	return description, nil
}

// Act changes an item at its source, and returns once every source on that place has been read again.
func (s *Service) Act(
	ctx context.Context, actor account.Actor, at counter.Origin, id int64, deed counter.Deed,
) (counter.Undo, error) {
	type undoer = func(context.Context, Job) error
	source, err := s.at(at)
	if err != nil {
		return nil, err
	}
	changer, canChange := source.Settings.(Changer)
	if !canChange {
		return nil, fault.ErrNotFound
	}
	undo, err := change(ctx, s, actor, source, func(ctx context.Context, j Job) (undoer, error) {
		return changer.Act(ctx, j, id, deed)
	})
	if undo == nil {
		return nil, err
	}
	return func(ctx context.Context, actor account.Actor) error {
		// The undo holds the token and the settings of the deed, which must still be in force.
		current, err := s.at(at)
		if err != nil {
			return err
		}
		if current.revision != source.revision {
			return fault.New(fault.Conflict, "source.changed_meanwhile")
		}
		_, err = change(ctx, s, actor, current, func(ctx context.Context, j Job) (struct{}, error) {
			return struct{}{}, undo(ctx, j)
		})
		return err
	}, err
}

// change reads the place again whatever the outcome, since a write without a reply may have happened.
func change[T any](
	ctx context.Context, s *Service, actor account.Actor, source Source, work func(context.Context, Job) (T, error),
) (none T, _ error) {
	j, err := s.storedJob(source)
	if err != nil {
		return none, err
	}
	defer s.readNow(ctx, actor.Hand(), func(p *poller) bool { return p.place == source.Place })
	// A caller who hangs up must not cut a change of several requests in half.
	return bounded(context.WithoutCancel(ctx), s.limitsOf(source, trialSlot(source)),
		func(ctx context.Context) (T, error) { return work(ctx, j) })
}

func (s *Service) at(origin counter.Origin) (Source, error) {
	return db.First(s.list(s.DB, `user_id = ? AND id = ?`, origin.Owner, db.ParseID(origin.Source)))
}
