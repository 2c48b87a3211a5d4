// Package outbound is the only way out of the process to an address that a
// user gave. It normalises addresses, dials them under a [Guard], and says in
// plain words what went wrong.
package outbound

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/idna"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// MaxAddress is the longest address, in characters.
const MaxAddress = 2000

var defaultPorts = map[string]int{"http": 80, "https": 443, "mqtt": 1883, "mqtts": 8883}

// Origin is the part of an address that approval looks at. Two spellings of
// one origin give equal values.
type Origin struct {
	Scheme string
	Host   string // a lower-case ASCII name without a final dot, or an IP address
	Port   int
}

// Encrypted reports whether the scheme uses TLS.
func (o Origin) Encrypted() bool { return o.Scheme == "https" || o.Scheme == "mqtts" }

// IsHTTP tells http and https from the MQTT schemes.
func (o Origin) IsHTTP() bool { return strings.HasPrefix(o.Scheme, "http") }

// IsLocalhost reports whether the host is this machine's own name or loopback address.
func (o Origin) IsLocalhost() bool { return IsLocalhost(o.Host) }

// IsLocalhost reports whether a host is whichever machine or container asks for it, and so of no use to any other.
func IsLocalhost(host string) bool {
	ip, _ := netip.ParseAddr(host) // a name gives the zero address, which is no loopback
	return ip.IsLoopback() || strings.HasSuffix("."+host, ".localhost")
}

// HostOf returns the host of an address in lower case. It is empty for what is no address, such as a folder.
func HostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Hostname())
}

func (o Origin) String() string { return o.Scheme + "://" + o.authority() }

func (o Origin) authority() string {
	hostPort := net.JoinHostPort(o.Host, strconv.Itoa(o.Port))
	return strings.TrimSuffix(hostPort, ":"+strconv.Itoa(defaultPorts[o.Scheme]))
}

// Address is a normalised URL. Its path and query are often credentials, so
// logs, mails and the audit log name its Origin alone.
type Address struct {
	Origin Origin
	URL    url.URL
}

func (a Address) String() string { return a.URL.String() }

// IsWrongScheme reports whether [ParseAddress] found no scheme, or one that it does not know. Its advice
// names every scheme, so a field that takes fewer gives its own.
func IsWrongScheme(err error) bool {
	key := fault.Of(err).Message.Key
	return key == "address.no_scheme" || key == "address.scheme"
}

// ParseAddress reads an address as people paste it.
func ParseAddress(field, raw string) (Address, error) {
	text, err := input.Required(field, input.Unquote(raw), MaxAddress)
	if err != nil {
		return Address{}, err
	}
	refuse := func(key string, args ...string) (Address, error) {
		return Address{}, fault.Field(field, key, args...)
	}
	if !strings.Contains(text, "://") {
		return refuse("address.no_scheme")
	}
	u, err := url.Parse(text)
	switch {
	case err != nil:
		return refuse("address.unreadable")
	case defaultPorts[u.Scheme] == 0:
		return refuse("address.scheme", input.Excerpt(u.Scheme))
	case u.User != nil:
		return refuse("address.user_info")
	case strings.Contains(text, "#"):
		return refuse("address.fragment")
	}
	origin := Origin{Scheme: u.Scheme, Port: defaultPorts[u.Scheme]}
	if u.Port() != "" {
		origin.Port, err = strconv.Atoi(u.Port())
		if err != nil || origin.Port < 1 || origin.Port > 65535 {
			return refuse("address.port")
		}
	}
	host, ok := normalHost(u.Hostname())
	if !ok {
		return refuse("address.host", input.Excerpt(u.Hostname()))
	}
	origin.Host = host
	u.Host = origin.authority()
	u.RawQuery = escapeLoose(u.RawQuery)
	if len(u.String()) > MaxAddress { // escaping made it grow, and what is stored must be readable again
		return refuse("input.too_long", strconv.Itoa(MaxAddress))
	}
	return Address{Origin: origin, URL: *u}, nil
}

var (
	// Container names may hold an underscore, which strict rules would refuse.
	hostNames = idna.New(
		idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false), idna.VerifyDNSLength(true),
	)
	// The last label is no number: such a name is a mistyped IP address.
	hostPattern = regexp.MustCompile(`^([a-z0-9_-]+\.)*[a-z0-9_-]*[a-z_-][a-z0-9_-]*$`)
)

func normalHost(host string) (string, bool) {
	host = strings.TrimSuffix(host, ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap().String(), ip.Zone() == ""
	}
	name, err := hostNames.ToASCII(host)
	if err == nil { // percent-encoded bytes that are no UTF-8 fail only on the way back
		_, err = hostNames.ToUnicode(name)
	}
	return name, err == nil && hostPattern.MatchString(name)
}

// escapeLoose escapes what a browser would in a query, and leaves the rest as typed.
func escapeLoose(query string) string {
	var escaped []byte
	for _, b := range []byte(query) {
		if b <= ' ' || b >= unicode.MaxASCII || b == '"' {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		} else {
			escaped = append(escaped, b)
		}
	}
	return string(escaped)
}
