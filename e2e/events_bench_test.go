//go:build bench

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"zaehlwerk/e2e/harness"
)

const (
	eventPublishers = 16
	sampleEvent     = `{"type":"document.added","data":{"id":4711,"title":"Stromrechnung März","correspondent":"Stadtwerke",` +
		`"tags":["Haus","Rechnung"],"created":"2027-01-12","pages":3,"url":"https://paperless.example.org/documents/4711/details"}}`
)

// publishEvents sends n events from 16 publishers, each of which waits for its reply.
func publishEvents(b *testing.B, client harness.Client, n int64) {
	transport := &http.Transport{MaxIdleConnsPerHost: eventPublishers}
	defer transport.CloseIdleConnections()
	var sent atomic.Int64
	var publishers errgroup.Group
	for range eventPublishers {
		publishers.Go(func() error {
			for sent.Add(1) <= n {
				request, err := http.NewRequest(http.MethodPost, client.URL+"/api/v1/ereignisse", strings.NewReader(sampleEvent))
				if err != nil {
					return err
				}
				request.Header.Set("Authorization", "Bearer "+client.Key)
				response, err := transport.RoundTrip(request)
				if err != nil {
					return err
				}
				reply, _ := io.ReadAll(response.Body) // the status decides
				if _ = response.Body.Close(); response.StatusCode != http.StatusAccepted {
					return fmt.Errorf("status %d: %s", response.StatusCode, reply)
				}
			}
			return nil
		})
	}
	harness.Check(b, publishers.Wait())
}

// BenchmarkEventThroughput runs from the first publication until every event
// has arrived and is logged as delivered. Publishers and receiver share the
// server's machine.
func BenchmarkEventThroughput(b *testing.B) {
	const events = 30_000
	var arrived sync.Map
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		arrived.Store(r.Header.Get("Webhook-Id"), true)
	}))
	defer receiver.Close()
	server := serveEvents(b)
	anna := server.AddUser("anna", true)
	hook := addEventWebhook(anna, receiver.URL, "document.added")
	for b.Loop() {
		publishEvents(b, anna, events)
		harness.Eventually(b, "all deliveries", func() bool { return pendingEvents(anna, hook) == 0 })
	}
	distinct := 0
	for range arrived.Range {
		distinct++
	}
	if distinct != b.N*events {
		b.Fatalf("%d of %d events arrived", distinct, b.N*events)
	}
	b.ReportMetric(float64(distinct)/b.Elapsed().Seconds(), "events/s")
	b.ReportMetric(peakMemoryOf(b, server), "peak-MiB")
}

// BenchmarkEventBacklog queues 100,000 deliveries for a receiver that refuses
// connections or never answers. While they are being retried, it reports the
// slowest of 40 log pages and how late the latest of 20 counter messages was.
func BenchmarkEventBacklog(b *testing.B) {
	b.Run("refusing", func(b *testing.B) { benchmarkBacklog(b, "http://"+harness.FreeAddress(b)) })
	b.Run("hanging", func(b *testing.B) {
		receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice a hang-up
			<-r.Context().Done()
		}))
		b.Cleanup(receiver.Close)
		benchmarkBacklog(b, receiver.URL)
	})
}

func benchmarkBacklog(b *testing.B, deadURL string) {
	const backlog, wait = 100_000, 200 * time.Millisecond
	// Short delays keep the whole backlog due, which is the hardest case.
	server := serveEvents(b, "WEBHOOK_RETRY_DELAYS=20,20,20,20,20,43200", "ZAEHLWERK_DEBOUNCE="+wait.String(), "ZAEHLWERK_SPACING=1ms")
	anna := server.AddUser("anna", true)
	hook := addEventWebhook(anna, deadURL, "document.added")
	arrivals := make(chan time.Time, 1)
	lamp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { arrivals <- time.Now() }))
	defer lamp.Close()
	anna.Call("PUT werkbank/ziele", fmt.Sprintf("[%q]", lamp.URL), nil)
	anna.Call("POST ich/webhooks", fmt.Sprintf(`{"url":%q}`, lamp.URL), nil)
	<-arrivals
	openPage := signedInPages(b, server, "anna")
	publishEvents(b, anna, backlog)

	var pages, lateness []time.Duration
	for b.Loop() {
		for range 20 {
			for _, query := range []string{"", "?zustand=ausstehend"} {
				start := time.Now()
				openPage("/"+hook.path()+query, "100.000 Zustellungen stehen aus")
				pages = append(pages, time.Since(start))
			}
			due := time.Now().Add(wait)
			anna.Call("PUT ich/zahlen/bench", fmt.Sprintf(`{"neuePost":%d}`, len(pages)), nil)
			lateness = append(lateness, (<-arrivals).Sub(due))
		}
	}
	b.ReportMetric(slices.Max(pages).Seconds()*1000, "page-max-ms")
	b.ReportMetric(slices.Max(lateness).Seconds()*1000, "late-max-ms")
	b.ReportMetric(peakMemoryOf(b, server), "peak-MiB")
}

// signedInPages signs a user in, and returns a function that fetches a page which must hold some words.
func signedInPages(b *testing.B, server *harness.Server, name string) func(path, words string) {
	jar, err := cookiejar.New(nil)
	harness.Check(b, err)
	client := &http.Client{Jar: jar}
	response, err := client.PostForm(server.URL+"/anmelden", url.Values{"name": {name}, "passwort": {harness.Password}})
	harness.Check(b, err)
	harness.Check(b, response.Body.Close())
	return func(path, words string) {
		response, err := client.Get(server.URL + path)
		harness.Check(b, err)
		defer response.Body.Close() //nolint:errcheck // it is only read
		if page, err := io.ReadAll(response.Body); err != nil || !strings.Contains(string(page), words) {
			b.Fatalf("%s lacks %q (%v): %s", path, words, err, page)
		}
	}
}

// peakMemoryOf returns the most resident memory that the server has had, in MiB.
func peakMemoryOf(b *testing.B, server *harness.Server) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.PID()))
	harness.Check(b, err)
	kib, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	harness.Check(b, err)
	return kib / 1024
}
