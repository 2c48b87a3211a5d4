package simulation_test

import (
	"fmt"
	"net/http"
	"time"
)

var (
	downtimes = []time.Duration{0, time.Second, 20 * time.Second, time.Hour, 3 * day}
	// The last one leads to before 1980, as on a board without a battery.
	jumps = []time.Duration{
		10 * time.Second, -10 * time.Second, time.Hour, -time.Hour, 40 * day, -40 * day, -50 * 365 * day,
	}
)

func (h *household) toggleMaintenance(dice) { h.setMaintenance(!h.maintenance) }

func (h *household) setMaintenance(active bool) {
	if active == h.maintenance {
		return
	}
	h.say("maintenance: %t", active)
	h.admin.Do("PUT werkbank/wartung", fmt.Sprintf(`{"aktiv":%t}`, active)).Want(http.StatusOK)
	h.noteRest()
	h.maintenance = active
	if !active {
		h.resumed = time.Now()
	}
}

// noteRest is called before the app pauses or resumes.
func (h *household) noteRest() {
	for i := range h.eventHooks {
		if hook := &h.eventHooks[i]; h.paused() {
			hook.rested += time.Since(latest(h.pausedSince, hook.failingSince))
		}
	}
	h.pausedSince = time.Now()
}

func (h *household) jump(d dice) {
	h.moveClock(*pick(jumps, d.how))
	h.lastJump = time.Now()
}

// moveClock makes the wall clock jump, and returns by how much. From before
// 1980 it always comes back to the present.
func (h *household) moveClock(by time.Duration) time.Duration {
	if h.world.Now().Year() < 1980 {
		by = -jumps[len(jumps)-1]
	}
	h.say("the clock jumps by %v", by)
	h.world.SetClock(h.world.Now().Add(by))
	return by
}

// witnessJump gives the app the minute that it may take to notice a jump.
func (h *household) witnessJump() {
	if rest := time.Until(h.lastJump.Add(time.Minute)); rest > 0 {
		h.pass(rest)
		h.compare()
	}
}

func (h *household) reboot(d dice) {
	h.shutDown()
	h.boot(d)
}

func (h *household) shutDown() {
	h.say("the app is stopped")
	h.halt(h.world.Stop)
}

func (h *household) crash(d dice) {
	h.witnessJump()
	h.say("the app is killed")
	h.cutOff()
	h.halt(h.world.Crash)
	h.boot(d)
}

// crashInFlight aims at the seconds between a request and its reply, which chance rarely hits.
func (h *household) crashInFlight(d dice) {
	h.witnessJump()
	hook := pick(h.hooks, d.which)
	h.setMood(hook.origin, slow)
	h.changeNumbers(dice{hook.owner, d.how})
	if at, _ := h.due(hook); !at.IsZero() && time.Until(at) <= time.Minute {
		h.pass(max(time.Until(at), 0))
	}
	h.pass(time.Second)
	h.crash(d)
}

// halt ends the app's work. Attempts that end before stop returns still count.
func (h *household) halt(stop func()) {
	h.noteRest()
	h.stopped = true
	stop()
	h.settle(time.Now())
	h.cutOff()
}

func (h *household) boot(d dice) {
	h.pass(*pick(downtimes, d.which))
	var jumped time.Duration
	if !mostly(d.how + 1) {
		jumped = h.moveClock(*pick(jumps, d.how))
	}
	h.startUp(jumped)
}

func (h *household) startUp(jumped time.Duration) {
	// Closing the listener took a random millisecond or so. This evens it out.
	h.pass(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
	h.say("the app starts")
	h.world.Start()
	h.noteRest()
	h.start(time.Now(), jumped)
}
