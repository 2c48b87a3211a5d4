//go:build bench

package bench

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"zaehlwerk/e2e/harness"
)

// BenchmarkManyConnections opens 4,000 connections whose headers never end, and reports the server's peak memory.
// Headers of 60 KB are refused. Those of 15 KB are just within the limit, and so are the harder case.
func BenchmarkManyConnections(b *testing.B) {
	for _, kilobytes := range []int{60, 15} {
		b.Run(fmt.Sprint(kilobytes, "KB"), func(b *testing.B) {
			server := harness.Serve(b)
			head := "GET / HTTP/1.1\r\nHost: localhost\r\nX-Padding: " + strings.Repeat("x", kilobytes*1000)
			var open []net.Conn
			for range 4000 {
				conn, err := net.DialTimeout("tcp", strings.TrimPrefix(server.URL, "http://"), 10*time.Second)
				harness.Check(b, err)
				open = append(open, conn)
				go func() { _, _ = io.WriteString(conn, head) }() // the server may hang up first
			}
			settle(b, server.Process)
			for _, conn := range open {
				harness.Check(b, conn.Close())
			}
			server.Run("", "health")
			b.ReportMetric(memory(b, server.Process, "VmHWM"), "peak-MiB")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkLargeEvents publishes 200 events of 1 MB at once, to a receiver that takes 200 ms for each.
func BenchmarkLargeEvents(b *testing.B) {
	target := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // a failure shows as a delivery that never ends
		time.Sleep(200 * time.Millisecond)
	}))
	defer target.Close()
	server := harness.ServeEvents(b)
	anna := server.AddUser("anna", true)
	hook := anna.AddEventWebhook(target.URL, "document.added")
	event := fmt.Sprintf(`{"type":"document.added","data":{"text":%q}}`, strings.Repeat("x", 999_000))
	var publishers sync.WaitGroup
	for range 200 {
		publishers.Go(func() { send(b, http.MethodPost, server.URL+"/api/v1/ereignisse", anna.Key, event) })
	}
	publishers.Wait()
	anna.AwaitDeliveries(hook)
	b.ReportMetric(memory(b, server.Process, "VmHWM"), "peak-MiB")
	b.ReportMetric(0, "ns/op")
}
