package paperlesstest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

type order func(a, b Document) int

var orders = map[string]order{
	"id":       func(a, b Document) int { return cmp.Compare(a.ID, b.ID) },
	"added":    func(a, b Document) int { return a.Added.Compare(b.Added) },
	"modified": func(a, b Document) int { return a.Modified.Compare(b.Modified) },
}

func (o order) reversed() order { return func(a, b Document) int { return o(b, a) } }

// sort puts documents in the order asked for. An unknown one is ignored, and the newest come first.
func (c call) sort(documents []Document) (status int, refusal any) {
	slices.SortStableFunc(documents, orders["added"].reversed())
	ordering := c.param("ordering")
	field, byField := strings.CutPrefix(strings.TrimPrefix(ordering, "-"), "custom_field_")
	if byField && c.atLeast(2, 14) {
		return c.sortByField(documents, field, ordering[0] == '-')
	}
	for _, key := range slices.Backward(strings.Split(ordering, ",")) {
		name, descending := strings.CutPrefix(key, "-")
		switch compare := orders[name]; {
		case compare == nil:
		case descending:
			slices.SortStableFunc(documents, compare.reversed())
		default:
			slices.SortStableFunc(documents, compare)
		}
	}
	return http.StatusOK, nil
}

// sortByField puts documents without the field last in both directions, and an empty field before any date.
func (c call) sortByField(documents []Document, field string, descending bool) (status int, refusal any) {
	id, err := strconv.Atoi(field)
	if err != nil { // such as a second key
		return http.StatusInternalServerError, html("<h1>Server Error (500)</h1>")
	}
	if !c.hasField(id) {
		return http.StatusBadRequest, object{fmt.Sprint("custom_field_", id): []string{"Custom field not found"}}
	}
	absent := func(d Document) int {
		if _, attached := d.Values[id]; attached {
			return 0
		}
		return 1
	}
	byValue := order(func(a, b Document) int {
		first, _ := a.Values[id].(string)
		second, _ := b.Values[id].(string)
		return strings.Compare(first, second)
	})
	if descending {
		byValue = byValue.reversed()
	}
	slices.SortStableFunc(documents, func(a, b Document) int { return cmp.Or(absent(a)-absent(b), byValue(a, b)) })
	return http.StatusOK, nil
}

func (c call) hasField(id int) bool {
	return slices.ContainsFunc(c.Fields, func(field Field) bool { return field.ID == id })
}
