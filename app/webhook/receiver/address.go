package receiver

import (
	"crypto/rand"
	"net/url"
	"path"
	"slices"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/transport/outbound"
)

// baseAddress tidies an address to which a kind appends its own path and
// query. The path ends before the first segment that belongs to the receiver's
// API, so that a pasted example works and no other call can be smuggled in.
func baseAddress(apiSegments ...string) func(outbound.Address) (outbound.Address, error) {
	return func(address outbound.Address) (outbound.Address, error) {
		if address.URL.RawQuery != "" {
			return address, fault.Field("url", "address.query")
		}
		segments := segmentsOf(address.URL)
		if at := slices.IndexFunc(segments, func(s string) bool { return slices.Contains(apiSegments, s) }); at >= 0 {
			segments = segments[:at]
		}
		return withPath(address, segments), nil
	}
}

// segmentsOf splits a path, with dots resolved and empty segments dropped.
func segmentsOf(u url.URL) []string {
	return strings.FieldsFunc(path.Clean("/"+u.Path), func(r rune) bool { return r == '/' })
}

func withPath(address outbound.Address, segments []string) outbound.Address {
	address.URL.Path = strings.Join(append([]string{""}, segments...), "/")
	address.URL.RawPath, address.URL.ForceQuery = "", false
	return address
}

// location is the target's address in parts.
func (t Target) location() url.URL {
	u, _ := url.Parse(t.URL) // it was checked on saving
	return *u
}

// lastSegment is the end of the target's path, where some receivers have a name.
func (t Target) lastSegment() string { return path.Base(t.location().Path) }

// unguessable makes a name for receivers at which knowing it is all the login there is.
func unguessable() string { return "zaehlwerk-" + strings.ToLower(rand.Text()) }
