//go:build bench

package bench

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"zaehlwerk/e2e/harness"
)

const (
	eventPublishers = 16
	sampleEvent     = `{"type":"document.added","data":{"id":4711,"title":"Stromrechnung März",` +
		`"correspondent":"Stadtwerke","tags":["Haus","Rechnung"],"created":"2027-01-12","pages":3,` +
		`"url":"https://paperless.example.org/documents/4711/details"}}`
)

// publishEvents sends n events from 16 publishers, each of which waits for its reply.
func publishEvents(b *testing.B, publisher harness.Client, n int64) {
	var sent atomic.Int64
	var publishers sync.WaitGroup
	for range eventPublishers {
		publishers.Go(func() {
			for sent.Add(1) <= n && !b.Failed() {
				send(b, http.MethodPost, publisher.URL+"/api/v1/ereignisse", publisher.Key, sampleEvent)
			}
		})
	}
	publishers.Wait()
}

func BenchmarkEventThroughput(b *testing.B) {
	reportSteal(b)
	var all []figures
	for range 5 {
		all = append(all, throughput(b))
		b.Log(all[len(all)-1])
	}
	for unit, value := range medians(all) {
		b.ReportMetric(value, unit)
	}
	b.ReportMetric(0, "ns/op")
}

// throughput runs on a fresh server, from the first publication until every
// event has arrived and is logged as delivered. Publishers and receiver share
// the server's machine.
func throughput(b *testing.B) figures {
	const events = 30_000
	var arrived sync.Map
	target := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		arrived.Store(r.Header.Get("Webhook-Id"), true)
	}))
	defer target.Close()
	server := harness.ServeEvents(b)
	defer server.Kill()
	anna := server.AddUser("anna", true)
	hook := anna.AddEventWebhook(target.URL, "document.added")
	cpuBefore, begin := cpuTime(b, server.Process), time.Now()
	publishEvents(b, anna, events)
	anna.AwaitDeliveries(hook)
	result := figures{
		"events/s":     events / time.Since(begin).Seconds(),
		"cpu-ms/event": milliseconds(cpuTime(b, server.Process)-cpuBefore) / events,
		"peak-MiB":     memory(b, server.Process, "VmHWM"),
	}
	distinct := 0
	for range arrived.Range {
		distinct++
	}
	if distinct != events {
		b.Fatalf("%d of %d events arrived", distinct, events)
	}
	return result
}

// BenchmarkEventBacklog queues 100,000 deliveries for a receiver that refuses
// connections or never answers. While they are being retried, it reports the
// slowest of 40 log pages and how late the latest of 20 counter messages was.
func BenchmarkEventBacklog(b *testing.B) {
	b.Run("refusing", func(b *testing.B) { benchmarkBacklog(b, "http://"+harness.FreeAddress(b)) })
	b.Run("hanging", func(b *testing.B) {
		target := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice a hang-up
			<-r.Context().Done()
		}))
		b.Cleanup(target.Close)
		benchmarkBacklog(b, target.URL)
	})
}

func benchmarkBacklog(b *testing.B, deadURL string) {
	const backlog, debounce = 100_000, 200 * time.Millisecond
	// Short delays keep the whole backlog due, which is the hardest case.
	server := harness.ServeEvents(b, "WEBHOOK_RETRY_DELAYS=20,20,20,20,20,43200",
		"ZAEHLWERK_DEBOUNCE="+debounce.String(), "ZAEHLWERK_SPACING=1ms")
	anna := server.AddUser("anna", true)
	hook := anna.AddEventWebhook(deadURL, "document.added")
	arrivals := make(chan time.Time, 1)
	lamp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { arrivals <- time.Now() }))
	defer lamp.Close()
	anna.Call("PUT werkbank/ziele", fmt.Sprintf("[%q]", lamp.URL), nil)
	anna.Call("POST ich/webhooks", fmt.Sprintf(`{"url":%q}`, lamp.URL), nil)
	<-arrivals
	v := signIn(b, server.URL, "anna")
	publishEvents(b, anna, backlog)

	var loads, lateness []time.Duration
	for b.Loop() {
		for range 20 {
			for _, query := range []string{"", "?zustand=ausstehend"} {
				start := time.Now()
				page := v.open("/" + hook.Path() + query)
				if !strings.Contains(page, "100.000 Zustellungen stehen aus") {
					b.Fatalf("the log does not tell of the backlog: %s", page)
				}
				loads = append(loads, time.Since(start))
			}
			due := time.Now().Add(debounce)
			anna.Call("PUT ich/zahlen/bench", fmt.Sprintf(`{"neuePost":%d}`, len(loads)), nil)
			lateness = append(lateness, (<-arrivals).Sub(due))
		}
	}
	b.ReportMetric(milliseconds(slices.Max(loads)), "page-max-ms")
	b.ReportMetric(milliseconds(slices.Max(lateness)), "late-max-ms")
	b.ReportMetric(memory(b, server.Process, "VmHWM"), "peak-MiB")
}
