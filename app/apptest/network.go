package apptest

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"syscall"

	"zaehlwerk/app/transport/outbound"
)

// Network is a network in memory. A real socket would stop a fake clock, and
// this one lets tests name any address without touching it.
type Network struct {
	mu        sync.Mutex
	names     map[string][]netip.Addr
	listeners map[netip.AddrPort]*listener
	dialled   []netip.AddrPort
	servers   []io.Closer
}

// NewNetwork makes an empty network.
func NewNetwork() *Network {
	return &Network{names: map[string][]netip.Addr{}, listeners: map[netip.AddrPort]*listener{}}
}

// Outbound is the network as the app uses it.
func (n *Network) Outbound() outbound.Network {
	return outbound.Network{Lookup: n.lookup, Dial: n.dial}
}

// Name has a name resolve to these addresses.
func (n *Network) Name(host string, ips ...string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.names[host] = nil
	for _, ip := range ips {
		n.names[host] = append(n.names[host], netip.MustParseAddr(ip))
	}
}

// Dialled lists every address that was dialled, in order.
func (n *Network) Dialled() []netip.AddrPort {
	n.mu.Lock()
	defer n.mu.Unlock()
	return append([]netip.AddrPort(nil), n.dialled...)
}

// Listen listens at an address's origin. A name that has no address yet gets a private one.
func (n *Network) Listen(address string) net.Listener {
	n.mu.Lock()
	defer n.mu.Unlock()
	parsed, err := outbound.ParseAddress("", address)
	if err != nil {
		panic(err)
	}
	host := parsed.Origin.Host
	ip, err := netip.ParseAddr(host)
	if err != nil {
		if n.names[host] == nil {
			n.names[host] = []netip.Addr{
				netip.AddrFrom4([4]byte{192, 168, byte(len(n.names) / 200), byte(10 + len(n.names)%200)}),
			}
		}
		ip = n.names[host][0].Unmap()
	}
	l := &listener{
		at: netip.AddrPortFrom(ip, uint16(parsed.Origin.Port)), conns: make(chan net.Conn), closed: make(chan struct{}),
	}
	n.listeners[l.at] = l
	return l
}

// Serve serves plain HTTP at an address's origin, until the server or the network is closed.
func (n *Network) Serve(address string, handler http.Handler) *http.Server {
	return n.ServeOn(n.Listen(address), handler)
}

// ServeOn is Serve for a listener that the test has wrapped, as for TLS.
func (n *Network) ServeOn(l net.Listener, handler http.Handler) *http.Server {
	server := &http.Server{Handler: handler, ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)}
	n.own(server)
	go server.Serve(l) //nolint:errcheck // it ends when closed
	return server
}

// own has Close end a server.
func (n *Network) own(server io.Closer) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.servers = append(n.servers, server)
}

// Close ends all servers.
func (n *Network) Close() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, server := range n.servers {
		_ = server.Close()
	}
}

// Transport is an HTTP transport on this network that keeps no connection.
func (n *Network) Transport() *http.Transport {
	dial := func(ctx context.Context, _, hostPort string) (net.Conn, error) {
		host, port, _ := net.SplitHostPort(hostPort)
		if net.ParseIP(host) == nil {
			ips, err := n.lookup(ctx, host)
			if err != nil {
				return nil, err
			}
			host = ips[0].String()
		}
		to, err := netip.ParseAddrPort(net.JoinHostPort(host, port))
		if err != nil {
			return nil, err
		}
		return n.connect(ctx, to)
	}
	return &http.Transport{DisableKeepAlives: true, DialContext: dial}
}

func (n *Network) lookup(_ context.Context, host string) ([]netip.Addr, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if ips := n.names[host]; ips != nil {
		return ips, nil
	}
	return nil, &net.DNSError{Name: host, IsNotFound: true}
}

func (n *Network) dial(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	n.mu.Lock()
	n.dialled = append(n.dialled, to)
	n.mu.Unlock()
	return n.connect(ctx, to)
}

func (n *Network) connect(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	n.mu.Lock()
	l := n.listeners[to]
	n.mu.Unlock()
	if l == nil {
		return nil, syscall.ECONNREFUSED
	}
	near, far := net.Pipe()
	select {
	case l.conns <- accepted{far}:
		return near, nil
	case <-l.closed:
		return nil, syscall.ECONNREFUSED
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// ClientAddress is where every connection comes from.
const ClientAddress = "192.168.99.99"

type accepted struct{ net.Conn }

func (accepted) RemoteAddr() net.Addr {
	return &net.TCPAddr{IP: net.ParseIP(ClientAddress), Port: 50000}
}

type listener struct {
	at     netip.AddrPort
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (l *listener) Addr() net.Addr { return net.TCPAddrFromAddrPort(l.at) }

func (l *listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *listener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}
