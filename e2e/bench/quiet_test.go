//go:build bench

package bench

import (
	"os"
	"testing"
	"time"

	"zaehlwerk/e2e/harness"
)

// One change at a time, each to a receiver that is not connected yet.
func BenchmarkOneChange(b *testing.B) {
	const changes = 21
	reportSteal(b)
	r := newReceiver(b)
	r.Config.SetKeepAlivesEnabled(false)
	p := newHousehold(b, r, changes, 1).start(b)
	var lateness []time.Duration
	for user := range changes {
		start := time.Now()
		p.change(user)
		time.Sleep(wait + 100*time.Millisecond)
		lateness = append(lateness, r.await(b, 1)[0].at.Sub(start)-wait)
	}
	b.ReportMetric(milliseconds(quantile(lateness, 0.5)), "p50-late-ms")
	b.ReportMetric(milliseconds(quantile(lateness, 1)), "max-late-ms")
	b.ReportMetric(0, "ns/op")
}

// A household that has signed in, seen its pages, and has a folder and a webhook.
func BenchmarkIdle(b *testing.B) {
	r := newReceiver(b)
	baseline := startAlertmanager(b, r)
	server := harness.Serve(b)
	anna := server.AddUser("anna", true)
	settle(b, server.Process)
	b.ReportMetric(memory(b, server.Process, "VmRSS"), "fresh-MiB")

	anna.Call("POST ich/quellen", `{"art":"ordner","pfad":"`+b.TempDir()+`"}`, nil)
	anna.Call("POST ich/webhooks", `{"url":"`+r.URL+`"}`, nil)
	r.await(b, 1)
	slowestPage(b, server.URL, "anna")
	settle(b, server.Process)
	before := procNumber(b, server.Process, "io", "write_bytes")
	time.Sleep(130 * time.Second) // two looks at the clock, and two reads of the folder
	b.ReportMetric(procNumber(b, server.Process, "io", "write_bytes")-before, "bytes-written")

	ours, theirs := memory(b, server.Process, "VmRSS"), memory(b, baseline.Process, "VmRSS")
	b.ReportMetric(ours, "idle-MiB")
	b.ReportMetric(theirs, "idle-MiB-alertmanager")
	b.ReportMetric(ours/theirs, "idle-MiB-ratio")
	binary, err := os.Stat(harness.Binary(b))
	harness.Check(b, err)
	b.ReportMetric(float64(binary.Size())/mebibyte, "binary-MiB")
	b.ReportMetric(0, "ns/op")
}
