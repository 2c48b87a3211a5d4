package mail

import (
	"net"
	"net/netip"
	"testing"
)

func TestTheGreetingIsAFullNameOrAnAddressLiteral(t *testing.T) {
	for _, c := range []struct{ public, local, want string }{
		{"nas.example.org", "192.168.1.5:4000", "nas.example.org"},
		{"", "192.168.1.5:4000", "[192.168.1.5]"},
		{"raspberrypi", "[::ffff:192.168.1.5]:4000", "[192.168.1.5]"},
		{"192.168.1.9", "[fe80::1%eth0]:4000", "[IPv6:fe80::1]"},
	} {
		local := net.TCPAddrFromAddrPort(netip.MustParseAddrPort(c.local))
		if got := (Server{PublicHost: c.public}).greeting(local); got != c.want {
			t.Errorf("%q from %s: got %s, want %s", c.public, c.local, got, c.want)
		}
	}
}
