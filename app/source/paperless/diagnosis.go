package paperless

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/transport/outbound"
)

// versionHeader is on every reply to a request whose token Paperless accepted.
const versionHeader = "X-Version"

var (
	errNotPaperless = fault.Field("url", "paperless.not_paperless")
	errQueryLost    = fault.Field("url", "paperless.query_lost")
	errTooLarge     = fault.Field("url", "paperless.too_large")
)

// diagnose names the cause of a reply that is no success. It goes by status
// and shape, since Paperless translates its error texts.
func diagnose(reply outbound.Outcome) error {
	signedIn := reply.Header.Get(versionHeader) != ""
	switch status := reply.Status; {
	case len(reply.Body) > maxReply:
		return errTooLarge
	case status == http.StatusForbidden && signedIn:
		return fault.Field("token", "paperless.no_permission")
	case turnedAway(reply) && hasMember(reply, "detail"):
		return fault.Field("token", "paperless.wrong_token")
	case turnedAway(reply):
		return fault.Field("url", "paperless.proxy_refuses", strconv.Itoa(status))
	case status == http.StatusBadRequest && hasMember(reply, fieldQuery):
		return fault.New(fault.Invalid, "paperless.field_refused")
	case status == http.StatusBadRequest && !json.Valid(reply.Body):
		return fault.Field("url", "paperless.bad_request")
	case status == http.StatusNotAcceptable:
		return fault.Field("url", "paperless.not_acceptable")
	case status/100 == 3:
		return redirected(reply.Header.Get("Location"))
	}
	return fault.At("url", reply.Cause)
}

func turnedAway(reply outbound.Outcome) bool {
	return reply.Status == http.StatusUnauthorized || reply.Status == http.StatusForbidden
}

// forbidden reports a 403 from Paperless itself. Some set-ups answer a wrong
// token so too, which the request for documents then brings out.
func forbidden(reply outbound.Outcome) bool {
	return reply.Status == http.StatusForbidden && hasMember(reply, "detail")
}

func hasMember(reply outbound.Outcome, name string) bool {
	var members map[string]json.RawMessage
	return json.Unmarshal(reply.Body, &members) == nil && members[name] != nil
}

// redirected never quotes a whole location: a login proxy puts a new nonce into each.
func redirected(location string) error {
	to, err := url.Parse(location)
	if err != nil {
		return errNotPaperless
	}
	if strings.HasSuffix(to.Path, "/accounts/login/") {
		return fault.Field("url", "paperless.login_page")
	}
	if base, _, moved := strings.Cut(to.Path, "/api/"); moved && to.IsAbs() && to.Query().Has("page_size") {
		return fault.Field("url", "paperless.moved", input.Excerpt(to.Scheme+"://"+to.Host+base))
	}
	return fault.Field("url", "paperless.proxy_redirects", input.Excerpt(to.Host+to.Path))
}
