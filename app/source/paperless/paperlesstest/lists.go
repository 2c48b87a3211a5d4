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
func page[T interface{ id() int }](c call, results []T, show func(T) object) (int, any) {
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
	rows := []object{}
	for _, result := range results[start:end] {
		rows = append(rows, show(result))
	}
	reply := object{
		"count": len(results), "results": rows,
		"next": link(number+1, end < len(results)), "previous": link(number-1, number > 1),
	}
	if c.apiVersion < 10 {
		all := make([]int, len(results))
		for i, result := range results {
			all[i] = result.id()
		}
		reply["all"] = all
	}
	return http.StatusOK, reply
}

func (d Document) id() int      { return d.ID }
func (t Tag) id() int           { return t.ID }
func (f Field) id() int         { return f.ID }
func (c Correspondent) id() int { return c.ID }

// listed reports whether a list shows what has this id and owner.
func (c call) listed(id, owner int) bool {
	wanted := c.ids("id__in")
	return c.sees(owner) && (wanted == nil || slices.Contains(wanted, id))
}

func (c call) tags() (int, any) {
	var results []Tag
	name := c.param("name__iexact")
	for _, tag := range c.Tags {
		if c.listed(tag.ID, tag.Owner) && (name == "" || strings.EqualFold(name, tag.Name)) {
			results = append(results, tag)
		}
	}
	return page(c, results, c.showTag)
}

func (c call) showTag(tag Tag) object {
	children := []object{}
	for _, child := range c.Tags {
		if child.Parent == tag.ID {
			children = append(children, c.showTag(child))
		}
	}
	return object{
		"id": tag.ID, "name": tag.Name, "is_inbox_tag": tag.Inbox,
		"owner": orNull(tag.Owner), "parent": orNull(tag.Parent), "children": children,
	}
}

func orNull(id int) *int {
	if id == 0 {
		return nil
	}
	return &id
}

func (c call) fields() (int, any) {
	results := slices.Clone(c.Fields)
	slices.Reverse(results)
	return page(c, results, showField)
}

func showField(f Field) object { return object{"id": f.ID, "name": f.Name, "data_type": f.Type} }

// correspondents leaves out, without a word, those that the account may not see.
func (c call) correspondents() (int, any) {
	results := slices.DeleteFunc(slices.Clone(c.Correspondents), func(sender Correspondent) bool {
		return !c.listed(sender.ID, sender.Owner)
	})
	slices.SortFunc(results, func(a, b Correspondent) int { return strings.Compare(a.Name, b.Name) })
	return page(c, results, func(sender Correspondent) object {
		return object{"id": sender.ID, "name": sender.Name, "owner": orNull(sender.Owner)}
	})
}

const globalStatistics = "view_global_statistics"

// statistics is the dashboard. From 3.0 on, one permission makes it that of the whole installation.
func (c call) statistics() (int, any) {
	if c.atLeast(3, 0) && c.may(globalStatistics) {
		c.account.Superuser = true
	}
	var inbox []int
	var tags int
	for _, tag := range c.Tags {
		if !c.sees(tag.Owner) {
			continue
		}
		tags++
		if tag.Inbox {
			inbox = append(inbox, tag.ID)
		}
	}
	reply := object{"documents_total": c.count(c.visible), "documents_inbox": nil, "tag_count": tags}
	if inbox != nil {
		reply["documents_inbox"] = c.count(c.visible, tagged(inbox...))
	}
	if c.atLeast(2, 11) {
		reply["inbox_tags"] = inbox
	}
	return http.StatusOK, reply
}

func (c call) count(conditions ...condition) (count int) {
	matches := all(conditions)
	for _, document := range c.Documents {
		if matches(document) {
			count++
		}
	}
	return count
}

func (c call) settings() (int, any) {
	return http.StatusOK, object{
		"user":     object{"id": c.account.ID, "username": c.account.Name, "is_superuser": c.account.Superuser},
		"settings": object{"version": c.Version}, "permissions": slices.Clone(c.account.Permissions),
	}
}
