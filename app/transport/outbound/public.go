package outbound

import (
	"context"
	"net/netip"
	"time"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
)

// lookupLimit is how long saving an address waits for its name.
const lookupLimit = 3 * time.Second

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	// nat64 addresses end in the IPv4 address that they lead to.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
	// reserved are the special-purpose ranges that package netip has no name for.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),       // this network
		netip.MustParsePrefix("100.64.0.0/10"),   // shared: carriers' NAT and Tailscale
		netip.MustParsePrefix("192.0.0.0/24"),    // protocol assignments
		netip.MustParsePrefix("192.0.2.0/24"),    // documentation
		netip.MustParsePrefix("192.88.99.0/24"),  // 6to4 relays
		netip.MustParsePrefix("198.18.0.0/15"),   // benchmarks
		netip.MustParsePrefix("198.51.100.0/24"), // documentation
		netip.MustParsePrefix("203.0.113.0/24"),  // documentation
		netip.MustParsePrefix("240.0.0.0/4"),     // future use
		netip.MustParsePrefix("2001::/23"),       // protocol assignments, with Teredo
		netip.MustParsePrefix("2001:db8::/32"),   // documentation
		netip.MustParsePrefix("2002::/16"),       // 6to4, which can wrap any IPv4 address
		netip.MustParsePrefix("3fff::/20"),       // documentation
	}
)

// Public is the opposite of [Home]: it lets only TLS through, and only to the
// public internet, unless the admin has made exceptions.
type Public struct {
	AllowHTTP bool
	Exempt    []netip.Prefix
}

// Guard refuses by naming each setting that would allow the connection.
func (p Public) Guard(ip netip.Addr, encrypted bool) error {
	ip = Plain(ip)
	if isPublic(ip) || InRanges(p.Exempt, ip) {
		return p.admitScheme(encrypted)
	}
	refusal := i18n.M("public.not_public", ip.String())
	if err := p.admitScheme(encrypted); err != nil {
		refusal = refusal.Then(fault.Of(err).Message)
	}
	return &fault.Error{Kind: fault.Forbidden, Message: refusal}
}

// Admit checks an origin that is about to be saved, through a client that has
// p's guard. A name that does not resolve passes: it may tomorrow, and the
// guard has the last word on each connection.
func (p Public) Admit(ctx context.Context, client *Client, field string, o Origin) error {
	if !o.IsHTTP() {
		return fault.Field(field, "public.https_only")
	}
	ctx, cancel := context.WithTimeout(ctx, lookupLimit)
	defer cancel()
	_, err := client.Resolve(ctx, o.Host, o.Encrypted())
	if !fault.Is(err, fault.Forbidden) {
		err = p.admitScheme(o.Encrypted())
	}
	if err != nil {
		return fault.At(field, fault.Of(err).Message)
	}
	return nil
}

func (p Public) admitScheme(encrypted bool) error {
	if encrypted || p.AllowHTTP {
		return nil
	}
	return fault.New(fault.Forbidden, "public.no_http")
}

func isPublic(ip netip.Addr) bool {
	if nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && !InRanges(reserved, ip) && (ip.Is4() || globalIPv6.Contains(ip))
}
