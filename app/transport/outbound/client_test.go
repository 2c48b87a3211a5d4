package outbound_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/transport/outbound"
)

func endless(w http.ResponseWriter, _ *http.Request) {
	for err := error(nil); err == nil; {
		_, err = w.Write(bytes.Repeat([]byte("x"), 4096))
	}
}

func trickling(w http.ResponseWriter, r *http.Request) {
	for r.Context().Err() == nil {
		_, _ = io.WriteString(w, "x")
		_ = http.NewResponseController(w).Flush()
		time.Sleep(100 * time.Millisecond)
	}
}

func cutShort(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9") }

func gzipBomb(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Encoding", "gzip")
	packer := gzip.NewWriter(w)
	_, _ = packer.Write(bytes.Repeat([]byte("boom"), 1<<20))
	_ = packer.Close()
}

func TestAnyReplyWithA200IsASuccessAndLittleIsKept(t *testing.T) {
	for name, reply := range map[string]http.HandlerFunc{
		"endless": endless, "trickling": trickling, "gzip bomb": gzipBomb,
		"NUL and broken UTF-8": func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write(bytes.Repeat([]byte("a\x00\xff"), 1000))
		},
	} {
		t.Run(name, func(t *testing.T) {
			Run(t, func(t *testing.T, w *World) {
				anna, receiver := w.Admin("anna"), w.Receiver("http://nas.lan")
				receiver.Answer(reply)
				hook := anna.Webhook(receiver.URL)
				w.Sleep(time.Second)
				kept := anna.Do("GET "+hook.Path+"/zustellungen", "").Has("#", "1", "0.ok", "true").Get("0.antwort")
				storable := utf8.ValidString(kept) && !strings.Contains(kept, "\x00")
				if kept == "" || len(kept) > 1024 || !storable || strings.Contains(kept, "boomboomboom") {
					t.Errorf("%d bytes were kept: %q", len(kept), kept)
				}
			})
		})
	}
}

func TestAReplyThatMattersMustBeWholeAndOnTime(t *testing.T) {
	for want, reply := range map[string]http.HandlerFunc{
		"outbound.reply_too_large": endless,
		outbound.NoReply:           trickling,
		outbound.HungUp:            cutShort,
		"":                         func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 2048)) },
	} {
		onNetwork(t, func(t *testing.T, n network) {
			n.Serve("http://nas.lan", reply)
			outcome := n.do(outbound.Request{Method: http.MethodGet, URL: "http://nas.lan", WholeReply: 2048})
			Equal(t, "cause", outcome.Cause.Key, want)
		})
	}
}

func TestASwitchOfProtocolHoldsNothingUp(t *testing.T) {
	onNetwork(t, func(t *testing.T, n network) {
		const switching = "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n"
		serveRaw(t, n.Network, "http://nas.lan", says(switching))
		outcome := n.post("http://nas.lan")
		wantCause(t, outcome, "HTTP 101")
	})
}

func TestTheRequestOnTheWire(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		requests := make(chan string, 1)
		serveRaw(t, w.Net, "http://nas.lan", func(conn net.Conn) {
			requests <- readRequest(conn)
			_, _ = io.WriteString(conn, emptyOK)
		})
		w.Admin("anna").Webhook("http://nas.lan/post")
		head, body, _ := strings.Cut(<-requests, "\r\n\r\n")
		var names []string
		for _, line := range strings.Split(head, "\r\n")[1:] {
			name, _, _ := strings.Cut(line, ":")
			names = append(names, name)
		}
		Equal(t, "header names", strings.Join(names, " "), "Host User-Agent Content-Length Content-Type "+
			"X-DMS-Art X-DMS-Ereignis X-DMS-Signatur X-DMS-Versuch X-DMS-Webhook X-DMS-Zeit "+
			"webhook-id webhook-signature webhook-timestamp")
		wantText(t, "the head", head, fmt.Sprintf("Content-Length: %d\r\n", len(body)))
		wantText(t, "the body", body, `Z"}}`)
	})
}

func TestProxyVariablesAreIgnored(t *testing.T) {
	for _, name := range []string{"HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy", "ALL_PROXY"} {
		t.Setenv(name, "http://192.168.1.99:3128")
	}
	t.Setenv("NO_PROXY", "")
	t.Setenv("no_proxy", "")
	onNetwork(t, func(t *testing.T, n network) {
		n.post("http://192.168.1.5")
		n.post("https://192.168.1.5")
		Equal(t, "dialled", fmt.Sprint(n.Dialled()), "[192.168.1.5:80 192.168.1.5:443]")
	})
}

// answersOnce closes a connection just as the second request comes, as a
// receiver does whose idle time runs out at that moment.
func answersOnce(conn net.Conn) {
	readRequest(conn)
	_, _ = io.WriteString(conn, emptyOK)
	readRequest(conn)
}

func TestAConnectionClosedWhileIdleCostsNoAttempt(t *testing.T) {
	onNetwork(t, func(t *testing.T, n network) {
		serveRaw(t, n.Network, "http://nas.lan", answersOnce)
		for range 3 {
			Equal(t, "cause", n.post("http://nas.lan").Cause.Key, "")
			time.Sleep(time.Second)
		}
		Equal(t, "connections", len(n.Dialled()), 3)
	})
}

func TestADeviceThatLeftWhileIdleIsUnreachable(t *testing.T) {
	onNetwork(t, func(t *testing.T, n network) {
		serveRaw(t, n.Network, "http://nas.lan", answersOnce)
		n.post("http://nas.lan")
		time.Sleep(time.Second)
		n.Listen("http://nas.lan") // and never accepts
		Equal(t, "cause", n.post("http://nas.lan").Cause.Key, "outbound.unreachable")
	})
}
