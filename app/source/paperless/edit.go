package paperless

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/transport/outbound"
)

// edit is a change of one document: of its tags, of one field, or of both.
type edit struct {
	add, remove []ID
	field       ID
	// value is the field's, as in [row.value].
	value string
}

func (e edit) isEmpty() bool { return len(e.add) == 0 && len(e.remove) == 0 && e.field == 0 }

func (e edit) showsIn(r row) bool {
	return len(without(e.add, r.Tags)) == 0 && !r.hasAny(e.remove) && (e.field == 0 || r.value(e.field) == e.value)
}

// reversal takes back what the edit made of a document. That can be more than
// it asked for: a tag leaves with its children, and comes with its parents.
func (e edit) reversal(before, after row) edit {
	back := edit{add: without(before.Tags, after.Tags), remove: without(after.Tags, before.Tags)}
	if before.value(e.field) != after.value(e.field) {
		back.field, back.value = e.field, before.value(e.field)
	}
	return back
}

// body is a bulk edit of one document. A PATCH would replace all of its tags or fields.
func (e edit) body(id ID) (json.RawMessage, error) {
	type tags struct {
		Add    []ID `json:"add_tags"`
		Remove []ID `json:"remove_tags"`
	}
	type fields struct {
		Add    map[ID]json.RawMessage `json:"add_custom_fields"`
		Remove []ID                   `json:"remove_custom_fields"`
	}
	// Paperless wants both members, and takes null for neither.
	switch {
	case e.field == 0:
		return bulkEdit(id, "modify_tags", tags{append([]ID{}, e.add...), append([]ID{}, e.remove...)})
	case e.value == "":
		return bulkEdit(id, "modify_custom_fields", fields{map[ID]json.RawMessage{}, []ID{e.field}})
	}
	return bulkEdit(id, "modify_custom_fields", fields{map[ID]json.RawMessage{e.field: []byte(e.value)}, []ID{}})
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
	if tags := (edit{add: e.add, remove: e.remove}); e.field != 0 && !tags.isEmpty() { // a bulk edit does one of them
		if after, err := c.apply(ctx, id, edit{field: e.field, value: e.value}); err != nil {
			return after, err
		}
		e = tags
	}
	body, err := e.body(id)
	if err != nil {
		return row{}, err
	}
	reply := c.post(ctx, "documents/bulk_edit", body)
	var answer struct{ Result string }
	confirmed := reply.OK() && json.Unmarshal(reply.Body, &answer) == nil && answer.Result == "OK"

	after, err = c.look(ctx, id)
	switch {
	case confirmed && (err != nil || e.showsIn(after)):
		return after, nil
	case confirmed:
		return after, conflict("paperless.edit_reversed")
	case err == nil && e.showsIn(after):
		return after, conflict("paperless.edit_half_done")
	case err != nil && (reply.Status == 0 || reply.Status >= http.StatusInternalServerError):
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
		return conflict("paperless.edit_invalid")
	case reply.OK(), reply.Status == http.StatusBadRequest:
		return conflict("paperless.edit_failed", strconv.Itoa(reply.Status))
	}
	return asConflict(diagnose(reply))
}

var (
	errDocumentGone   = conflict("paperless.document_gone")
	errOutcomeUnknown = conflict("paperless.edit_unknown")
)

func conflict(key string, args ...string) error { return fault.New(fault.Conflict, key, args...) }

// asConflict takes a cause off the source's field: whoever ticks has sent no such field.
func asConflict(err error) error {
	return &fault.Error{Kind: fault.Conflict, Message: fault.Of(err).Message}
}

// look fetches one document as it is now.
func (c client) look(ctx context.Context, id ID) (found row, _ error) {
	one := selection{filter: url.Values{"id__in": {id.String()}}, rows: 1, fields: "id,tags,custom_fields"}
	_, err := c.documents(ctx, one, func(r row) { found = r })
	if err != nil {
		return row{}, asConflict(err)
	}
	if found.ID != id {
		return row{}, errDocumentGone
	}
	return found, nil
}
