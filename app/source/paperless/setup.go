package paperless

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/source"
)

// The permissions that making a field, a tag and a workflow takes.
const (
	AddField    = "add_customfield"
	AddTag      = "add_tag"
	AddWorkflow = "add_workflow"
)

// limits says which actions are not offered, since they could not work with these tags and fields.
func (s *Settings) limits(f filter) (limits []i18n.Message) {
	if s.Ticking && f.dueField != 0 && !f.endsDeadlines() {
		limits = append(limits, i18n.M("paperless.cannot_finish"))
	}
	if len(f.belowInbox) > 0 {
		limits = append(limits, i18n.M("paperless.cannot_read"))
	}
	return limits
}

// LacksDateField reports whether Paperless has no field that could hold deadlines.
func (o Offer) LacksDateField() bool { return o.Fields.Allowed && len(o.Fields.OfType(Date)) == 0 }

// LacksDoneMark reports whether Paperless has no tag or checkbox whose name says "done".
func (o Offer) LacksDoneMark() bool {
	return o.Tags.Allowed && len(called(doneName, slices.Concat(o.Tags.All, o.Fields.OfType(Checkbox)))) == 0
}

// MakeDateField makes a date field in the Paperless of a draft. See [source.Ask].
func MakeDateField(
	ctx context.Context, sources *source.Service, actor account.Actor, id db.ID, draft source.Draft, name string,
) (ID, error) {
	type field struct {
		Name string `json:"name"`
		Type string `json:"data_type"`
	}
	return ask(ctx, sources, actor, id, draft, func(ctx context.Context, s *Settings, j source.Job) (ID, error) {
		return create(ctx, s.client(j), "custom_fields", AddField, name, field{name, Date})
	})
}

// MakeTag makes a tag in the Paperless of a draft. See [source.Ask].
func MakeTag(
	ctx context.Context, sources *source.Service, actor account.Actor, id db.ID, draft source.Draft, name string,
) (ID, error) {
	// With an owner the partner would not see the tag, and with a way of matching Paperless might assign it by itself.
	type tag struct {
		Name     string `json:"name"`
		Owner    *ID    `json:"owner"`
		Matching int    `json:"matching_algorithm"`
	}
	return ask(ctx, sources, actor, id, draft, func(ctx context.Context, s *Settings, j source.Job) (ID, error) {
		return create(ctx, s.client(j), "tags", AddTag, name, tag{Name: name})
	})
}

// takenError says that Paperless has something of that name already.
type takenError struct{ error }

func (e takenError) Unwrap() error { return e.error }

func create[Thing any](ctx context.Context, c client, resource, permission, name string, thing Thing) (ID, error) {
	body, err := json.Marshal(thing)
	if err != nil {
		return 0, err
	}
	var made Named
	switch reply := c.post(ctx, resource, body); {
	case forbidden(reply):
		return 0, conflict("paperless.setup_forbidden", permission)
	case reply.Status == http.StatusBadRequest && (hasMember(reply, "name") || hasMember(reply, "error")):
		return 0, takenError{conflict("paperless.name_taken", name)}
	case reply.Status == http.StatusBadRequest && json.Valid(reply.Body):
		return 0, conflict("paperless.setup_refused")
	case !reply.OK():
		return 0, asConflict(diagnose(reply))
	case json.Unmarshal(reply.Body, &made) != nil || made.ID <= 0:
		return 0, asConflict(errNotPaperless)
	}
	return made.ID, nil
}

// The types of a workflow's triggers and action.
const (
	documentAdded, documentUpdated = 2, 3
	callWebhook                    = 4
)

const (
	workflowName = "Zählwerk"
	// maxWorkflowNames is how many names are tried. Other instances, or a deleted source, may have left workflows.
	maxWorkflowNames = 5
	maxWorkflows     = 1000
)

type workflow struct {
	Name     string       `json:"name"`
	Enabled  bool         `json:"enabled"`
	Triggers few[trigger] `json:"triggers"`
	Actions  few[action]  `json:"actions"`
}

type trigger struct {
	Type int `json:"type"`
}

type action struct {
	Type    int     `json:"type"`
	Webhook webhook `json:"webhook"`
}

type webhook struct {
	URL string `json:"url"`
}

// findPoke reports whether a workflow pokes. known is false if the account may not list workflows.
func (c client) findPoke(ctx context.Context, pokes func(address string) bool) (found, known bool) {
	reply := c.get(ctx, "workflows", url.Values{"page_size": {strconv.Itoa(maxWorkflows)}})
	_, err := decodePage(reply, func(w workflow) error {
		found = found || w.Enabled && slices.ContainsFunc(w.Actions, func(a action) bool {
			return a.Type == callWebhook && pokes(a.Webhook.URL)
		})
		return nil
	})
	return found, err == nil
}

// SetUpPoke makes the workflow that calls the address for each document that is added or updated.
func (s *Settings) SetUpPoke(ctx context.Context, j source.Job, address string, pokes func(string) bool) error {
	c := s.client(j)
	found, known := c.findPoke(ctx, pokes)
	if found {
		return nil
	}
	w := workflow{
		Name: workflowName, Enabled: true, Triggers: few[trigger]{{documentAdded}, {documentUpdated}},
		Actions: few[action]{{callWebhook, webhook{address}}},
	}
	for number := 2; ; number++ {
		_, err := create(ctx, c, "workflows", AddWorkflow, w.Name, w)
		// If the workflows cannot be seen, the one of that name may be this very one.
		if _, taken := errors.AsType[takenError](err); !taken || !known || number > maxWorkflowNames {
			return err
		}
		w.Name = workflowName + " " + strconv.Itoa(number)
	}
}

// PokeHelp says how to make that workflow by hand.
func (*Settings) PokeHelp() source.PokeHelp {
	return source.PokeHelp{
		Title: i18n.M("paperlesspage.workflow"), Button: i18n.M("paperlesspage.make_workflow"),
		Steps: []i18n.Message{
			i18n.M("paperlesspage.workflow.open"), i18n.M("paperlesspage.workflow.triggers"),
			i18n.M("paperlesspage.workflow.action"),
		},
		Hint: i18n.M("paperlesspage.workflow.hint"),
	}
}
