package app_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func connect(w *World) net.Conn {
	conn, err := w.Net.Transport().DialContext(w.T.Context(), "tcp", strings.TrimPrefix(w.Base, "http://"))
	w.Check(err)
	w.T.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestLongHeadersAreRefused(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		w.Anonymous().Do("GET /api/gesundheit", "", "Cookie", strings.Repeat("a", 15<<10)).Want(200)
		conn := connect(w)
		request := "GET / HTTP/1.1\r\nHost: a\r\nCookie: " + strings.Repeat("a", 60<<10) + "\r\n\r\n"
		go fmt.Fprint(conn, request) //nolint:errcheck // it is cut off
		reply, err := http.ReadResponse(bufio.NewReader(conn), nil)
		w.Check(err)
		defer reply.Body.Close() //nolint:errcheck // it is only read
		Equal(t, "status", reply.StatusCode, http.StatusRequestHeaderFieldsTooLarge)
	})
}

func TestBeyondTheLimitAConnectionWaitsUntilAnotherEnds(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		for range 256 {
			connect(w)
		}
		begun := time.Now()
		w.Anonymous().Do("GET /api/gesundheit", "").Want(200)
		Equal(t, "the wait for the silent ones' time limit", time.Since(begun), 10*time.Second)
	})
}

func TestIdleConnectionsKeepNobodyOut(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		begun := time.Now()
		for range 300 {
			conn := connect(w)
			_, err := fmt.Fprint(conn, "HEAD /api/gesundheit HTTP/1.1\r\nHost: a\r\n\r\n")
			w.Check(err)
			reply, err := http.ReadResponse(bufio.NewReader(conn), &http.Request{Method: http.MethodHead})
			w.Check(err)
			w.Check(reply.Body.Close())
		}
		Equal(t, "the wait", time.Since(begun), 0)
	})
}
