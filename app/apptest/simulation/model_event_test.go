package simulation_test

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	eventLimit = 10 * time.Second

	pending   = "ausstehend"
	delivered = "zugestellt"
	failed    = "fehlgeschlagen"
)

var eventLadder = []time.Duration{
	time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 6 * time.Hour, 12 * time.Hour,
}

// eventHook is an event webhook.
type eventHook struct {
	id, secret, origin string
	types              []string
	position           string
	deliveries         []delivery
	// busyUntil is the end of its last attempt. Others may queue behind that.
	busyUntil time.Time

	// failures in a row began at failingSince, and the app has rested for so long since.
	failures     int
	failingSince time.Time
	rested       time.Duration
	// mayGiveUp says that the failures allow the app to switch it off. When it
	// does is open after a crash, which leaves no record of the time it ran.
	mayGiveUp bool
	// gaveUpAt is the end of the failure that switched it off.
	gaveUpAt time.Time
}

// delivery is an event's latest way to one webhook.
type delivery struct {
	event, state string
	queued       time.Time // by the wall clock
	attempts     int
	// The next attempt is due between from and to. They are zero from a lost attempt to the next start.
	from, to time.Time
	flight   flight
}

func (h *eventHook) url() string { return h.origin + "/ereignisse" }

// accept follows an event that the app has accepted.
func (m *model) accept(event, eventType string, now, wall time.Time) {
	for i := range m.eventHooks {
		h := &m.eventHooks[i]
		state := failed
		if h.position == on {
			state = pending
		}
		if slices.Contains(h.types, eventType) {
			h.deliveries = append(h.deliveries, delivery{event: event, state: state, queued: wall, from: now, to: now})
		}
	}
}

// advanceEvents lands the attempts that end up to and including now, in order.
func (m *model) advanceEvents(h *eventHook, now time.Time) {
	var landing []*delivery
	for i := range h.deliveries {
		if d := &h.deliveries[i]; d.flight.underWay && !d.flight.end.After(now) {
			landing = append(landing, d)
		}
	}
	slices.SortFunc(landing, func(a, b *delivery) int { return a.flight.end.Compare(b.flight.end) })
	for _, d := range landing {
		m.landEvent(h, d)
	}
}

func (m *model) landEvent(h *eventHook, d *delivery) {
	end := d.flight.end
	d.flight.underWay = false
	d.attempts++
	switch {
	case d.flight.ok:
		d.state, h.failures = delivered, 0
		return
	case d.state != pending:
		return
	case d.attempts > len(eventLadder):
		d.state = failed
		m.reached[failedEvent]++
	default:
		delay := eventLadder[d.attempts-1]
		d.from, d.to = end.Add(delay-delay/10), end.Add(delay+delay/10)
	}
	h.failures++
	if h.failures == 1 {
		h.failingSince, h.rested = end, 0
	}
	if h.failures >= 10 && end.Sub(h.failingSince)-h.rested >= day {
		h.mayGiveUp = true
		if end.Sub(latest(h.failingSince, m.resumed)) >= day {
			m.giveUp(h)
			h.gaveUpAt = end
		}
	}
}

func (m *model) giveUp(h *eventHook) {
	m.require(h.mayGiveUp, checkGivingUp, "%s is off after %d failures since %v", h.url(), h.failures,
		m.clock(h.failingSince))
	h.switchOff(givenUp)
	m.reached[gaveUpOnEvents]++
}

func (m *model) requireNoEventDue(h *eventHook, now time.Time) {
	for _, d := range h.deliveries {
		if at := latest(d.to, h.busyUntil, m.resumed); d.state == pending && !d.flight.underWay && !m.paused() {
			m.require(at.After(now), checkEvents, "%s did not get attempt %d of %s by %v", h.url(), d.attempts+1,
				d.event, m.clock(at))
		}
	}
}

func (m *model) loseEvents(h *eventHook) {
	for i := range h.deliveries {
		if d := &h.deliveries[i]; d.flight.underWay {
			d.flight, d.from, d.to = flight{}, time.Time{}, time.Time{}
			m.reached[lostEvent]++
		}
	}
	h.busyUntil = time.Time{}
}

func (m *model) seeEvent(h *eventHook, r request) {
	m.advanceEvents(h, r.at)
	m.requireNoEventDue(h, r.at.Add(-time.Nanosecond))
	event, seconds := r.header.Get("webhook-id"), strconv.FormatInt(r.wall.Unix(), 10)
	beside := h.position == givenUp && r.at.Equal(h.gaveUpAt) // it set out together with the last failure
	m.require(h.position == on || beside, checkSwitch, "%s is %s and got %s at %v", r.url, h.position, event,
		m.clock(r.at))
	m.require(strings.HasPrefix(r.header.Get("PollYou-Signature"), "t="+seconds+",v1="+r.mac(h.secret, seconds)),
		checkSignature, "%s got %v", r.url, r.header)
	i := slices.IndexFunc(h.deliveries, func(d delivery) bool {
		return d.event == event && (d.state == pending || beside && d.state == failed) && !d.flight.underWay
	})
	m.require(i >= 0, checkLadder, "%s got %s at %v, which was not waiting", r.url, event, m.clock(r.at))
	d := &h.deliveries[i]
	m.require(!r.at.Before(d.from), checkLadder, "%s got %s at %v, before %v", r.url, event, m.clock(r.at),
		m.clock(d.from))
	d.flight = flight{underWay: true}
	d.flight.end, d.flight.ok = r.outcome(eventLimit)
	h.busyUntil = latest(h.busyUntil, d.flight.end)
	m.reached[sentEvent]++
	if d.attempts > 0 {
		m.reached[repeatedEvent]++
	}
}

func (h *eventHook) switchOff(position string) {
	h.position, h.failures, h.mayGiveUp = position, 0, false
	for i := range h.deliveries {
		if d := &h.deliveries[i]; d.state == pending {
			d.state = failed
		}
	}
}

// start passes each stored time to move, with the delay that it stands for.
func (h *eventHook) start(now time.Time, move func(*time.Time, time.Duration)) {
	for i := range h.deliveries {
		if d := &h.deliveries[i]; d.state == pending {
			var delay time.Duration
			if d.attempts > 0 {
				delay = eventLadder[d.attempts-1]
			}
			move(&d.from, delay-delay/10)
			move(&d.to, delay+delay/10)
			if d.to.IsZero() {
				d.from, d.to = now, now
			}
		}
	}
}
