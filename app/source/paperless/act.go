package paperless

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/source"
)

// Undo takes a deed back.
type Undo = func(context.Context, source.Job) error

// Act marks a document as read or done, or postpones it. These are the only writes to Paperless.
func (s *Settings) Act(ctx context.Context, j source.Job, item int64, deed counter.Deed) (Undo, error) {
	last, isRead := j.Memory.(*snapshot)
	if !s.Ticking || !isRead {
		return nil, fault.ErrNotFound
	}
	c, id := s.client(j), ID(item)
	before, err := c.look(ctx, id)
	if err != nil {
		return nil, err
	}
	e := last.filter.editFor(deed, before)
	if e.showsIn(before) {
		return nil, nil //nolint:nilnil // someone else was quicker, so there is nothing to undo
	}
	after, err := c.apply(ctx, id, e)
	// An undo outlives the request, so it keeps no field but the edited one.
	before.Fields = slices.DeleteFunc(before.Fields, func(v fieldValue) bool { return v.Field != e.field })
	wasSeen, reversal := after.ID != 0, e.reversal(before, after)
	switch {
	case wasSeen && !reversal.isEmpty():
		return s.undo(id, func(row) edit { return reversal }), err
	case !wasSeen && (err == nil || errors.Is(err, errOutcomeUnknown)):
		return s.undo(id, func(now row) edit { return e.reversal(before, now) }), err
	}
	return nil, err
}

// undo applies a reversal, which is given the document as it is by then.
func (s *Settings) undo(id ID, reversal func(now row) edit) Undo {
	return func(ctx context.Context, j source.Job) error {
		c := s.client(j)
		now, err := c.look(ctx, id)
		if err != nil {
			return err
		}
		if e := reversal(now); !e.showsIn(now) {
			_, err = c.apply(ctx, id, e)
		}
		return err
	}
}

func (f filter) editFor(deed counter.Deed, r row) edit {
	switch deed.Action {
	case counter.MarkRead:
		return edit{remove: among(r.Tags, f.mailTags)}
	case counter.Postpone:
		return edit{field: f.dueField, value: strconv.Quote(string(deed.Until))}
	default:
		return f.finishing(r)
	}
}

// finishing is the edit that marks a document as done. It is empty if nothing could.
func (f filter) finishing(r row) edit {
	switch {
	case f.doneField != 0:
		return edit{field: f.doneField, value: "true"}
	case len(f.doneTags) > 0:
		return edit{add: f.doneTags[:1]}
	}
	return edit{remove: among(r.Tags, slices.Concat(f.toDoTags, f.deadlineTags))}
}
