package outbound

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"zaehlwerk/app/base/fault"
)

const (
	// dialLimit ends a dial that net/http lets outlive its request.
	dialLimit = 10 * time.Second
	// patience is what one address gets while the name has more to try.
	patience = 2 * time.Second
)

// Dial connects to an origin, with TLS if its scheme asks for it.
func (c *Client) Dial(ctx context.Context, to Origin) (net.Conn, error) {
	return c.dial(ctx, to.Host, uint16(to.Port), to.Encrypted()) //nolint:gosec // ParseAddress checked the port
}

func (c *Client) dial(ctx context.Context, host string, port uint16, encrypted bool) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialLimit)
	defer cancel()
	ips, err := c.Resolve(ctx, host, encrypted)
	if err != nil {
		return nil, err
	}
	conn, err := c.connect(ctx, ips, port)
	if err != nil || !encrypted {
		return conn, err
	}
	return c.encrypt(ctx, conn, host)
}

func (c *Client) encrypt(ctx context.Context, conn net.Conn, host string) (net.Conn, error) {
	secured := tls.Client(conn, &tls.Config{ServerName: host, RootCAs: c.roots, MinVersion: tls.VersionTLS12})
	err := secured.HandshakeContext(ctx)
	if err == nil {
		return secured, nil
	}
	_ = conn.Close() // the handshake's error says more

	// A server without TLS takes the greeting for garbage, or waits for more of it.
	if isHangUp(err) || errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.Unavailable, "outbound.no_handshake", host)
	}
	return nil, err
}

// Resolve returns the addresses of host that the guard lets through, or its
// refusal if there are none. Private IPv4 comes first: home devices often
// have an IPv6 address that they do not listen on, or do not count as local.
func (c *Client) Resolve(ctx context.Context, host string, encrypted bool) ([]netip.Addr, error) {
	found, err := c.lookup(ctx, host)
	if err != nil {
		return nil, err
	}
	var allowed []netip.Addr
	var refusal error
	for _, ip := range found {
		if err := c.guard(Plain(ip), encrypted); err != nil {
			refusal = err
		} else {
			allowed = append(allowed, Plain(ip))
		}
	}
	if len(allowed) == 0 {
		return nil, cmp.Or[error](refusal, &net.DNSError{Name: host, IsNotFound: true})
	}
	rank := func(ip netip.Addr) int {
		if isHomeIPv4(ip) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(allowed, func(a, b netip.Addr) int { return rank(a) - rank(b) })
	return allowed, nil
}

func (c *Client) lookup(ctx context.Context, host string) ([]netip.Addr, error) {
	if literal, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{literal}, nil
	}
	return c.network.Lookup(ctx, host)
}

func isHomeIPv4(ip netip.Addr) bool { return Plain(ip).Is4() && Home{}.holds(Plain(ip)) }

// connect tries the addresses in turn, and reports the first one's failure.
func (c *Client) connect(ctx context.Context, ips []netip.Addr, port uint16) (net.Conn, error) {
	var first error
	for i, ip := range ips {
		limit := patience
		if i == len(ips)-1 {
			limit = dialLimit
		}
		try, cancel := context.WithTimeout(ctx, limit)
		conn, err := c.network.Dial(try, netip.AddrPortFrom(ip, port))
		cancel()
		if err == nil {
			return conn, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

// dialFunc adapts dial to net/http.
func (c *Client) dialFunc(encrypted bool) func(context.Context, string, string) (net.Conn, error) {
	return func(ctx context.Context, _, hostPort string) (net.Conn, error) {
		host, service, err := net.SplitHostPort(hostPort)
		if err != nil {
			return nil, err
		}
		port, err := strconv.ParseUint(service, 10, 16)
		if err != nil {
			return nil, err
		}
		return c.dial(ctx, host, uint16(port), encrypted)
	}
}
