package web

import (
	"zaehlwerk/app/base/db"
)

const pageSize = 50

// paged fetches the page of a list that the query asks for. first and next are
// the paths of other pages, or empty.
func paged[T any](
	v *visit, path string, fetch func(cursor db.ID, limit int) ([]T, error), cursorOf func(T) db.ID,
) (items []T, first, next string, err error) {
	query := v.r.URL.Query()
	cursor := db.ParseID(query.Get("nach"))
	query.Del("nach")
	if cursor != 0 {
		first = path + "?" + query.Encode()
	}
	items, err = fetch(cursor, pageSize+1)
	if len(items) > pageSize {
		query.Set("nach", cursorOf(items[pageSize-1]).String())
		items, next = items[:pageSize], path+"?"+query.Encode()
	}
	return items, first, next, err
}
