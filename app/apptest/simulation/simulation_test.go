// Package simulation_test runs the whole app through random histories under a
// fake clock, and holds every request that it sends against a model.
//
// The model knows the manual's rules and none of the engine's code. It says to
// the instant when each counter message must arrive, so a request that is
// early, late, missing or needless fails the test. A failing history is shrunk
// and printed step by step.
//
// The seed is fixed. Other and more histories come with rapid's flags:
//
//	go test ./app/apptest/simulation -timeout 0 -rapid.seed 0 -rapid.checks 1000
package simulation_test

import (
	"flag"
	"os"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"
)

const day = 24 * time.Hour

// Pauses lie on and beside the rules' limits.
var (
	briefPauses = []time.Duration{
		0, 0, time.Millisecond, time.Second, 2 * time.Second, 2999 * time.Millisecond, 3 * time.Second, 4 * time.Second,
		5 * time.Second, 26 * time.Second, 29 * time.Second, 30 * time.Second, 35 * time.Second, 100 * time.Second,
		10 * time.Minute,
	}
	longPauses = []time.Duration{
		0, 3 * time.Second, 30 * time.Second, 10 * time.Minute, 2 * time.Hour, 9 * time.Hour, 25 * time.Hour,
	}
)

func TestCrowdedMinutes(t *testing.T) {
	simulate(t, plan{histories: 24 * effort, steps: 60, pauses: briefPauses, optionalPauses: 7, mustReach: []milestone{
		repeatedMessage, renewedMessage, noNews, lostAttempt, restored, repeatedEvent, lostEvent, refreshed, reminded,
		sharedChange, leftWithPart, orphanedHooks, markedOld,
	}})
}

func TestWeeks(t *testing.T) {
	simulate(t, plan{histories: 3 * effort, steps: 30, pauses: longPauses, mustReach: []milestone{
		gaveUp, repeatedEvent,
	}})
}

// plan says which histories to run.
type plan struct {
	histories, steps int
	pauses           []time.Duration
	// optionalPauses is how many of the longest pauses a history may leave out.
	optionalPauses int
	// mustReach keeps the histories from going stale: one of them must get to each.
	mustReach []milestone
}

func simulate(t *testing.T, p plan) {
	ownSeed := setDefault(t, "rapid.seed", seed)
	ownCount := setDefault(t, "rapid.checks", strconv.Itoa(p.histories))
	setDefault(t, "rapid.nofailfile", "true")
	reached, simulated := map[milestone]int{}, time.Duration(0)
	rapid.Check(t, func(rt *rapid.T) {
		history := histories(p).Draw(rt, "history")
		rapid.SyncTest(rt, func(rt *rapid.T) {
			h := newHousehold(trial{t, rt}, reached)
			for _, s := range history {
				h.take(s)
			}
			h.finish()
			simulated += time.Since(h.began)
		})
	})
	t.Logf("%.1f simulated days: %v", simulated.Hours()/24, reached)
	for _, m := range p.mustReach {
		if ownSeed && ownCount && !testing.Short() && reached[m] == 0 {
			t.Errorf("no history got as far as: %s", m)
		}
	}
}

// setDefault sets one of rapid's flags, unless the command line has.
func setDefault(t *testing.T, name, value string) (set bool) {
	set = true
	flag.Visit(func(given *flag.Flag) { set = set && given.Name != name })
	if set {
		if err := flag.Lookup(name).Value.Set(value); err != nil {
			t.Fatal(err)
		}
	}
	return set
}

// trial is one history's test. Its failures go to rapid, which shrinks them.
type trial struct {
	testing.TB
	rapid *rapid.T
}

func (t trial) Cleanup(fn func())                 { t.rapid.Cleanup(fn) }
func (t trial) Failed() bool                      { return t.rapid.Failed() }
func (t trial) Fatal(args ...any)                 { t.rapid.Fatal(args...) }
func (t trial) Fatalf(format string, args ...any) { t.rapid.Fatalf(format, args...) }
func (t trial) Errorf(format string, args ...any) { t.rapid.Fatalf(format, args...) }
func (t trial) Logf(format string, args ...any)   { t.rapid.Logf(format, args...) }

// TempDir lasts for one history, so that thousands do not pile up.
func (t trial) TempDir() string {
	dir := t.TB.TempDir()
	t.Cleanup(func() { _ = os.RemoveAll(dir) }) // the test's own cleanup reports a failure
	return dir
}
