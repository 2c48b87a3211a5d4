package outbound

import (
	"net/netip"
	"slices"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// Guard decides on the IP address that is about to be dialled. A refusal is a fault.
type Guard func(ip netip.Addr, encrypted bool) error

var homeEndings = []string{"localhost", "home.arpa", "lan", "local", "internal", "fritz.box"}

// Home says what belongs to the home network, the only place that unencrypted
// connections may go. The zero Home knows the usual endings and ranges.
type Home struct {
	endings []string
	ranges  []netip.Prefix
}

// ParseHome reads further endings and ranges, such as "ts.net,100.64.0.0/10".
func ParseHome(field, raw string) (Home, error) {
	var home Home
	for _, item := range input.List(raw) {
		prefix, isRange := parseRange(item)
		ending, isName := normalHost(strings.TrimLeft(item, "*."))
		switch {
		case isRange:
			home.ranges = append(home.ranges, prefix)
		case isName:
			home.endings = append(home.endings, ending)
		default:
			return Home{}, fault.Field(field, "address.home_entry", input.Excerpt(item))
		}
	}
	return home, nil
}

// ParseRanges reads a list of ranges and single IP addresses.
func ParseRanges(field, raw string) ([]netip.Prefix, error) {
	var ranges []netip.Prefix
	for _, item := range input.List(raw) {
		prefix, ok := parseRange(item)
		if !ok {
			return nil, fault.Field(field, "address.range", input.Excerpt(item))
		}
		ranges = append(ranges, prefix)
	}
	return ranges, nil
}

func parseRange(text string) (netip.Prefix, bool) {
	if ip, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(Plain(ip), Plain(ip).BitLen()), true
	}
	prefix, err := netip.ParsePrefix(text)
	const mappingBits = 96
	if prefix.Addr().Is4In6() && prefix.Bits() >= mappingBits { // addresses are compared as plain IPv4
		prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-mappingBits)
	}
	return prefix.Masked(), err == nil
}

// Plain strips what would make a range miss an address: a zone, or IPv4 dressed as IPv6.
func Plain(ip netip.Addr) netip.Addr { return ip.Unmap().WithZone("") }

// InRanges reports whether one of the ranges holds ip.
func InRanges(ranges []netip.Prefix, ip netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(r netip.Prefix) bool { return r.Contains(Plain(ip)) })
}

// Admit checks an origin as far as its spelling tells. [Home.Guard] has the last word.
func (h Home) Admit(field string, o Origin) error {
	ip, err := netip.ParseAddr(o.Host)
	switch {
	case err == nil && neverDialled(ip):
		return fault.Field(field, "address.never", o.Host)
	case o.Encrypted(), h.HasHost(o.Host):
		return nil
	}
	return fault.Field(field, "address.not_home", o.Scheme, o.Host)
}

// Guard lets TLS go anywhere and everything else only to the home network,
// whatever DNS says.
func (h Home) Guard(ip netip.Addr, encrypted bool) error {
	ip = Plain(ip)
	switch {
	case neverDialled(ip):
		return fault.New(fault.Forbidden, "address.never", ip.String())
	case !encrypted && !h.holds(ip):
		return fault.New(fault.Forbidden, "outbound.leaves_home", ip.String())
	}
	return nil
}

// HasHost reports whether a name or an IP address belongs to the home network, as far as its spelling tells.
func (h Home) HasHost(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return h.holds(ip)
	}
	return h.names(host)
}

func (h Home) holds(ip netip.Addr) bool {
	return ip.IsPrivate() || ip.IsLoopback() || InRanges(h.ranges, ip)
}

func (h Home) names(host string) bool {
	endsIn := func(ending string) bool { return strings.HasSuffix("."+host, "."+ending) }
	return !strings.Contains(host, ".") || slices.ContainsFunc(slices.Concat(homeEndings, h.endings), endsIn)
}

// neverDialled covers link-local (where cloud metadata lives), multicast,
// broadcast and unspecified addresses.
func neverDialled(ip netip.Addr) bool {
	return !ip.IsGlobalUnicast() && !ip.IsLoopback() || ip.Is4() && ip.As4()[0] == 0
}
