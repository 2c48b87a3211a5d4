package paperlesstest

import (
	"encoding/json"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"time"
)

// queuePatience is how long version 3 tries to reach a queue that is down.
const queuePatience = 19 * time.Second

type bulkParameters struct {
	AddTags      *[]int          `json:"add_tags"`
	RemoveTags   *[]int          `json:"remove_tags"`
	AddFields    json.RawMessage `json:"add_custom_fields"`
	RemoveFields *[]int          `json:"remove_custom_fields"`
}

func invalid(reason string) (int, any) {
	return http.StatusBadRequest, object{"non_field_errors": []string{reason}}
}

// bulkEdit changes all of its documents or none. Its status does not always say which.
func (c call) bulkEdit() (int, any) {
	var request struct {
		Documents  []int
		Method     string
		Parameters bulkParameters
	}
	if json.NewDecoder(c.r.Body).Decode(&request) != nil {
		return http.StatusBadRequest, unreadable
	}
	var documents []*Document
	for _, id := range request.Documents {
		document := c.Document(id)
		if document == nil || document.Trashed {
			reason := "Some documents in documents don't exist or were specified twice."
			return http.StatusBadRequest, object{"documents": []string{reason}}
		}
		documents = append(documents, document)
	}
	edit, reason := c.tagEdit(request.Parameters)
	if request.Method == "modify_custom_fields" {
		edit, reason = c.fieldEdit(request.Parameters)
	}
	isAnothers := func(d *Document) bool { return !c.sees(d.Owner) }
	switch {
	case reason != "":
		return invalid(reason)
	case !c.may("change_document") || slices.ContainsFunc(documents, isAnothers):
		return http.StatusForbidden, html("Insufficient permissions")
	case c.QueueDown && request.Method == "modify_tags" && !c.atLeast(3, 0):
		return http.StatusOK, object{"result": "ERROR"}
	}
	for _, document := range documents {
		edit(document)
	}
	if !c.QueueDown {
		c.Enqueue(request.Documents...)
		return http.StatusOK, object{"result": "OK"}
	}
	failure := html("Error performing bulk edit, check logs for more detail.")
	if c.atLeast(3, 0) {
		return http.StatusBadRequest, late{failure, queuePatience}
	}
	return http.StatusBadRequest, failure
}

func (c call) tagEdit(p bulkParameters) (edit func(*Document), refusal string) {
	switch {
	case p.AddTags == nil:
		return nil, "add_tags not specified"
	case p.RemoveTags == nil:
		return nil, "remove_tags not specified"
	case !c.hasTags(*p.AddTags):
		return nil, "Some tags in add_tags don't exist or were specified twice."
	case !c.hasTags(*p.RemoveTags):
		return nil, "Some tags in remove_tags don't exist or were specified twice."
	}
	return func(d *Document) { c.retag(d, *p.AddTags, *p.RemoveTags) }, ""
}

// retag removes tags with their children, and adds tags with their parents.
func (d *Data) retag(document *Document, add, remove []int) {
	tags := slices.DeleteFunc(slices.Clone(document.Tags), func(tag int) bool {
		return tagged(remove...)(Document{Tags: d.withParents(tag)})
	})
	for _, added := range add {
		tags = append(tags, d.withParents(added)...)
	}
	document.Tags = slices.Compact(slices.Sorted(slices.Values(tags)))
}

func (c call) hasTags(ids []int) bool {
	var found int
	for _, tag := range c.Tags {
		if slices.Contains(ids, tag.ID) {
			found++
		}
	}
	return found == len(ids)
}

func (d *Data) withParents(id int) []int {
	for _, tag := range d.Tags {
		if tag.ID == id && tag.Parent != 0 {
			return append(d.withParents(tag.Parent), id)
		}
	}
	return []int{id}
}

// fieldEdit takes values from 2.14 on. A list of ids in their place empties those fields.
func (c call) fieldEdit(p bulkParameters) (edit func(*Document), refusal string) {
	values, emptied := Values{}, []int{}
	switch {
	case p.AddFields == nil:
		return nil, "add_custom_fields not specified"
	case p.RemoveFields == nil:
		return nil, "remove_custom_fields not specified"
	case json.Unmarshal(p.AddFields, &emptied) == nil:
		for _, id := range emptied {
			values[id] = nil
		}
	case !c.atLeast(2, 14) || json.Unmarshal(p.AddFields, &values) != nil:
		return nil, "add_custom_fields must be a list"
	}
	if slices.ContainsFunc(*p.RemoveFields, func(id int) bool { return !c.hasField(id) }) {
		return nil, "Some custom fields in remove_custom_fields don't exist or were specified twice."
	}
	for id, value := range values {
		if !c.hasField(id) {
			return nil, "Some custom fields in add_custom_fields don't exist or were specified twice."
		}
		if text, isText := value.(string); isText && id == Due {
			if _, err := time.Parse(time.DateOnly, text); err != nil {
				return nil, "Date has wrong format."
			}
		}
	}
	return func(d *Document) {
		changed := Values{}
		maps.Copy(changed, d.Values)
		maps.Copy(changed, values)
		maps.DeleteFunc(changed, func(id int, _ any) bool { return slices.Contains(*p.RemoveFields, id) })
		d.Values = changed
	}, ""
}

// patch is the way not to tick a document off: its lists replace the document's
// own, and it strips other people's inbox tags too.
func (c call) patch() (int, any) {
	id, _ := strconv.Atoi(path.Base(c.r.URL.Path)) // the route has digits
	var request struct {
		Tags   *[]int
		Fields *[]struct {
			Field int
			Value any
		} `json:"custom_fields"`
		LeaveInbox bool `json:"remove_inbox_tags"`
	}
	switch document := c.Document(id); {
	case document == nil || !c.visible(*document):
		return http.StatusNotFound, object{"detail": "No Document matches the given query."}
	case !c.sees(document.Owner):
		return http.StatusForbidden, notAllowed
	case json.NewDecoder(c.r.Body).Decode(&request) != nil:
		return http.StatusBadRequest, unreadable
	}
	document := c.Edit(id)
	if request.Tags != nil {
		document.Tags = *request.Tags
	}
	if request.Fields != nil {
		document.Values = Values{}
		for _, field := range *request.Fields {
			document.Values[field.Field] = field.Value
		}
	}
	if request.LeaveInbox && c.param("fields") == "" {
		document.Tags = slices.DeleteFunc(slices.Clone(document.Tags), func(id int) bool {
			return slices.ContainsFunc(c.Tags, func(tag Tag) bool { return tag.ID == id && tag.Inbox })
		})
	}
	return http.StatusOK, c.showDocument(*document)
}
