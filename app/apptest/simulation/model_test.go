package simulation_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"
)

// A check is a promise. A failure starts with the one that was broken.
type check string

const (
	checkApproved  check = "nothing goes to an unapproved target"
	checkSwitch    check = "nothing goes to a webhook that is off or gone"
	checkPause     check = "nothing goes out during maintenance or a stop"
	checkSpacing   check = "spacing holds"
	checkWait      check = "a message comes when its wait is over"
	checkLadder    check = "the ladder is exact"
	checkNoNews    check = "no news, no message"
	checkOneBody   check = "one id has one body"
	checkRepeat    check = "a retry repeats its id, and news gets a new one"
	checkNumbers   check = "a message has the numbers of its moment"
	checkSignature check = "every request is freshly signed with the current secret"
	checkState     check = "the API shows the true state"
	checkEnd       check = "every working receiver ends on the current numbers"
	checkEvents    check = "every accepted event arrives or is logged as failed"
	checkGivingUp  check = "an event webhook is switched off after a day and ten failures"
)

// A milestone is a situation that the histories are meant to get into.
type milestone string

const (
	sentMessage     milestone = "messages"
	repeatedMessage milestone = "retries under the same id"
	renewedMessage  milestone = "retries with newer numbers"
	noNews          milestone = "changes taken back"
	lostAttempt     milestone = "attempts cut off"
	movedUpRetry    milestone = "retries moved up by a probe"
	gaveUp          milestone = "ladders used up"
	restored        milestone = "restores"
	sentEvent       milestone = "event attempts"
	repeatedEvent   milestone = "event retries"
	lostEvent       milestone = "event attempts cut off"
	failedEvent     milestone = "event ladders used up"
	gaveUpOnEvents  milestone = "event webhooks switched off"
)

// The positions of a webhook's switch, as the API spells them.
const (
	on       = "aktiv"
	off      = "aus"
	locked   = "gesperrt"
	givenUp  = "abgeschaltet"
	noTarget = "ziel_fehlt"
)

// model is what must be true of the app and its receivers. Its times are by
// the fake clock, so a jump under the running app must change none of them.
type model struct {
	stored
	t       testing.TB
	began   time.Time
	reached map[milestone]int

	stopped, maintenance bool
	// resumed is the end of the last stop or maintenance.
	resumed time.Time
	// bodies has the body of every id ever sent.
	bodies map[string]string
	// shown has the numbers that the receiver at an address last took.
	shown map[string]numbers
	// forgot has the addresses whose receiver has lost them since.
	forgot map[string]bool
}

// stored is the part that a backup holds.
type stored struct {
	sharing
	users      [accountCount]counters
	approved   map[string]bool
	hooks      []hook
	eventHooks []eventHook
}

func (s stored) clone() stored {
	s.approved, s.hooks, s.eventHooks = maps.Clone(s.approved), slices.Clone(s.hooks), slices.Clone(s.eventHooks)
	for i := range s.eventHooks {
		s.eventHooks[i].deliveries = slices.Clone(s.eventHooks[i].deliveries)
	}
	return s
}

func (m *model) require(holds bool, c check, format string, args ...any) {
	if !holds {
		m.t.Fatalf("BROKEN: %s: %s", c, fmt.Sprintf(format, args...))
	}
}

// clock spells a time as the time since the history began.
func (m *model) clock(t time.Time) time.Duration { return t.Sub(m.began) }

func (m *model) paused() bool { return m.stopped || m.maintenance }

// see judges a request.
func (m *model) see(r request) {
	m.require(!m.paused() && !r.at.Before(m.resumed), checkPause, "%s got a request at %v", r.url, m.clock(r.at))
	id := r.header.Get("webhook-id")
	earlier, known := m.bodies[id]
	m.require(!known || earlier == r.body, checkOneBody, "%s was %s and is %s", id, earlier, r.body)
	m.bodies[id] = r.body
	for i := range m.hooks {
		if h := &m.hooks[i]; h.url() == r.url {
			m.seeMessage(h, r, known)
			return
		}
	}
	for i := range m.eventHooks {
		if h := &m.eventHooks[i]; h.url() == r.url {
			m.seeEvent(h, r)
			return
		}
	}
	m.require(false, checkSwitch, "no webhook has the address %s", r.url)
}

// settle says that all requests up to and including now have been seen.
func (m *model) settle(now time.Time) {
	for i := range m.hooks {
		m.advance(&m.hooks[i], now)
		m.requireNothingDue(&m.hooks[i], now)
		m.requireRefreshed(&m.hooks[i], now)
	}
	for i := range m.eventHooks {
		m.advanceEvents(&m.eventHooks[i], now)
		m.requireNoEventDue(&m.eventHooks[i], now)
	}
}

// cutOff loses the results of the attempts that are in flight.
func (m *model) cutOff() {
	for i := range m.hooks {
		m.loseMessage(&m.hooks[i])
	}
	for i := range m.eventHooks {
		m.loseEvents(&m.eventHooks[i])
	}
}

// start follows a start after a jump of the clock that the app did not witness.
func (m *model) start(now time.Time, jump time.Duration) {
	for i := range m.hooks {
		m.hooks[i].start(now, mover(now, jump))
	}
	m.resume(now, jump)
}

// replace follows a restore, which has waited for the attempts in flight.
func (m *model) replace(with stored, now time.Time, jump time.Duration, resend bool) {
	m.stored = with.clone()
	for i := range m.hooks {
		m.hooks[i].start(now, mover(now, jump))
		m.hooks[i].restored(now, resend)
	}
	m.resume(now, jump)
	m.reached[restored]++
}

func (m *model) resume(now time.Time, jump time.Duration) {
	m.stopped, m.resumed = false, now
	for i := range m.eventHooks {
		m.eventHooks[i].start(now, mover(now, jump))
	}
}

// mover moves stored times over an unwitnessed jump. The app cannot tell that
// from time that has passed, but no delay may begin in the future.
func mover(now time.Time, jump time.Duration) func(t *time.Time, delay time.Duration) {
	return func(t *time.Time, delay time.Duration) {
		if !t.IsZero() {
			*t = earliest(t.Add(-jump), now.Add(delay))
		}
	}
}

func earliest(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }
