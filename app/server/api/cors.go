package api

import "net/http"

// fromAnyOrigin opens a route to the scripts of dashboards. That is safe since
// the API knows no cookie: a page can only use a key that it was given.
func (r route) fromAnyOrigin() route {
	r.anyOrigin = true
	return r
}

func allowAnyOrigin(header http.Header) {
	header.Set("Access-Control-Allow-Origin", "*")
	header.Set("Access-Control-Expose-Headers", "ETag, Retry-After, X-DMS-Veraltet")
}

func preflight(w http.ResponseWriter, _ *http.Request) {
	allowAnyOrigin(w.Header())
	w.Header().Set("Access-Control-Allow-Methods", "GET, HEAD")
	w.Header().Set("Access-Control-Allow-Headers", "Authorization, If-None-Match, Content-Type, Cache-Control")
	w.Header().Set("Access-Control-Max-Age", "86400")
	w.WriteHeader(http.StatusNoContent)
}
