package paperlesstest

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
)

// Title is that of every document, for tests that it is never fetched.
const Title = "Befund vom Hausarzt"

type condition func(Document) bool

func (c call) documents() (int, any) {
	conditions := append(c.tagConditions(), c.visible)
	if text := c.param("owner__id"); text != "" {
		owner, err := strconv.Atoi(text)
		if err != nil {
			return http.StatusBadRequest, object{"owner__id": []string{"Enter a number."}}
		}
		conditions = append(conditions, func(d Document) bool { return d.Owner == owner })
	}
	if text := c.param("custom_field_query"); text != "" && c.atLeast(2, 13) {
		var query any
		if json.Unmarshal([]byte(text), &query) != nil {
			return http.StatusBadRequest, object{"custom_field_query": []string{"Value must be valid JSON."}}
		}
		matches, refusal := c.fieldCondition(query)
		if refusal != nil {
			return http.StatusBadRequest, object{"custom_field_query": refusal}
		}
		conditions = append(conditions, matches)
	}
	var results []object
	matches, onlyID := all(conditions), c.param("fields") == "id"
	for _, document := range c.Documents {
		if matches(document) {
			result := object{"id": document.ID}
			if !onlyID {
				result["title"] = Title
			}
			results = append(results, result)
		}
	}
	return c.page(results)
}

func all(conditions []condition) condition {
	return func(d Document) bool {
		return !slices.ContainsFunc(conditions, func(c condition) bool { return !c(d) })
	}
}

func not(c condition) condition { return func(d Document) bool { return !c(d) } }

func (c call) visible(d Document) bool {
	return !d.Trashed && (c.sees(d.Owner) || d.SharedWith == c.account.ID || d.SharedGroup != 0 && d.SharedGroup == c.account.Group)
}

func (c call) tagConditions() (conditions []condition) {
	anyOf := func(ids ...int) condition {
		return func(d Document) bool {
			return slices.ContainsFunc(d.Tags, func(id int) bool { return slices.Contains(ids, id) })
		}
	}
	var inbox []int // with those that the account cannot see
	for _, tag := range c.Tags {
		if tag.Inbox {
			inbox = append(inbox, tag.ID)
		}
	}
	switch c.param("is_in_inbox") {
	case "true":
		conditions = append(conditions, anyOf(inbox...))
	case "false":
		conditions = append(conditions, not(anyOf(inbox...)))
	}
	if ids := c.ids("tags__id__in"); ids != nil {
		conditions = append(conditions, anyOf(ids...))
	}
	for _, id := range c.ids("tags__id__all") {
		conditions = append(conditions, anyOf(id))
	}
	return append(conditions, not(anyOf(c.ids("tags__id__none")...)))
}
