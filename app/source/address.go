package source

import (
	"slices"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/transport/outbound"
)

// ParseServer reads a server's address as it is pasted from a browser, and
// returns its origin and the steps of its path.
func ParseServer(raw string) (origin string, steps []string, _ error) {
	text, _, _ := strings.Cut(input.Unquote(raw), "#")
	address, err := outbound.ParseAddress("url", text)
	if outbound.IsWrongScheme(err) || err == nil && !address.Origin.IsHTTP() {
		err = fault.Field("url", "address.http_only")
	}
	if err != nil {
		return "", nil, err
	}
	steps = strings.FieldsFunc(address.URL.EscapedPath(), func(r rune) bool { return r == '/' })
	return address.Origin.String(), steps, nil
}

// JoinServer is the reverse of [ParseServer].
func JoinServer(origin string, steps []string) string {
	return strings.Join(slices.Concat([]string{origin}, steps), "/")
}
