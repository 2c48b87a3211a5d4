package paperlesstest

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// param is a parameter's value. Of a repeated one, that is the last.
func (c call) param(name string) string {
	values := c.r.URL.Query()[name]
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// ids is a parameter's list. Anything but numbers cancels it as a whole.
func (c call) ids(name string) (ids []int) {
	for text := range strings.SplitSeq(c.param(name), ",") {
		id, err := strconv.Atoi(text)
		if err != nil {
			return nil
		}
		ids = append(ids, id)
	}
	return ids
}

func (c call) sees(owner int) bool { return c.account.Superuser || owner == 0 || owner == c.account.ID }

// page wraps one page of the results in the envelope of all lists.
func (c call) page(results []object) (int, any) {
	size, _ := strconv.Atoi(c.param("page_size"))
	size = min(cmp.Or(max(size, 0), 25), cmp.Or(c.MaxPageSize, 100_000))
	number, _ := strconv.Atoi(cmp.Or(c.param("page"), "1"))
	start, end := (number-1)*size, min(number*size, len(results))
	if number < 1 || number > 1 && start >= end {
		return http.StatusNotFound, object{"detail": "Invalid page."}
	}
	link := func(to int, exists bool) *string {
		if !exists {
			return nil
		}
		query := c.r.URL.Query()
		query.Set("page", strconv.Itoa(to))
		return new(cmp.Or(c.OwnOrigin, "http://"+c.r.Host) + c.r.URL.Path + "?" + query.Encode())
	}
	reply := object{
		"count": len(results), "results": append([]object{}, results[start:end]...),
		"next": link(number+1, end < len(results)), "previous": link(number-1, number > 1),
	}
	if c.apiVersion < 10 {
		all := make([]any, len(results))
		for i, result := range results {
			all[i] = result["id"]
		}
		reply["all"] = all
	}
	return http.StatusOK, reply
}

func (c call) tags() (int, any) {
	var results []object
	wanted, name := c.ids("id__in"), c.param("name__iexact")
	for _, tag := range c.Tags {
		if c.sees(tag.Owner) && (wanted == nil || slices.Contains(wanted, tag.ID)) && (name == "" || strings.EqualFold(name, tag.Name)) {
			results = append(results, c.showTag(tag))
		}
	}
	return c.page(results)
}

func (c call) showTag(tag Tag) object {
	children := []object{}
	for _, child := range c.Tags {
		if child.Parent == tag.ID {
			children = append(children, c.showTag(child))
		}
	}
	return object{"id": tag.ID, "name": tag.Name, "is_inbox_tag": tag.Inbox, "owner": orNull(tag.Owner), "parent": orNull(tag.Parent), "children": children}
}

func orNull(id int) *int {
	if id == 0 {
		return nil
	}
	return &id
}

func (c call) fields() (int, any) {
	var results []object
	for _, field := range slices.Backward(c.Fields) {
		results = append(results, object{"id": field.ID, "name": field.Name, "data_type": field.Type})
	}
	return c.page(results)
}

func (c call) settings() (int, any) {
	return http.StatusOK, object{
		"user":     object{"id": c.account.ID, "username": c.account.Name, "is_superuser": c.account.Superuser},
		"settings": object{"version": c.Version}, "permissions": c.account.Permissions,
	}
}
