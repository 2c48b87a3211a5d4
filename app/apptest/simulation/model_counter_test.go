package simulation_test

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"
)

const (
	wait         = 3 * time.Second
	spacing      = 30 * time.Second
	messageLimit = 5 * time.Second
)

var ladder = []time.Duration{
	30 * time.Second, time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 4 * time.Hour, 6 * time.Hour, 8 * time.Hour,
}

type numbers struct {
	NewMail  int `json:"neuePost"`
	ToDo     int `json:"zuErledigen"`
	Upcoming int `json:"anstehend"`
}

type counters struct {
	numbers
	Stand int `json:"stand"`
}

// hook is a counter webhook.
type hook struct {
	id, secret, origin string
	owner, path        int
	position           string
	// setUpBy is the account that gave it its address.
	setUpBy int

	// Each of these, unless zero, is a reason to send from then on.
	retryAt, firstAt, waitEnds time.Time
	failures                   int
	// waiting is the message that a retry repeats.
	waiting message
	// held is what the receiver is known to hold, if anything.
	held *numbers
	// flight is the attempt under way, or else the last one.
	flight    flight
	lastStart time.Time
	// unspaced says that the first message follows an edit, and lost that a stop cut an attempt off.
	unspaced, lost bool
	// unsent says that a restore was told not to send, so the receiver may be ahead.
	unsent bool
	// staysOff says that beneath a lock, its owner has switched it off.
	staysOff bool
	// lockedOrigin and lockedPerson are what a lock holds for: its origin and setUpBy at that time.
	lockedOrigin string
	lockedPerson int
	// looked is when it last found no news.
	looked  time.Time
	refresh refresh
}

type message struct {
	Kind     string   `json:"art"`
	ID       string   `json:"id"`
	Counters counters `json:"daten"`
}

type flight struct {
	underWay, probe, ok bool
	// void says that the webhook has changed since, so the result is not its own.
	void    bool
	end     time.Time
	id      string
	numbers numbers
}

func (h *hook) url() string { return fmt.Sprintf("%s/zaehler/%d", h.origin, h.path) }

func (m *model) status(h *hook) string {
	if h.position == on && !m.approved[h.origin] {
		return noTarget
	}
	return h.position
}

// due is when the next attempt must start, and the promise that says so.
func (m *model) due(h *hook) (at time.Time, c check) {
	switch {
	case m.paused() || m.status(h) != on || h.flight.underWay:
		return at, c
	case !h.retryAt.IsZero():
		at, c = h.retryAt, checkLadder
	case !h.firstAt.IsZero():
		at, c = h.firstAt, checkWait
	case !h.waitEnds.IsZero():
		at, c = h.waitEnds, checkWait
	default:
		return at, c
	}
	return latest(at, h.spacingEnds(), h.flight.end, m.resumed), c
}

func (h *hook) spacingEnds() time.Time {
	if h.unspaced {
		return time.Time{}
	}
	return h.lastStart.Add(spacing)
}

// advance follows what happens without a request, up to and including now.
func (m *model) advance(h *hook, now time.Time) {
	if h.flight.underWay && !h.flight.end.After(now) {
		m.land(h)
	}
	onlyAChange := h.retryAt.IsZero() && h.firstAt.IsZero()
	if at, _ := m.due(h); !at.IsZero() && !at.After(now) && onlyAChange && h.holds(m.users[h.owner].numbers) {
		h.waitEnds, h.looked = time.Time{}, at
		m.reached[noNews]++
	}
}

func (h *hook) holds(n numbers) bool { return h.held != nil && *h.held == n }

func (m *model) requireNothingDue(h *hook, now time.Time) {
	at, c := m.due(h)
	m.require(at.IsZero() || at.After(now), c, "%s got nothing at %v", h.url(), m.clock(at))
}

func (m *model) land(h *hook) {
	f := h.flight
	h.flight.underWay = false
	switch {
	case f.void:
	case f.probe:
		h.refresh.probed = f.end
		if f.ok && h.retryAt.After(f.end) {
			h.retryAt = f.end
			m.reached[movedUpRetry]++
		}
	case f.ok:
		h.held, h.failures, h.waiting = &f.numbers, 0, message{}
		h.refresh.confirmed = f.id
	case h.failures == len(ladder):
		h.switchOff(givenUp)
		m.reached[gaveUp]++
	default:
		h.held, h.retryAt = nil, f.end.Add(ladder[h.failures])
		h.failures++
	}
}

func (m *model) loseMessage(h *hook) {
	if h.flight.underWay && !h.flight.void {
		h.held, h.lost = nil, true
		m.reached[lostAttempt]++
	}
	h.flight = flight{}
}

