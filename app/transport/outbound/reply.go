package outbound

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
)

const (
	maxClockSkew = 2 * time.Minute

	// moved is the key of the cause "the same resource has another address".
	moved = "outbound.redirect"
)

// judge returns the cause for a reply that is no success.
func (c *Client) judge(response *http.Response, privateQuery bool) i18n.Message {
	code := response.StatusCode
	status := strconv.Itoa(code)
	switch {
	case code/100 == 2:
		return i18n.Message{}
	case code/100 == 3:
		return redirected(response, privateQuery)
	case code == http.StatusUnauthorized, code == http.StatusForbidden:
		return c.denied(response)
	case code == http.StatusNotFound:
		return i18n.M("outbound.wrong_path")
	case code == http.StatusMethodNotAllowed, code == http.StatusUnsupportedMediaType:
		return i18n.M("outbound.wrong_kind", status)
	}
	return i18n.M("outbound.status", status)
}

func (c *Client) denied(response *http.Response) i18n.Message {
	status := strconv.Itoa(response.StatusCode)
	theirs, err := http.ParseTime(response.Header.Get("Date"))
	skew := c.clock().Sub(theirs).Abs()
	if err != nil || skew <= maxClockSkew {
		return i18n.M("outbound.denied", status)
	}
	return i18n.M("outbound.clocks_differ", status, strconv.Itoa(int(skew.Round(time.Minute).Minutes())))
}

// redirected advises the new address only for a move. A login page answers 200
// to anything, so a webhook aimed at it would look as if it worked.
func redirected(response *http.Response, privateQuery bool) i18n.Message {
	status := strconv.Itoa(response.StatusCode)
	target, err := response.Location()
	if err != nil {
		return i18n.M("outbound.status", status)
	}
	key := "outbound.detour"
	if isMove(response.Request.URL, target) {
		key = moved
	}
	target.User = nil
	if privateQuery || key != moved {
		target.RawQuery, target.Fragment = "", ""
	}
	if len(target.String()) > MaxAddress {
		return i18n.M(key, status, input.Excerpt(target.String()))
	}
	return i18n.M(key, status, target.String())
}

// isMove reports whether to names what from does, under another scheme, host, port or folder.
func isMove(from, to *url.URL) bool {
	if to.Fragment != "" || to.RawQuery != "" && to.RawQuery != from.RawQuery {
		return false
	}
	fromPath, toPath := strings.TrimSuffix(from.Path, "/"), strings.TrimSuffix(to.Path, "/")
	if fromPath == "" { // a login portal on a host of its own has no path either
		return toPath == "" && to.Hostname() == from.Hostname()
	}
	return strings.HasSuffix(toPath, fromPath)
}
