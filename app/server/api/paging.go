package api

import (
	"maps"
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

const maxPage = 500

// paged documents the parameters that [page] reads, and any further ones.
func (r route) paged(more map[string]string) route {
	r.query = map[string]string{
		"nach":  `Where to go on, as the Link header with rel="next" gives it.`,
		"limit": "Items per page, 1 to 500; by default 500.",
	}
	maps.Copy(r.query, more)
	return r
}

// query is a parameter of the address.
func (c *call) query(name string) string { return input.Trim(c.r.URL.Query().Get(name)) }

// page is [pageOf] for a list in the order of its ids.
func page[T any](c *call, fetch func(cursor db.ID, limit int) ([]T, error), cursorOf func(T) db.ID) ([]T, error) {
	cursor := db.ParseID(c.query("nach"))
	if cursor == 0 && c.query("nach") != "" {
		return nil, fault.Field("nach", "api.cursor")
	}
	return pageOf(c,
		func(limit int) ([]T, error) { return fetch(cursor, limit) },
		func(item T) string { return cursorOf(item).String() })
}

// pageOf fetches one page of a list, and links to the next if there is one.
func pageOf[T any](c *call, fetch func(limit int) ([]T, error), cursorOf func(T) string) ([]T, error) {
	query, limit := c.r.URL.Query(), maxPage
	if query.Has("limit") {
		limit, _ = input.Whole(c.query("limit")) // anything else is 0
	}
	if limit < 1 || limit > maxPage {
		return nil, fault.Field("limit", "api.limit", strconv.Itoa(maxPage))
	}
	items, err := fetch(limit + 1)
	if err != nil || len(items) <= limit {
		return items, err
	}
	query.Set("nach", cursorOf(items[limit-1]))
	next := c.handlers.Site.Absolute(c.r, c.r.URL.EscapedPath()+"?"+query.Encode())
	c.w.Header().Set("Link", "<"+next+`>; rel="next"`)
	return items[:limit], nil
}
