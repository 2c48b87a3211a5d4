package site

import (
	"errors"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"zaehlwerk/app/base/fault"
)

// MaxBody is the size limit of a request's body, unless its route says otherwise.
const MaxBody = 64 << 10

// Param returns a parameter of the route, unescaped.
func Param(r *http.Request, name string) string {
	value, _ := url.PathUnescape(chi.URLParam(r, name)) // Mount has escaped it
	return value
}

// BodyFault words the failure to read a body whose limit is spelt limit.
func BodyFault(err error, limit string) error {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fault.New(fault.TooLarge, "error.too_large", limit)
	}
	return fault.New(fault.Unreadable, "error.unreadable")
}

var statuses = map[fault.Kind]int{
	fault.Internal:        http.StatusInternalServerError,
	fault.Unreadable:      http.StatusBadRequest,
	fault.Unauthenticated: http.StatusUnauthorized,
	fault.Forbidden:       http.StatusForbidden,
	fault.NotFound:        http.StatusNotFound,
	fault.Conflict:        http.StatusConflict,
	fault.TooLarge:        http.StatusRequestEntityTooLarge,
	fault.Invalid:         http.StatusUnprocessableEntity,
	fault.TooOften:        http.StatusTooManyRequests,
	fault.Unavailable:     http.StatusServiceUnavailable,
}

// Refusal returns the status and the fault that answer an error. It logs a
// defect by the route's pattern, since a path may hold a token.
func Refusal(w http.ResponseWriter, r *http.Request, log *slog.Logger, err error) (int, *fault.Error) {
	f := fault.Of(err)
	if f.Kind == fault.TooOften || f.Kind == fault.Unavailable {
		w.Header().Set("Retry-After", "60")
	}
	if f.Kind == fault.Internal && r.Context().Err() == nil {
		log.Error("a request failed", "method", r.Method, "route", chi.RouteContext(r.Context()).RoutePattern(),
			"error", err)
	}
	return statuses[f.Kind], f
}