func (m *model) seeMessage(h *hook, r request, knownID bool) {
	m.advance(h, r.at)
	var got message
	m.require(json.Unmarshal([]byte(r.body), &got) == nil, checkNumbers, "%s got %s", r.url, r.body)
	probe, seconds := got.Kind == "probe", strconv.FormatInt(r.wall.Unix(), 10)
	m.require(m.approved[h.origin], checkApproved, "%s got %s", r.url, r.body)
	m.require(h.position == on || probe && h.position != locked, checkSwitch, "%s is %s and got %s", r.url, h.position,
		r.body)
	m.require(!h.flight.underWay, checkSpacing, "two attempts on %s overlap at %v", r.url, m.clock(r.at))
	m.require(r.header.Get("X-DMS-Zeit") == seconds && r.header.Get("X-DMS-Signatur") == "v1="+r.mac(h.secret, seconds),
		checkSignature, "%s got %v", r.url, r.header)
	again := got.ID == h.refresh.confirmed
	m.require(again || got.Counters == m.users[h.owner], checkNumbers,
		"%s got %+v, want %+v", r.url, got.Counters, m.users[h.owner])
	switch {
	case again:
		m.seeRefresh(h, r, got)
	case probe:
		m.require(!knownID, checkRepeat, "a probe to %s has the old id %s", r.url, got.ID)
		if !h.holds(got.Counters.numbers) {
			h.held = nil
		}
	default:
		m.requireDue(h, r)
		m.requireID(h, got, knownID)
		if got.ID != h.waiting.ID {
			h.firstAt = time.Time{}
		}
		h.waiting, h.lastStart, h.retryAt, h.waitEnds = got, r.at, time.Time{}, time.Time{}
		h.unsent, h.unspaced = false, false
		m.reached[sentMessage]++
	}
	h.flight = flight{underWay: true, probe: probe, void: again, id: got.ID, numbers: got.Counters.numbers}
	h.flight.end, h.flight.ok = r.outcome(messageLimit)
	if r.mood.takes {
		m.shown[r.url] = got.Counters.numbers
		delete(m.forgot, r.url)
	}
}

func (m *model) requireDue(h *hook, r request) {
	at, c := m.due(h)
	m.require(!r.at.Before(h.spacingEnds()), checkSpacing, "attempts on %s start %v apart", r.url,
		r.at.Sub(h.lastStart))
	m.require(!at.IsZero(), checkNoNews, "%s got %s at %v", r.url, r.body, m.clock(r.at))
	m.require(r.at.Equal(at), c, "%s got a message at %v, want %v", r.url, m.clock(r.at), m.clock(at))
	number := r.header.Get("X-DMS-Versuch")
	m.require(number == strconv.Itoa(h.failures+1), checkLadder, "%s got attempt %s after %d failures", r.url, number,
		h.failures)
}

func (m *model) requireID(h *hook, got message, knownID bool) {
	if h.waiting.ID != "" && h.waiting.Counters.Stand == got.Counters.Stand {
		m.require(got.ID == h.waiting.ID, checkRepeat, "%s got %s in place of %s", h.url(), got.ID, h.waiting.ID)
		m.reached[repeatedMessage]++
		return
	}
	m.require(!knownID, checkRepeat, "%s got %s again", h.url(), got.ID)
	if h.waiting.ID != "" {
		m.reached[renewedMessage]++
	}
}

// change follows a change of an account's sum.
func (m *model) change(user int, to numbers, now time.Time) {
	if m.users[user].numbers == to {
		return
	}
	m.users[user] = counters{to, m.users[user].Stand + 1}
	for i := range m.hooks {
		if h := &m.hooks[i]; h.owner == user && h.waitEnds.IsZero() {
			h.waitEnds = now.Add(wait)
		}
	}
}

// forget drops the ladder and all that waits.
func (h *hook) forget() {
	h.retryAt, h.firstAt, h.waitEnds = time.Time{}, time.Time{}, time.Time{}
	h.failures, h.waiting, h.held, h.unspaced, h.flight.void = 0, message{}, nil, false, true
	h.refresh.confirmed = ""
}

// beginAnew has the webhook owe its first message.
func (h *hook) beginAnew(now time.Time) {
	h.forget()
	h.firstAt = now
}

func (h *hook) switchOff(position string) {
	h.forget()
	h.position = position
}

func (h *hook) switchOn(now time.Time) {
	if h.position != on {
		h.position = on
		h.beginAnew(now)
	}
}

// restored lets a waiting message go as soon as spacing allows.
func (h *hook) restored(now time.Time, resend bool) {
	if !h.retryAt.IsZero() {
		h.retryAt = now
	}
	h.unsent = !resend
	if resend {
		h.failures, h.firstAt, h.unspaced = 0, now, false
	}
}

// start passes each stored time to move, with the delay that it stands for.
func (h *hook) start(now time.Time, move func(*time.Time, time.Duration)) {
	move(&h.lastStart, 0)
	move(&h.firstAt, max(wait, h.lastStart.Add(spacing).Sub(now)))
	move(&h.waitEnds, wait)
	if h.failures > 0 {
		move(&h.retryAt, ladder[h.failures-1])
	} else {
		move(&h.retryAt, wait)
	}
	if h.lost {
		h.lost, h.retryAt = false, now
	}
}
