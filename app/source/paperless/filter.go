package paperless

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"zaehlwerk/app/base/calendar"
)

// fieldQuery is the parameter that filters by custom fields.
const fieldQuery = "custom_field_query"

// ID is the id of a document, a tag, a field, a correspondent or an account. Zero is none.
type ID int64

func (id ID) String() string { return strconv.FormatInt(int64(id), 10) }

// asIDs returns the ids of items, each once.
func asIDs(items []int64) []ID {
	ids := make([]ID, len(items))
	for i, item := range items {
		ids[i] = ID(item)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// filter says which documents count as what. It gives the queries that find
// them, and [filter.classify] says the same of a document that was found.
type filter struct {
	mailTags, toDoTags, deadlineTags, doneTags []ID
	dueField, doneField                        ID
	// belowInbox are those of the other tags that Paperless removes along with a tag of new mail, as its children.
	belowInbox []ID
	// anyInbox counts every inbox tag as new mail, other people's private ones too.
	anyInbox bool
	// owner, unless zero, narrows everything to one account's documents.
	owner ID
}

// mail, toDos and deadlines are nil if nothing can match: Paperless would
// take a list of no tags for "every document".
func (f filter) mail() url.Values {
	switch {
	case f.anyInbox:
		query := f.tagged(nil)
		query.Set("is_in_inbox", "true")
		return query
	case len(f.mailTags) > 0:
		return f.tagged(f.mailTags)
	}
	return nil
}

func (f filter) toDos() url.Values {
	if len(f.toDoTags) == 0 {
		return nil
	}
	return f.open(f.toDoTags)
}

// The first and the last day that Paperless takes.
const (
	firstDay calendar.Day = "0001-01-01"
	lastDay  calendar.Day = "9999-12-31"
)

func (f filter) deadlines(from, to calendar.Day) url.Values {
	if f.dueField == 0 {
		return nil
	}
	return f.open(f.deadlineTags, fmt.Sprintf(`[%d,"range",[%q,%q]]`, f.dueField, from, to))
}

// tagged is the query for documents that have any of the tags, if there are some.
func (f filter) tagged(tags []ID) url.Values {
	query := url.Values{}
	setIDs(query, "tags__id__in", tags)
	if f.owner != 0 {
		query.Set("owner__id", f.owner.String())
	}
	return query
}

// open narrows [filter.tagged] to documents that are not done, and that meet the conditions on fields.
func (f filter) open(tags []ID, conditions ...string) url.Values {
	query := f.tagged(tags)
	setIDs(query, "tags__id__none", f.doneTags)
	if f.doneField != 0 {
		// Asking for false would miss documents whose box is absent or empty.
		conditions = append(conditions, fmt.Sprintf(`["NOT",[%d,"exact",true]]`, f.doneField))
	}
	if len(conditions) == 1 {
		query.Set(fieldQuery, conditions[0])
	} else if len(conditions) > 1 {
		query.Set(fieldQuery, allOf(conditions))
	}
	return query
}

func allOf(conditions []string) string { return `["AND",[` + strings.Join(conditions, ",") + `]]` }

// endsDeadlines reports whether a document can be marked so that its date no longer counts.
func (f filter) endsDeadlines() bool {
	return f.doneField != 0 || len(f.doneTags) > 0 || len(f.deadlineTags) > 0
}

func (f filter) usesFields() bool { return f.dueField != 0 || f.doneField != 0 && len(f.toDoTags) > 0 }

// setIDs sets a parameter to a list. Of a repeated one Paperless would use only the last.
func setIDs(query url.Values, name string, ids []ID) {
	if len(ids) > 0 {
		query.Set(name, join(ids, ","))
	}
}

func join(ids []ID, separator string) string {
	var texts []string
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		texts = append(texts, id.String())
	}
	return strings.Join(texts, separator)
}

// among returns those of the ids that are in the set, and without those that are not. Neither returns nil.
func among(ids, set []ID) []ID {
	return slices.DeleteFunc(append([]ID{}, ids...), func(id ID) bool { return !slices.Contains(set, id) })
}

func without(ids, set []ID) []ID {
	return slices.DeleteFunc(append([]ID{}, ids...), func(id ID) bool { return slices.Contains(set, id) })
}
