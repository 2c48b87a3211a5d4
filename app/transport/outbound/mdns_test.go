package outbound

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/net/dns/dnsmessage"
)

// pipeSocket is a socket in memory: each write to the pipe is one packet.
type pipeSocket struct{ net.Conn }

func (s pipeSocket) WriteTo(packet []byte, to net.Addr) (int, error) {
	if to.String() != "224.0.0.251:5353" {
		return 0, syscall.ENETUNREACH
	}
	return s.Write(packet)
}

func (s pipeSocket) ReadFrom(packet []byte) (int, net.Addr, error) {
	size, err := s.Read(packet)
	return size, nil, err
}

// neighbours answer the nth question for homeassistant.local with packets.
type neighbours struct {
	answer    func(n int32) [][]byte
	questions atomic.Int32
}

func (n *neighbours) open() (net.PacketConn, error) {
	near, far := net.Pipe()
	go func() {
		for packet := make([]byte, 512); ; {
			size, err := far.Read(packet)
			var asked dnsmessage.Message
			if err != nil || asked.Unpack(packet[:size]) != nil {
				return
			}
			count := n.questions.Add(1)
			if q := asked.Questions[0]; q.Name.String() == "homeassistant.local." && q.Type == dnsmessage.TypeA {
				time.Sleep(10 * time.Millisecond)
				for _, reply := range n.answer(count) {
					_, _ = far.Write(reply)
				}
			}
		}
	}()
	return pipeSocket{near}, nil
}

func record(name, ip string, lifetime uint32) []byte {
	const cacheFlush = 1 << 15
	packet, _ := (&dnsmessage.Message{Header: dnsmessage.Header{Response: true}, Answers: []dnsmessage.Resource{{
		Header: dnsmessage.ResourceHeader{
			Name: dnsmessage.MustNewName(name), Class: dnsmessage.ClassINET | cacheFlush, TTL: lifetime,
		},
		Body: &dnsmessage.AResource{A: netip.MustParseAddr(ip).As4()},
	}}}).Pack()
	return packet
}

func dnsSays(ips ...string) lookupFunc {
	return func(_ context.Context, host string) (found []netip.Addr, err error) {
		for _, ip := range ips {
			found = append(found, netip.MustParseAddr(ip))
		}
		if found == nil {
			err = &net.DNSError{Name: host, IsNotFound: true}
		}
		return found, err
	}
}

func silentDNS(ctx context.Context, _ string) ([]netip.Addr, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

var goodAnswer = record("HomeAssistant.local.", "192.168.1.7", 10)

func answers(int32) [][]byte { return [][]byte{goodAnswer} }
func silence(int32) [][]byte { return nil }

func TestLocalNamesAreAlsoAskedByMulticast(t *testing.T) {
	for name, c := range map[string]struct {
		dns    lookupFunc
		answer func(int32) [][]byte
		want   string
	}{
		"DNS does not know it":    {dnsSays(), answers, "[192.168.1.7] after 10ms"},
		"DNS is silent":           {silentDNS, answers, "[192.168.1.7] after 10ms"},
		"DNS knows it":            {dnsSays("192.168.1.8"), silence, "[192.168.1.8] after 0s"},
		"DNS makes an address up": {dnsSays("203.0.113.9"), answers, "[203.0.113.9 192.168.1.7] after 10ms"},
		"nobody knows it":         {silentDNS, silence, "[] after 3s"},
		"the first question is lost": {dnsSays(), func(n int32) [][]byte {
			return [][]byte{goodAnswer}[:n-1]
		}, "[192.168.1.7] after 1.01s"},
		"other packets come first": {dnsSays(), func(int32) [][]byte {
			return [][]byte{
				[]byte("noise"),
				record("printer.local.", "192.168.1.9", 10),
				record("homeassistant.local.", "192.168.1.6", 0),
				goodAnswer,
			}
		}, "[192.168.1.7] after 10ms"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				resolver, start := localResolver{dns: c.dns, open: (&neighbours{answer: c.answer}).open}, time.Now()
				ips, err := resolver.lookup(t.Context(), "homeassistant.local")
				if got := fmt.Sprint(ips, " after ", time.Since(start)); got != c.want {
					t.Errorf("got %s, want %s", got, c.want)
				}
				cause := Diagnose(t.Context(), err, "homeassistant.local", false)
				if len(ips) == 0 && cause.Key != "outbound.unknown_local" {
					t.Errorf("%v is not diagnosed as an unknown name", err)
				}
				time.Sleep(time.Second) // for the neighbours to finish
			})
		})
	}
}

func TestABurstSharesOneQuestionAndOtherNamesAskNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := &neighbours{answer: answers}
		resolver := localResolver{dns: dnsSays(), open: network.open}
		var burst sync.WaitGroup
		for range 50 {
			burst.Go(func() { _, _ = resolver.lookup(t.Context(), "homeassistant.local") })
			burst.Go(func() { _, _ = resolver.lookup(t.Context(), "homeassistant.local.example.org") })
		}
		burst.Wait()
		if got := network.questions.Load(); got != 1 {
			t.Errorf("%d questions, want 1", got)
		}
	})
}

func TestDNSStillCountsWithoutAMulticastSocket(t *testing.T) {
	resolver := localResolver{
		dns:  dnsSays("fd00::7"),
		open: func() (net.PacketConn, error) { return nil, errors.ErrUnsupported },
	}
	if ips, err := resolver.lookup(t.Context(), "homeassistant.local"); len(ips) != 1 {
		t.Errorf("got %v, %v", ips, err)
	}
}
