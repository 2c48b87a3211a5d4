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

// page fetches one page of a list, and links to the next if there is one.
func page[T any](c *call, fetch func(cursor db.ID, limit int) ([]T, error), cursorOf func(T) db.ID) ([]T, error) {
	query, limit := c.r.URL.Query(), maxPage
	if query.Has("limit") {
		if limit, _ = strconv.Atoi(input.Trim(query.Get("limit"))); limit < 1 || limit > maxPage {
			return nil, fault.Field("limit", "api.limit", strconv.Itoa(maxPage))
		}
	}
	cursor := db.ParseID(query.Get("nach"))
	if cursor == 0 && query.Get("nach") != "" {
		return nil, fault.Field("nach", "api.cursor")
	}
	items, err := fetch(cursor, limit+1)
	if err != nil || len(items) <= limit {
		return items, err
	}
	query.Set("nach", cursorOf(items[limit-1]).String())
	c.w.Header().Set("Link", "<"+c.handlers.Site.Absolute(c.r, c.r.URL.EscapedPath()+"?"+query.Encode())+`>; rel="next"`)
	return items[:limit], nil
}
