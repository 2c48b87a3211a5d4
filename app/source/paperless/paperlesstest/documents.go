package paperlesstest

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Content is the text of every document that has no other.
const Content = "Sehr geehrte Damen und Herren"

type condition func(Document) bool

func (c call) documents() (int, any) {
	for _, name := range []string{"owner__id", "tags__id"} {
		if c.param(name) != "" && len(c.ids(name)) != 1 {
			return http.StatusBadRequest, object{name: []string{"Enter a number."}}
		}
	}
	conditions := slices.Concat(c.tagConditions(), c.ownerConditions(), []condition{c.visible})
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
	if ids := c.ids("id__in"); ids != nil {
		conditions = append(conditions, func(d Document) bool { return slices.Contains(ids, d.ID) })
	}
	if text := c.param("modified__gt"); text != "" {
		since, err := time.Parse(time.RFC3339, text)
		if err != nil {
			return http.StatusBadRequest, object{"modified__gt": []string{"Enter a valid date/time."}}
		}
		conditions = append(conditions, func(d Document) bool { return d.Modified.After(since) })
	}
	found := slices.DeleteFunc(slices.Clone(c.Documents), not(all(conditions)))
	if status, refusal := c.sort(found); refusal != nil {
		return status, refusal
	}
	return page(c, found, c.showDocument)
}

func (c call) showDocument(d Document) object {
	values := []object{}
	for _, field := range slices.Sorted(maps.Keys(d.Values)) {
		values = append(values, object{"field": field, "value": d.Values[field]})
	}
	shown := object{
		"id": d.ID, "title": d.Title, "content": cmp.Or(d.Text, Content), "correspondent": orNull(d.Correspondent),
		"owner": orNull(d.Owner), "tags": append([]int{}, d.Tags...), "custom_fields": values,
		"created": d.Added.AddDate(0, 0, -2).Format(time.DateOnly), "added": d.Added, "modified": d.Modified,
		"user_can_change": c.sees(d.Owner),
	}
	if c.param("fields") != "" {
		wanted := strings.Split(c.param("fields"), ",")
		maps.DeleteFunc(shown, func(name string, _ any) bool { return !slices.Contains(wanted, name) })
	}
	return shown
}

func all(conditions []condition) condition {
	return func(d Document) bool {
		return !slices.ContainsFunc(conditions, func(c condition) bool { return !c(d) })
	}
}

func not(c condition) condition { return func(d Document) bool { return !c(d) } }

func (c call) visible(d Document) bool {
	shared := d.SharedWith == c.account.ID || d.SharedGroup != 0 && d.SharedGroup == c.account.Group
	return !d.Trashed && (c.sees(d.Owner) || shared)
}

// flag is the condition of a parameter that is 1 or 0, true or false.
func (c call) flag(name string, holds condition) condition {
	switch c.param(name) {
	case "1", "true":
		return holds
	case "0", "false":
		return not(holds)
	}
	return all(nil)
}

func (c call) ownerConditions() []condition {
	anyOf := func(ids ...int) condition { return func(d Document) bool { return slices.Contains(ids, d.Owner) } }
	conditions := []condition{c.flag("owner__isnull", anyOf(0)), not(anyOf(c.ids("owner__id__none")...))}
	for _, name := range []string{"owner__id", "owner__id__in"} {
		if ids := c.ids(name); ids != nil {
			conditions = append(conditions, anyOf(ids...))
		}
	}
	return conditions
}

func tagged(ids ...int) condition {
	return func(d Document) bool {
		return slices.ContainsFunc(d.Tags, func(id int) bool { return slices.Contains(ids, id) })
	}
}

func (c call) tagConditions() (conditions []condition) {
	var inbox, named []int // with those that the account cannot see
	for _, tag := range c.Tags {
		if tag.Inbox {
			inbox = append(inbox, tag.ID)
		}
		if strings.EqualFold(tag.Name, c.param("tags__name__iexact")) {
			named = append(named, tag.ID)
		}
	}
	switch c.param("is_in_inbox") {
	case "true":
		conditions = append(conditions, tagged(inbox...))
	case "false":
		conditions = append(conditions, not(tagged(inbox...)))
	}
	for _, name := range []string{"tags__id", "tags__id__in"} {
		if ids := c.ids(name); ids != nil {
			conditions = append(conditions, tagged(ids...))
		}
	}
	if c.param("tags__name__iexact") != "" {
		conditions = append(conditions, tagged(named...))
	}
	conditions = append(conditions, c.flag("is_tagged", func(d Document) bool { return len(d.Tags) > 0 }))
	for _, id := range c.ids("tags__id__all") {
		conditions = append(conditions, tagged(id))
	}
	return append(conditions, not(tagged(c.ids("tags__id__none")...)))
}
