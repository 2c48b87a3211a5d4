package outbound

import (
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/dns/dnsmessage"
	"golang.org/x/sync/singleflight"
)

const (
	// localLimit leaves an attempt time to connect, or to say that the name is unknown.
	localLimit = 3 * time.Second
	// askAgain is the pause between questions. Wireless networks drop multicast readily.
	askAgain = time.Second
	// maxMulticastPacket is the largest that RFC 6762 allows.
	maxMulticastPacket = 9000
)

var multicastGroup = net.UDPAddrFromAddrPort(netip.MustParseAddrPort("224.0.0.251:5353"))

type lookupFunc = func(ctx context.Context, host string) ([]netip.Addr, error)

// localResolver also asks by mDNS for names that end in .local, which a static
// binary's resolver does not. Its questions are one-shot (RFC 6762, 5.1): they
// come from a port of their own and are answered there, so nothing runs between
// lookups and the machine's own responder keeps port 5353.
type localResolver struct {
	dns  lookupFunc
	open func() (net.PacketConn, error)
	// running lets the webhooks of one burst share a question.
	running singleflight.Group
}

func (r *localResolver) lookup(ctx context.Context, host string) ([]netip.Addr, error) {
	if !strings.HasSuffix(host, ".local") {
		return r.dns(ctx, host)
	}
	select {
	case result := <-r.running.DoChan(host, func() (any, error) { return r.askBoth(host), nil }):
		if ips, _ := result.Val.([]netip.Addr); len(ips) > 0 {
			return ips, nil
		}
	case <-ctx.Done():
	}
	return nil, &net.DNSError{Name: host, IsNotFound: true}
}

// askBoth asks DNS and mDNS at once, since either may stay silent. An address
// at home ends the wait: some providers answer unknown names with their own.
func (r *localResolver) askBoth(host string) (found []netip.Addr) {
	ctx, cancel := context.WithTimeout(context.Background(), localLimit)
	defer cancel()
	answers := make(chan []netip.Addr, 2)
	for _, ask := range []lookupFunc{r.dns, r.askMulticast} {
		go func() {
			ips, _ := ask(ctx, host) // whatever failed, the advice is the same
			answers <- ips
		}()
	}
	for range cap(answers) {
		found = append(found, <-answers...)
		if slices.ContainsFunc(found, isHomeIPv4) {
			break
		}
	}
	return found
}

// askMulticast asks for the IPv4 addresses of host until an answer comes or ctx ends.
func (r *localResolver) askMulticast(ctx context.Context, host string) ([]netip.Addr, error) {
	name, err := dnsmessage.NewName(host + ".")
	if err != nil {
		return nil, err
	}
	question, err := (&dnsmessage.Message{
		Header:    dnsmessage.Header{ID: rand.N[uint16](1<<16 - 1)},
		Questions: []dnsmessage.Question{{Name: name, Type: dnsmessage.TypeA, Class: dnsmessage.ClassINET}},
	}).Pack()
	if err != nil {
		return nil, err
	}
	conn, err := r.open()
	if err != nil {
		return nil, err
	}
	defer conn.Close() //nolint:errcheck // nothing is lost with it
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	for {
		if _, err := conn.WriteTo(question, multicastGroup); err != nil {
			return nil, err
		}
		ips, err := awaitAnswer(conn, name)
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return ips, err
		}
	}
}

func awaitAnswer(conn net.PacketConn, name dnsmessage.Name) ([]netip.Addr, error) {
	if err := conn.SetReadDeadline(time.Now().Add(askAgain)); err != nil {
		return nil, err
	}
	packet := make([]byte, maxMulticastPacket)
	for {
		size, _, err := conn.ReadFrom(packet)
		if err != nil {
			return nil, err
		}
		if ips := addressesIn(packet[:size], name); len(ips) > 0 {
			return ips, nil
		}
	}
}

// addressesIn returns what a reply says about name, and nothing for any other packet.
func addressesIn(packet []byte, name dnsmessage.Name) (ips []netip.Addr) {
	var reply dnsmessage.Message
	if reply.Unpack(packet) != nil || !reply.Response {
		return nil
	}
	for _, answer := range reply.Answers {
		a, isIPv4 := answer.Body.(*dnsmessage.AResource)
		withdrawn := answer.Header.TTL == 0
		if isIPv4 && !withdrawn && strings.EqualFold(answer.Header.Name.String(), name.String()) {
			ips = append(ips, netip.AddrFrom4(a.A))
		}
	}
	return ips
}
