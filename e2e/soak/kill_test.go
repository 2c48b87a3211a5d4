//go:build soak

package soak

import (
	"flag"
	"math/rand/v2"
	"os/exec"
	"sync"
	"testing"
	"time"

	"zaehlwerk/e2e/harness"
)

var (
	kills = flag.Int("kills", 1000, "how often to kill the server under load")
	seed  = flag.Uint64("seed", 1, "seed for the moments of the kills")
)

const (
	// longestLife counts from the first acknowledged write, so that a slow machine has load too.
	longestLife = 60 * time.Millisecond
	// writesPerLife bounds each writer, should a kill come late.
	writesPerLife = 1000
	// The integrity check reads the whole database, so it runs after every so many kills. Damage would stay.
	checkEvery = 50
	// One in so many starts is killed too, before it is ready.
	abortEvery = 10
)

func TestKillsLoseNothing(t *testing.T) {
	h, moments := newHousehold(t, 3, hurried...), rand.New(rand.NewPCG(*seed, 0))
	h.receiver.refuse.Store(new(func() bool { return rand.N(10) == 0 }))
	var writers []*writer
	for i, admin := range h.admins {
		writers = append(writers, &writer{Client: admin, number: i})
	}
	var startUp time.Duration
	for kill := 1; kill <= *kills && !t.Failed(); kill++ {
		var load sync.WaitGroup
		underWay := make(chan struct{})
		began := sync.OnceFunc(func() { close(underWay) })
		for _, w := range writers {
			load.Go(func() { w.writeUntilCutOff(t, began) })
		}
		<-underWay
		time.Sleep(time.Duration(moments.Int64N(int64(longestLife))))
		h.Kill()
		load.Wait()
		if kill%abortEvery == 0 {
			h.abortStart(time.Duration(moments.Float64() * float64(startUp)))
		}
		if kill%checkEvery == 0 {
			checkIntegrity(t, h.Data)
			t.Logf("sound after %d kills", kill)
		}
		start := time.Now()
		h.Start()
		startUp = time.Since(start)
		for _, w := range writers {
			w.checkNothingLost(t)
		}
	}

	var events []string
	var writes int
	for _, w := range writers {
		w.checkToDos()
		events, writes = append(events, w.events...), writes+w.done
	}
	if len(events) == 0 {
		t.Fatal("the server never lived long enough to accept an event")
	}
	h.awaitDelivery(events)
	harness.Check(t, h.Stop())
	checkIntegrity(t, h.Data)
	_, repeated := h.receiver.tally(events)
	t.Logf("%d kills under load and %d during the start; %d acknowledged writes, "+
		"of them %d events, of which %d arrived more than once; %d requests to the receiver",
		*kills, *kills/abortEvery, writes, len(events), repeated, h.receiver.requests.Load())
}

func (w *writer) writeUntilCutOff(t *testing.T, began func()) {
	for range writesPerLife {
		status, reply := w.next()
		began()
		if !acknowledged(status) {
			if status != 0 {
				t.Errorf("a write got status %d: %s", status, reply)
			}
			return
		}
	}
}

// abortStart starts the server and kills it without waiting for it to be ready.
func (h household) abortStart(after time.Duration) {
	cmd := exec.Command(harness.Binary(h.t), "serve")
	cmd.Env = h.Env
	starting := harness.Start(h.t, cmd)
	time.Sleep(after)
	starting.Kill()
}
