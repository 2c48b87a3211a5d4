//go:build bench

// Package bench measures the real binary, and Alertmanager on the same work.
// docs/performance.md explains the method.
package bench

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"zaehlwerk/e2e/harness"
)

const (
	wait         = 3 * time.Second
	hooksPerUser = 10
	mebibyte     = 1 << 20
)

func quantile[T cmp.Ordered](values []T, q float64) T {
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)-1)+0.5)]
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// procNumber reads a number such as VmRSS from a file below /proc/PID.
func procNumber(b *testing.B, p *harness.Process, file, name string) float64 {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.PID(), file))
	harness.Check(b, err)
	n, err := strconv.ParseFloat(string(regexp.MustCompile(`(?m)^` + name + `:\s+(\d+)`).FindSubmatch(text)[1]), 64)
	harness.Check(b, err)
	return n
}

// memory is in MiB: VmRSS for now, VmHWM for the peak.
func memory(b *testing.B, p *harness.Process, name string) float64 {
	return procNumber(b, p, "status", name) / 1024
}

// reportSteal reports, when the benchmark ends, which share of the CPU time
// that a virtual machine asked for its host gave to others. Times depend on it.
func reportSteal(b *testing.B) {
	ticks := func() (used, stolen float64) {
		text, err := os.ReadFile("/proc/stat")
		harness.Check(b, err)
		var user, nice, system, idle, iowait, irq, softirq float64
		_, err = fmt.Sscanf(string(text), "cpu %g %g %g %g %g %g %g %g", &user, &nice, &system, &idle, &iowait, &irq,
			&softirq, &stolen)
		harness.Check(b, err)
		return user + nice + system + irq + softirq, stolen
	}
	usedBefore, stolenBefore := ticks()
	b.Cleanup(func() {
		used, stolen := ticks()
		b.ReportMetric(100*(stolen-stolenBefore)/(used-usedBefore+stolen-stolenBefore), "stolen-%")
	})
}

// cpuTime sums what the scheduler has given the process's threads.
func cpuTime(b *testing.B, p *harness.Process) (sum time.Duration) {
	files, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.PID()))
	harness.Check(b, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		harness.Check(b, err)
		nanoseconds, err := strconv.ParseInt(strings.Fields(string(text))[0], 10, 64)
		harness.Check(b, err)
		sum += time.Duration(nanoseconds)
	}
	return sum
}

// settle waits until the process has come to rest.
func settle(b *testing.B, p *harness.Process) {
	harness.Eventually(b, "rest", func() bool {
		before := cpuTime(b, p)
		time.Sleep(1500 * time.Millisecond)
		return cpuTime(b, p)-before < 15*time.Millisecond
	})
}

// receiver notes when each user's messages arrive.
type receiver struct {
	*httptest.Server
	mu       sync.Mutex
	arrivals []arrival
}

type arrival struct {
	user int
	at   time.Time
}

func newReceiver(b *testing.B) *receiver {
	r := &receiver{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		at := time.Now()
		// Each program carries the user's number, plus one, in the body.
		_, rest, found := bytes.Cut(body, []byte(`"neuePost":`))
		if digits := bytes.TrimLeft(rest, `"`); found {
			user, _ := strconv.Atoi(string(digits[:bytes.IndexAny(digits, `",`)]))
			r.mu.Lock()
			r.arrivals = append(r.arrivals, arrival{user - 1, at})
			r.mu.Unlock()
		}
	}))
	b.Cleanup(r.Close)
	return r
}

// await returns the next n arrivals.
func (r *receiver) await(b *testing.B, n int) (arrivals []arrival) {
	harness.Eventually(b, strconv.Itoa(n)+" deliveries", func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(r.arrivals) >= n {
			arrivals, r.arrivals = r.arrivals, nil
		}
		return arrivals != nil
	})
	if len(arrivals) != n {
		b.Fatalf("%d deliveries, want %d", len(arrivals), n)
	}
	return arrivals
}

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}, Timeout: time.Minute}

// send may be called from any goroutine.
func send(b *testing.B, method, url, key, body string) {
	request, _ := http.NewRequest(method, url, strings.NewReader(body))
	request.Header = http.Header{"Authorization": {"Bearer " + key}, "Content-Type": {"application/json"}}
	response, err := client.Do(request)
	if err != nil {
		b.Error(err)
		return
	}
	defer response.Body.Close() //nolint:errcheck // it is only read
	if reply, _ := io.ReadAll(response.Body); response.StatusCode >= http.StatusMultipleChoices {
		b.Errorf("%s %s: status %d: %s", method, url, response.StatusCode, reply)
	}
}
