package paperless

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/source"
)

// reversal is what a deed stores for its undo: the document just before and just after it. Of the
// custom fields it has only the date and the box for done, since others may hold private text.
type reversal struct {
	Before state `json:"before"`
	// After is nil if Paperless could not be asked.
	After *state `json:"after"`
	// Field is the one that the deed set, if any.
	Field ID `json:"field,omitempty"`
}

type state struct {
	Tags   []ID         `json:"tags"`
	Fields []fieldValue `json:"fields"`
}

func (f filter) stateOf(r row) state {
	return state{r.Tags, slices.DeleteFunc(slices.Clone(r.Fields), func(v fieldValue) bool {
		return v.Field != f.dueField && v.Field != f.doneField
	})}
}

func (s state) row() row { return row{Tags: s.Tags, Fields: s.Fields} }

// Do marks a document as read or done, or gives it a date. With Undo, these are the only writes to a document.
func (s *Settings) Do(ctx context.Context, j source.Job, deed counter.Deed) (string, error) {
	last, isRead := j.Memory.(*snapshot)
	if !s.Ticking || !isRead {
		return "", fault.ErrNotFound
	}
	c, id := s.client(j), ID(deed.ItemID)
	before, err := c.look(ctx, id)
	if err != nil {
		return "", err
	}
	e := last.filter.editFor(deed, before)
	if e.showsIn(before) { // someone else was quicker, so there is nothing to undo
		return "", nil
	}
	after, err := c.apply(ctx, id, e)
	r, wasSeen := reversal{Before: last.filter.stateOf(before), Field: e.field}, after.ID != 0
	switch {
	case wasSeen && !e.reversal(before, after).isEmpty():
		r.After = new(last.filter.stateOf(after))
	case wasSeen, err != nil && !errors.Is(err, errOutcomeUnknown):
		return "", err
	}
	text, encoding := json.Marshal(r)
	return string(text), cmp.Or(encoding, err)
}

// Undo takes back what a deed made of a document.
func (s *Settings) Undo(ctx context.Context, j source.Job, deed counter.Deed) error {
	if !s.Ticking {
		return conflict("source.changed_meanwhile")
	}
	var r reversal
	if err := json.Unmarshal([]byte(deed.Reversal), &r); err != nil {
		return fmt.Errorf("reading how to undo deed %s: %w", deed.ID, err)
	}
	c, id := s.client(j), ID(deed.ItemID)
	now, err := c.look(ctx, id)
	if err != nil {
		return err
	}
	after := now
	if r.After != nil {
		after = r.After.row()
	}
	if e := (edit{field: r.Field}).reversal(r.Before.row(), after); !e.showsIn(now) {
		_, err = c.apply(ctx, id, e)
	}
	return err
}

func (f filter) editFor(deed counter.Deed, r row) edit {
	switch deed.Action { //nolint:exhaustive // a document offers no other
	case counter.MarkRead:
		return edit{remove: among(r.Tags, f.mailTags)}
	case counter.Postpone:
		return edit{field: f.dueField, value: strconv.Quote(string(deed.Due))}
	}
	e := f.finishing(r)
	if deed.AlsoRead {
		e.remove = append(e.remove, without(among(r.Tags, f.mailTags), e.remove)...)
	}
	return e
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
