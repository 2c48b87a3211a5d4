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

// Do marks a document as read or done, or gives it a date. With Undo, these are the only writes to a document.
func (s *Settings) Do(ctx context.Context, j source.Job, deed counter.Deed) (string, error) {
	last, isRead := j.Memory.(*snapshot)
	if !s.Ticking || !isRead {
		return "", fault.ErrNotFound
	}
	c, f, id := s.client(j), last.filter, ID(deed.ItemID)
	before, err := c.look(ctx, id)
	if err != nil {
		return "", err
	}
	if deed.Action == counter.MarkRead && f.readingLosesATag(before) { // it has got that tag since the last read
		return "", conflict("paperless.cannot_read")
	}
	// Giving an undated document a deadline asks no question, so it must not replace one that nobody has seen yet.
	date := before.date(f.dueField)
	if deed.Action == counter.Postpone && date != "" && date != deed.Due && last.holdsUndated(id) {
		return "", counter.ErrOvertaken
	}
	e := f.editFor(deed, before).stillToDo(before)
	if e.isEmpty() { // someone else was quicker, so there is nothing to undo
		return "", nil
	}
	after, err := c.apply(ctx, id, e)
	r := reversal{
		Stamp: before.stamp(), Tags: before.Tags, Values: before.values(f.dueField, f.doneField),
		Added: e.add, Set: e.values,
	}
	if wasSeen := after.ID != 0; wasSeen {
		r.Parents = without(after.Tags, slices.Concat(before.Tags, e.add))
		if back, _ := r.edit(after); back.isEmpty() {
			return "", err
		}
	} else if err != nil && !errors.Is(err, errOutcomeUnknown) {
		return "", err
	}
	text, encoding := json.Marshal(r)
	return string(text), cmp.Or(encoding, err)
}

func (last *snapshot) holdsUndated(id ID) bool {
	i, isHeld := last.find(id)
	return isHeld && last.documents[i].date == ""
}

func (f filter) editFor(deed counter.Deed, r row) edit {
	switch deed.Action { //nolint:exhaustive // a document offers no other
	case counter.MarkRead:
		return edit{remove: among(r.Tags, f.mailTags)}
	case counter.Postpone:
		e := edit{values: values{f.dueField: strconv.Quote(string(deed.Due))}}
		if len(f.deadlineTags) > 0 && !r.hasAny(f.deadlineTags) { // without one, the date would not count
			e.add = f.deadlineTags[:1]
		}
		return e
	}
	e := f.finishing(r)
	if deed.AlsoRead && !f.doneNeedsInbox(slices.Concat(r.Tags, e.add)) {
		e.remove = append(e.remove, without(among(r.Tags, f.mailTags), e.remove)...)
	}
	return e
}

// finishing is the edit that marks a document as done.
func (f filter) finishing(r row) edit {
	switch {
	case f.doneField != 0:
		return edit{values: values{f.doneField: "true"}}
	case len(f.doneTags) > 0:
		return edit{add: f.doneTags[:1]}
	}
	return edit{remove: among(r.Tags, slices.Concat(f.toDoTags, f.deadlineTags))}
}

// reversal is what a deed stores for its undo.
type reversal struct {
	// Stamp tells the document from one that has got its id since, on another Paperless or a new installation.
	Stamp int64 `json:"stamp"`
	// Tags and Values are the document's just before the deed. Of its custom fields,
	// only the date and the box for "done" are kept, since others may hold private text.
	Tags   []ID   `json:"tags"`
	Values values `json:"values"`
	// Added and Set are what the deed asked for. Parents are the tags that came along.
	Added   []ID   `json:"added,omitempty"`
	Parents []ID   `json:"parents,omitempty"`
	Set     values `json:"set,omitempty"`
}

// edit takes away what the deed added, and brings back whatever has gone since, as through a
// workflow that answered the deed. It fails if somebody has given one of the deed's fields another value.
func (r reversal) edit(now row) (edit, error) {
	if now.stamp() != r.Stamp {
		return edit{}, errDocumentGone
	}
	came := slices.Concat(r.Added, r.Parents)
	e := edit{
		add: without(r.Tags, now.Tags), remove: among(came, now.Tags), mayStay: r.Parents, values: values{},
		// What marks the document as done goes first, or the workflow might strike again between the two requests.
		tagsFirst: len(r.Set) == 0,
	}
	if len(e.remove) > 0 {
		// A tag leaves with its children. Paperless adds after it removes, so this keeps
		// those that were added later, and with them their parents.
		e.add = append(e.add, without(now.Tags, slices.Concat(r.Tags, came))...)
	}
	for field, before := range r.Values {
		set, wasSet := r.Set[field]
		switch value := now.value(field); {
		case value == before:
		case wasSet && (value == set || isBlank(value)), !isBlank(before) && isBlank(value) && value != "false":
			e.values[field] = before
		case wasSet:
			return edit{}, conflict("paperless.changed_since")
		}
	}
	return e, nil
}

func isBlank(value string) bool { return value == "" || value == "null" || value == "false" }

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
	e, err := r.edit(now)
	if err != nil || e.isEmpty() {
		return err
	}
	_, err = c.apply(ctx, id, e)
	if gone := without(e.add, now.Tags); errors.Is(err, errEditInvalid) && len(gone) > 0 {
		// One of the tags has gone because it was deleted, and cannot come back.
		existing, listing := c.list(ctx, "tags", gone...)
		if listing != nil || !existing.Allowed {
			return err
		}
		if e.add = without(e.add, without(gone, idsOf(existing.All))); e.isEmpty() {
			return err
		}
		_, err = c.apply(ctx, id, e)
	}
	return err
}
