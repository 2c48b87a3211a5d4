package outbound_test

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/transport/outbound"
)

// network is a client on a network in memory, under a fake clock.
type network struct {
	*Network
	t      *testing.T
	client *outbound.Client
}

func onNetwork(t *testing.T, test func(t *testing.T, n network)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		n := network{Network: NewNetwork(), t: t}
		n.client = outbound.NewClient(n.Outbound(), outbound.Home{}.Guard, nil, time.Now)
		test(t, n)
		n.client.Close()
		n.Close()
		time.Sleep(time.Minute) // for dials that outlive their request
	})
}

func (n network) do(request outbound.Request) outbound.Outcome {
	ctx, cancel := outbound.Within(context.Background(), 5*time.Second)
	defer cancel()
	return n.client.Do(ctx, request)
}

func (n network) post(url string) outbound.Outcome {
	return n.do(outbound.Request{Method: http.MethodPost, URL: url, Body: []byte("{}")})
}

// serveRaw hands each connection at an address to talk, and closes it afterwards.
func serveRaw(t *testing.T, n *Network, address string, talk func(net.Conn)) {
	listener := n.Listen(address)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close() //nolint:errcheck // it is in memory
				talk(conn)
			}()
		}
	}()
}

// readRequest reads one request, and returns it as it was on the wire.
func readRequest(conn net.Conn) string {
	var wire strings.Builder
	if request, err := http.ReadRequest(bufio.NewReader(io.TeeReader(conn, &wire))); err == nil {
		_, _ = io.Copy(io.Discard, request.Body)
	}
	return wire.String()
}

// says answers whatever comes with a text, and keeps the connection open.
func says(reply string) func(net.Conn) {
	return func(conn net.Conn) {
		_, _ = conn.Read(make([]byte, 1))
		go io.WriteString(conn, reply) //nolint:errcheck // the client may hang up first
		_, _ = io.Copy(io.Discard, conn)
	}
}

const emptyOK = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"
