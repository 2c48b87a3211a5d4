package outbound

import (
	"context"
	"net"
	"net/netip"

	"golang.org/x/net/ipv4"
)

// Network is how names are resolved and connections made. Tests bring their own.
type Network struct {
	Lookup func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial   func(ctx context.Context, to netip.AddrPort) (net.Conn, error)
}

// SystemNetwork is the machine's network.
func SystemNetwork() Network {
	var dialer net.Dialer
	resolver := &localResolver{open: openMulticast, dns: func(ctx context.Context, host string) ([]netip.Addr, error) {
		return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	}}
	return Network{
		Lookup: resolver.lookup,
		Dial: func(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
			return dialer.DialContext(ctx, "tcp", to.String())
		},
	}
}

// everyInterface is a socket whose multicast leaves by all interfaces. The
// default route alone may lead into a VPN.
type everyInterface struct{ *net.UDPConn }

func openMulticast() (net.PacketConn, error) {
	conn, err := net.ListenUDP("udp4", nil)
	return everyInterface{conn}, err
}

func (c everyInterface) WriteTo(packet []byte, group net.Addr) (int, error) {
	interfaces, err := net.Interfaces()
	const wanted = net.FlagUp | net.FlagMulticast
	for _, link := range interfaces {
		if link.Flags&wanted == wanted && ipv4.NewPacketConn(c.UDPConn).SetMulticastInterface(&link) == nil {
			_, _ = c.UDPConn.WriteTo(packet, group) // one that fails is one that brings no answer
		}
	}
	return len(packet), err
}
