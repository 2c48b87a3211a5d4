package source

import (
	"slices"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/transport/outbound"
)

// parseServer reads a server's address as it is pasted from a browser, and
// returns its origin and the steps of its path.
func parseServer(raw string) (origin string, steps []string, _ error) {
	text, _, _ := strings.Cut(input.Unquote(raw), "#")
	address, err := outbound.ParseAddress("url", text)
	if err != nil {
		return "", nil, err
	}
	if !address.Origin.IsHTTP() {
		return "", nil, fault.Field("url", "address.http_only")
	}
	return address.Origin.String(), strings.FieldsFunc(address.URL.EscapedPath(), func(r rune) bool { return r == '/' }), nil
}

func joinServer(origin string, steps []string) string {
	return strings.Join(slices.Concat([]string{origin}, steps), "/")
}
