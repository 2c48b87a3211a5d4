package paperlesstest

import (
	"encoding/json"
	"net/http"
	"slices"
)

// firstMade is the id of the first tag, field or workflow that is made through the API.
const firstMade = 100

// webhookAction is the type of a workflow's action that calls an address.
const webhookAction = 4

var (
	unreadable = object{"detail": "JSON parse error"}
	nameTaken  = object{"name": []string{"This field must be unique."}}
)

// createTag makes a tag private unless its owner is null. Unless told otherwise, it is then assigned automatically.
func (c call) createTag() (int, any) {
	request := struct {
		Name     string
		Owner    *int
		Matching int `json:"matching_algorithm"`
	}{Owner: new(c.account.ID), Matching: 1}
	if json.NewDecoder(c.r.Body).Decode(&request) != nil {
		return http.StatusBadRequest, unreadable
	}
	tag := Tag{ID: firstMade + len(c.Tags), Name: request.Name, Matches: request.Matching != 0}
	if request.Owner != nil {
		tag.Owner = *request.Owner
	}
	clashes := func(other Tag) bool { return other.Name == tag.Name && (other.Owner == 0 || other.Owner == tag.Owner) }
	if slices.ContainsFunc(c.Tags, clashes) {
		return http.StatusBadRequest, object{"error": "Object violates owner / name unique constraint"}
	}
	c.Tags = append(c.Tags, tag)
	return http.StatusCreated, c.showTag(tag)
}

func (c call) createField() (int, any) {
	var request struct {
		Name string
		Type string `json:"data_type"`
	}
	if json.NewDecoder(c.r.Body).Decode(&request) != nil {
		return http.StatusBadRequest, unreadable
	}
	if slices.ContainsFunc(c.Fields, func(other Field) bool { return other.Name == request.Name }) {
		return http.StatusBadRequest, nameTaken
	}
	field := Field{firstMade + len(c.Fields), request.Name, request.Type}
	c.Fields = append(c.Fields, field)
	return http.StatusCreated, showField(field)
}

// createWorkflow knows just the workflow that calls an address for every document that is added or updated.
func (c call) createWorkflow() (int, any) {
	type trigger struct{ Type int }
	var request struct {
		Name     string
		Triggers []trigger
		Actions  []struct {
			Type    int
			Webhook struct{ URL string }
		}
	}
	if json.NewDecoder(c.r.Body).Decode(&request) != nil || !slices.Equal(request.Triggers, []trigger{{2}, {3}}) ||
		len(request.Actions) != 1 || request.Actions[0].Type != webhookAction {
		return http.StatusBadRequest, unreadable
	}
	if slices.ContainsFunc(c.Workflows, func(other Workflow) bool { return other.Name == request.Name }) {
		return http.StatusBadRequest, nameTaken
	}
	w := Workflow{ID: firstMade + len(c.Workflows), Name: request.Name, Webhook: request.Actions[0].Webhook.URL}
	c.Workflows = append(c.Workflows, w)
	return http.StatusCreated, showWorkflow(w)
}

func (w Workflow) id() int { return w.ID }

func (c call) workflows() (int, any) { return page(c, c.Workflows, showWorkflow) }

func showWorkflow(w Workflow) object {
	action := object{"type": 1, "webhook": nil}
	if w.Webhook != "" {
		action = object{"type": webhookAction, "webhook": object{"url": w.Webhook}}
	}
	return object{"id": w.ID, "name": w.Name, "enabled": !w.Disabled, "actions": []object{action}}
}
