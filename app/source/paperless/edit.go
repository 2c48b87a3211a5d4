package paperless

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/transport/outbound"
)

// values are some of a document's custom fields, each as in [row.value].
type values map[ID]string

func (r row) values(fields ...ID) values {
	found := values{}
	for _, field := range without(fields, []ID{0}) {
		found[field] = r.value(field)
	}
	return found
}

// edit is a change of one document: of its tags, its fields, or both.
type edit struct {
	add, remove []ID
	// mayStay are those of remove that another tag may need as its parents.
	mayStay []ID
	values  values
	// tagsFirst decides the order of the two requests that changing both takes.
	tagsFirst bool
}

func (e edit) changesTags() bool { return len(e.add) > 0 || len(e.remove) > 0 }

func (e edit) isEmpty() bool { return !e.changesTags() && len(e.values) == 0 }

// stillToDo leaves out what the document shows already.
func (e edit) stillToDo(r row) edit {
	e.add, e.remove = without(e.add, r.Tags), among(without(e.remove, e.mayStay), r.Tags)
	e.values = maps.Clone(e.values)
	maps.DeleteFunc(e.values, func(field ID, value string) bool { return r.value(field) == value })
	return e
}

// bodies are bulk edits of one document. A PATCH would replace all of its tags or fields.
func (e edit) bodies(id ID) ([]json.RawMessage, error) {
	// Paperless wants both members of each, and takes null for neither.
	tags := struct {
		Add    []ID `json:"add_tags"`
		Remove []ID `json:"remove_tags"`
	}{append([]ID{}, e.add...), append([]ID{}, e.remove...)}
	fields := struct {
		Add    map[ID]json.RawMessage `json:"add_custom_fields"`
		Remove []ID                   `json:"remove_custom_fields"`
	}{map[ID]json.RawMessage{}, []ID{}}
	for field, value := range e.values {
		if value == "" {
			fields.Remove = append(fields.Remove, field)
		} else {
			fields.Add[field] = []byte(value)
		}
	}
	ofFields, fieldsErr := bulkEdit(id, "modify_custom_fields", fields)
	ofTags, tagsErr := bulkEdit(id, "modify_tags", tags)
	var bodies []json.RawMessage
	if len(e.values) > 0 {
		bodies = append(bodies, ofFields)
	}
	if e.changesTags() {
		bodies = append(bodies, ofTags)
	}
	if e.tagsFirst {
		slices.Reverse(bodies)
	}
	return bodies, cmp.Or(fieldsErr, tagsErr)
}

func bulkEdit[Parameters any](id ID, method string, parameters Parameters) (json.RawMessage, error) {
	return json.Marshal(struct {
		Documents  []ID       `json:"documents"`
		Method     string     `json:"method"`
		Parameters Parameters `json:"parameters"`
	}{[]ID{id}, method, parameters})
}

// apply sends an edit and then looks at the document, since the status alone
// misleads in both directions. after is zero if that look failed.
func (c client) apply(ctx context.Context, id ID, e edit) (after row, _ error) {
	bodies, err := e.bodies(id)
	if err != nil {
		return row{}, err
	}
	var reply outbound.Outcome
	var confirmed int
	for _, body := range bodies {
		reply = c.post(ctx, "documents/bulk_edit", body)
		var answer struct{ Result string }
		if !reply.OK() || json.Unmarshal(reply.Body, &answer) != nil || answer.Result != "OK" {
			break
		}
		confirmed++
	}

	after, err = c.look(ctx, id)
	shows := err == nil && e.stillToDo(after).isEmpty()
	switch {
	case confirmed == len(bodies) && (err != nil || shows):
		return after, nil
	case confirmed == len(bodies):
		return after, conflict("paperless.put_back")
	case shows:
		return after, conflict("paperless.edit_half_done")
	case err != nil && (confirmed > 0 || reply.Status == 0 || reply.Status >= http.StatusInternalServerError):
		return after, errOutcomeUnknown
	}
	return after, refusal(reply)
}

// refusal names the cause of an edit that changed nothing.
func refusal(reply outbound.Outcome) error {
	switch {
	case reply.Status == http.StatusForbidden && !hasMember(reply, "detail"):
		return conflict("paperless.edit_forbidden")
	case reply.Status == http.StatusBadRequest && hasMember(reply, "documents"):
		return errDocumentGone
	case reply.Status == http.StatusBadRequest && hasMember(reply, "non_field_errors"):
		return errEditInvalid
	case reply.OK(), reply.Status == http.StatusBadRequest:
		return conflict("paperless.edit_failed", strconv.Itoa(reply.Status))
	}
	return asConflict(diagnose(reply))
}

var (
	errDocumentGone   = conflict("paperless.document_gone")
	errEditInvalid    = conflict("paperless.edit_invalid")
	errOutcomeUnknown = conflict("paperless.edit_unknown")
)

func conflict(key string, args ...string) error { return fault.New(fault.Conflict, key, args...) }

// asConflict takes a cause off the source's field: whoever ticks has sent no such field.
func asConflict(err error) error {
	return &fault.Error{Kind: fault.Conflict, Message: fault.Of(err).Message}
}

// look fetches one document as it is now.
func (c client) look(ctx context.Context, id ID) (found row, _ error) {
	_, err := c.documents(ctx, withIDs([]ID{id}, "id,added,tags,custom_fields"), func(r row) { found = r })
	if err != nil {
		return row{}, asConflict(err)
	}
	if found.ID != id {
		return row{}, errDocumentGone
	}
	return found, nil
}
