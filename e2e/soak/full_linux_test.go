//go:build soak

package soak

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"zaehlwerk/e2e/harness"
)

// watch is how long the server is watched while its disk is full.
const watch = 10 * time.Second

// tightHousehold is a household on a small disk, with one writer.
type tightHousehold struct {
	household
	disk   disk
	writer *writer
}

// inTightHousehold leaves messages and events waiting for a receiver that has failed so far.
func inTightHousehold(t *testing.T, test func(h tightHousehold)) {
	onSmallDisk(t, func(d disk) {
		settings := slices.Concat(hurried, []string{
			"ZAEHLWERK_DATA=" + d.data(), "ZAEHLWERK_RETRY_DELAYS=1s" + strings.Repeat(",1s", 19),
		})
		h := tightHousehold{household: newHousehold(t, 1, settings...), disk: d}
		h.writer = &writer{Client: h.admins[0]}
		h.receiver.refuse.Store(new(func() bool { return true }))
		h.write(9)
		test(h)

		h.write(3)
		h.writer.checkToDos()
		h.awaitDelivery(h.writer.events)
		h.wantHealth(http.StatusOK, `"laeuft"`)
		harness.Check(t, h.Stop())
		checkIntegrity(t, d.data())
	})
}

func TestAFullDiskIsNamedAndWorkResumes(t *testing.T) {
	inTightHousehold(t, func(h tightHousehold) {
		h.disk.fill()
		h.wantRefusals()
		h.wantRest()
		h.wantResumption()
	})
}

func TestAStartOnAFullDiskAfterAKill(t *testing.T) {
	inTightHousehold(t, func(h tightHousehold) {
		h.disk.fill()
		h.wantRefusals()
		h.Kill()
		h.Start()
		h.wantRefusals()
		h.wantRest()
		h.wantResumption()
	})
}

func (h tightHousehold) write(n int) {
	h.t.Helper()
	for range n {
		if status, reply := h.writer.next(); !acknowledged(status) {
			h.t.Fatalf("a write got status %d: %s", status, reply)
		}
	}
}

// wantRefusals writes until the files have no room of their own left.
func (h tightHousehold) wantRefusals() {
	h.t.Helper()
	status, reply := h.writer.next()
	for tries := 0; acknowledged(status) && tries < 5000; tries++ {
		status, reply = h.writer.next()
	}
	if status != http.StatusServiceUnavailable || !strings.Contains(reply, "disk is full") {
		h.t.Fatalf("a write to the full disk got status %d: %s", status, reply)
	}
	if got, want := countersOf(h.writer.Client), countersAfter(h.writer.done); got != want {
		h.t.Fatalf("after a refused write the numbers are %+v, want %+v", got, want)
	}
	h.wantHealth(http.StatusServiceUnavailable, `"speicher_voll"`)
}

func (h tightHousehold) wantHealth(want int, state string) {
	h.t.Helper()
	status, reply := harness.Fetch(h.t, http.MethodGet, h.URL+"/api/gesundheit", "")
	if status != want || !strings.Contains(reply, state) {
		h.t.Fatalf("the health route answers %d %s, want %d with %s", status, reply, want, state)
	}
}

// wantRest watches a server that has work due and cannot note any result.
func (h tightHousehold) wantRest() {
	h.t.Helper()
	requests, logged, cpu := h.receiver.requests.Load(), len(h.Output()), h.cpuTime()
	time.Sleep(watch)
	requests, cpu = h.receiver.requests.Load()-requests, h.cpuTime()-cpu
	lines := strings.Count(h.Output()[logged:], "\n")
	h.t.Logf("in %v with a full disk: %d requests, %d lines of log, %v of CPU", watch, requests, lines, cpu)
	// What was claimed before the disk ran full may still go out, once.
	if waiting := int64(len(h.writer.events) + 1); requests > waiting || lines > 10 || cpu > watch/20 {
		h.t.Fatal("the server does not rest")
	}
	h.wantHealth(http.StatusServiceUnavailable, `"speicher_voll"`)
}

// wantResumption makes room, and waits for the deliveries without a single request to the server.
func (h tightHousehold) wantResumption() {
	h.t.Helper()
	h.receiver.refuse.Store(nil)
	h.disk.free()
	freed := time.Now()
	harness.Eventually(h.t, "work to resume by itself", func() bool {
		missing, _ := h.receiver.tally(h.writer.events)
		return missing == 0 && h.receiver.shows("/0") == countersAfter(h.writer.done)
	})
	h.t.Logf("all had arrived %v after there was room again", time.Since(freed).Round(100*time.Millisecond))
	harness.Eventually(h.t, "good health, once every lane has had its next turn", func() bool {
		status, reply := harness.Fetch(h.t, http.MethodGet, h.URL+"/api/gesundheit", "")
		return status == http.StatusOK && strings.Contains(reply, `"laeuft"`)
	})
}

// cpuTime is how long the server has kept a processor busy.
func (h tightHousehold) cpuTime() time.Duration {
	h.t.Helper()
	stat, err := os.ReadFile(filepath.Join("/proc", fmt.Sprint(h.PID()), "stat"))
	harness.Check(h.t, err)
	const userField, tick = 13, 10 * time.Millisecond
	var user, system time.Duration
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[userField:], " "), &user, &system)
	harness.Check(h.t, err)
	return (user + system) * tick
}
