package simulation_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"zaehlwerk/app/apptest"
)

var (
	targets      = []string{"http://nodered.lan:1880", "http://homey.lan"}
	eventOrigins = []string{"http://n8n.lan:5678", "http://crm.lan"}
	eventTypes   = []string{"document.added", "backup.finished"}
	origins      = slices.Concat(targets, eventOrigins)
)

// household is the real app beside its model. A step does the same to both.
type household struct {
	model
	world     *apptest.World
	receivers *receivers
	archive   *archive
	admin     *apptest.Client
	clients   [accountCount]*apptest.Client
	// paths counts the addresses given out, so that each is used once.
	paths int
	// lastJump is when the clock last jumped under the running app.
	lastJump    time.Time
	pausedSince time.Time
	backup      *backupFile
	restoredAt  time.Time
}

func newHousehold(t testing.TB, reached map[milestone]int) *household {
	w := apptest.New(t, apptest.NewNetwork(), "http://zaehlwerk.lan:8420")
	apptest.EventsAtHome(&w.Flags)
	w.Flags.Grace, w.Flags.PollInterval = grace.String(), "24h" // pokes and starts cause the reads
	w.Start()
	h := &household{
		model: model{
			t: t, began: time.Now(), reached: reached, bodies: map[string]string{}, shown: map[string]numbers{},
		},
		world: w, receivers: newReceivers(w, origins), admin: w.Admin("anna"),
		clients: newAccounts(w),
	}
	h.approved, h.forgot = map[string]bool{}, map[string]bool{}
	h.addArchive()
	for _, target := range targets {
		h.approve(target, true)
	}
	for person := range personCount { // both are in the first group, and the first of them counts there
		h.changeMembership(dice{0, person})
	}
	h.toggleCounting(dice{})
	for i, owner := range []int{0, 0, 1, personCount} {
		h.addWebhook(dice{i, owner})
	}
	for i, origin := range eventOrigins {
		hook := eventHook{origin: origin, types: eventTypes[:i+1], position: on}
		made := h.admin.EventWebhookFrom(fmt.Sprintf(`{"url":%q,"ereignisse":%s}`, hook.url(), h.json(hook.types)))
		hook.id, hook.secret = made.ID, string(made.Secret)
		h.eventHooks = append(h.eventHooks, hook)
	}
	h.pass(0)
	return h
}

func (h *household) take(s step) {
	actions[s.action].do(h, s.dice)
	h.pass(0)
	h.pass(s.pause)
	h.compare()
}

// say adds a line to the story that a failure prints.
func (h *household) say(format string, args ...any) {
	h.t.Logf("%14v  %s", h.clock(time.Now()), fmt.Sprintf(format, args...))
}

// pass lets time pass, and judges what the app has done.
func (h *household) pass(d time.Duration) {
	h.world.Sleep(d)
	for _, r := range h.receivers.take() {
		h.t.Logf("%14v      → %s, which %s: %s", h.clock(r.at), r.url, r.mood.name, r.header.Get("webhook-id"))
		h.see(r)
		h.seeMark(r)
	}
	for i := range h.eventHooks {
		hook := &h.eventHooks[i]
		h.advanceEvents(hook, time.Now())
		if hook.mayGiveUp && !h.stopped && h.eventSwitch(hook) == givenUp {
			h.giveUp(hook)
		}
	}
	h.settle(time.Now())
}

// finish mends the receivers, waits for all that is still owed, and looks at what they hold.
func (h *household) finish() {
	h.say("all receivers work again")
	for _, origin := range origins {
		h.receivers.set(origin, working)
	}
	h.setMaintenance(false)
	h.pass(longestRefresh + time.Minute)
	if rest := time.Until(h.lastRetry()); rest > 0 { // hours cost nothing while the app is stopped
		h.shutDown()
		h.pass(rest.Truncate(time.Second) + time.Second)
		h.startUp(0)
		h.pass(time.Minute)
	}
	h.compare()
	for _, hook := range h.hooks {
		got, reached := h.shown[hook.url()]
		want := h.users[hook.owner].numbers
		excused := (hook.unsent || h.forgot[hook.url()]) && hook.refresh.interval == 0
		h.require(h.status(&hook) != on || excused || reached && got == want, checkEnd,
			"%s shows %+v, want %+v", hook.url(), got, want)
	}
	for _, hook := range h.eventHooks {
		h.require(!slices.ContainsFunc(hook.deliveries, func(d delivery) bool { return d.state == pending }),
			checkEvents, "%s still waits for some of %+v", hook.url(), hook.deliveries)
	}
}

func (h *household) lastRetry() (last time.Time) {
	for _, hook := range h.hooks {
		last = latest(last, hook.retryAt)
	}
	for _, hook := range h.eventHooks {
		for _, d := range hook.deliveries {
			if d.state == pending {
				last = latest(last, d.to)
			}
		}
	}
	return last
}

func (h *household) json(texts []string) []byte {
	data, err := json.Marshal(texts)
	h.world.Check(err)
	return data
}
