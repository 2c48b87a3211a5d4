package paperless

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// fieldQuery is the parameter that filters by custom fields.
const fieldQuery = "custom_field_query"

// ID is the id of a tag, a field or an account. Zero is none.
type ID int64

func (id ID) String() string { return strconv.FormatInt(int64(id), 10) }

// Filter says which documents count as what. It holds ids, so renaming is harmless.
type Filter struct {
	MailTags     []ID `json:"postTags,omitempty"`
	ToDoTags     []ID `json:"aufgabenTags,omitempty"`
	DueField     ID   `json:"fristFeld,omitempty"`
	DeadlineTags []ID `json:"fristTags,omitempty"`
	DoneTags     []ID `json:"erledigtTags,omitempty"`
	DoneField    ID   `json:"erledigtFeld,omitempty"`
	OnlyOwn      bool `json:"nurEigene,omitempty"`
}

// tagList is one of a filter's lists of tags, with the name of its field.
type tagList struct {
	field string
	ids   *[]ID
}

func (f *Filter) tagLists() []tagList {
	return []tagList{{"postTags", &f.MailTags}, {"aufgabenTags", &f.ToDoTags}, {"fristTags", &f.DeadlineTags}, {"erledigtTags", &f.DoneTags}}
}

// open is the query for documents that are not done, have any of the tags if
// there are some, and meet the conditions on fields.
func (f Filter) open(tags []ID, conditions ...string) url.Values {
	query := url.Values{}
	setIDs(query, "tags__id__in", tags)
	setIDs(query, "tags__id__none", f.DoneTags)
	if f.DoneField != 0 {
		// Asking for false would miss documents whose box is absent or empty.
		conditions = append(conditions, fmt.Sprintf(`["NOT",[%d,"exact",true]]`, f.DoneField))
	}
	if len(conditions) == 1 {
		query.Set(fieldQuery, conditions[0])
	} else if len(conditions) > 1 {
		query.Set(fieldQuery, `["AND",[`+strings.Join(conditions, ",")+`]]`)
	}
	return query
}

// setIDs sets a parameter to a list. Of a repeated one Paperless would use only the last.
func setIDs(query url.Values, name string, ids []ID) {
	if len(ids) > 0 {
		query.Set(name, join(ids, ","))
	}
}

func join(ids []ID, separator string) string {
	var texts []string
	for _, id := range distinct(ids) {
		texts = append(texts, id.String())
	}
	return strings.Join(texts, separator)
}

func distinct(ids []ID) []ID { return slices.Compact(slices.Sorted(slices.Values(ids))) }

func idsOf(items []Item) []ID {
	ids := make([]ID, len(items))
	for i, item := range items {
		ids[i] = item.ID
	}
	return ids
}
