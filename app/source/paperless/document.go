package paperless

import (
	"encoding/json"
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/input"
)

// row is a document as Paperless lists it. It lives only until it is
// classified: all of its custom fields come along, private notes too.
type row struct {
	ID            ID              `json:"id"`
	Title         string          `json:"title"`
	Correspondent ID              `json:"correspondent"`
	Owner         ID              `json:"owner"`
	Tags          few[ID]         `json:"tags"`
	Fields        few[fieldValue] `json:"custom_fields"`
	Added         time.Time       `json:"added"`
	Modified      time.Time       `json:"modified"`
	CanChange     bool            `json:"user_can_change"`
}

type fieldValue struct {
	Field ID              `json:"field"`
	Value json.RawMessage `json:"value"`
}

// value is a field's value as JSON. It is "null" for an empty field, and "" for one that is not attached.
func (r row) value(field ID) string {
	for _, attached := range r.Fields {
		if attached.Field == field {
			return string(attached.Value)
		}
	}
	return ""
}

func (r row) date(field ID) calendar.Day {
	var text string
	_ = json.Unmarshal([]byte(r.value(field)), &text) // what is no text is no date
	if _, err := time.Parse(time.DateOnly, text); err != nil {
		return ""
	}
	return calendar.Day(text)
}

// title is empty if the document's would show nothing.
func (r row) title() string {
	if input.IsBlank(r.Title) {
		return ""
	}
	return input.Trim(clip(r.Title))
}

// stamp is the document's [counter.Item.Stamp].
func (r row) stamp() int64 {
	if r.Added.IsZero() {
		return 0
	}
	return r.Added.UnixMicro()
}

func (r row) hasAny(tags []ID) bool {
	return slices.ContainsFunc(r.Tags, func(tag ID) bool { return slices.Contains(tags, tag) })
}

// document is what is kept of an open document. Only its id, its dates and
// what it counts as are ever stored.
type document struct {
	id, correspondent ID
	title             string
	// added is when Paperless got it, in microseconds, or zero. With the id, it tells it from another server's.
	added int64
	// date is what the date field holds. due is the same if the document is a deadline, and else empty.
	date, due        calendar.Day
	mail, toDo, done bool
	// These say which of the writes would have an effect on it.
	canRead, canFinish, canPostpone bool
}

func (d document) isOpen() bool { return d.mail || d.toDo || d.due != "" }

func (d document) lacksDate() bool { return d.date == "" && !d.done }

func (f filter) classify(r row) document {
	d := document{id: r.ID, correspondent: r.Correspondent, added: r.stamp(), date: r.date(f.dueField)}
	if f.owner != 0 && r.Owner != f.owner {
		return d
	}
	d.title, d.mail = r.title(), r.hasAny(f.mailTags)
	d.done = f.isDone(r)
	d.toDo = !d.done && r.hasAny(f.toDoTags)
	if !d.done && (len(f.deadlineTags) == 0 || r.hasAny(f.deadlineTags)) {
		d.due = d.date
	}
	if r.CanChange {
		pending := d.toDo || d.due != ""
		d.canRead = d.mail && !f.readingLosesATag(r)
		d.canFinish = pending && (d.due == "" || f.endsDeadlines())
		d.canPostpone = f.dueField != 0
	}
	return d
}

func (f filter) isDone(r row) bool {
	return r.hasAny(f.doneTags) || f.doneField != 0 && r.value(f.doneField) == "true"
}

// readingLosesATag reports whether a tag that still matters would leave with the inbox tag.
// Once a document is done, only the tags that say so matter.
func (f filter) readingLosesATag(r row) bool {
	if f.isDone(r) {
		return f.doneNeedsInbox(r.Tags)
	}
	return r.hasAny(f.belowInbox)
}

// doneNeedsInbox reports whether one of the tags says "done" and lies below the inbox tag, so cannot be had without it.
func (f filter) doneNeedsInbox(tags []ID) bool {
	return len(among(among(tags, f.doneTags), f.belowInbox)) > 0
}
