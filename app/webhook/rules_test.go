package webhook_test

import (
	"flag"
	"testing"
	"time"

	"pgregory.net/rapid"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/webhook"
)

// A short ladder lets runs reach its end. Its first step is below the spacing.
var rules = webhook.Rules{
	Wait: 3 * time.Second, Spacing: 30 * time.Second, Ladder: []time.Duration{10 * time.Second, time.Minute, time.Hour},
}

// model drives the rules as the service does, and notes what a receiver would see.
type model struct {
	*rapid.T
	state    webhook.State
	now      time.Time
	counters counter.Counters

	flying    webhook.Sent
	bodies    map[string]string
	holds     *counter.Numbers // what the receiver has; nil for nothing yet
	certain   bool             // whether the sender can be sure of that
	stale     bool             // whether the request in flight was overtaken by an edit or a switch
	lastStart time.Time
	notBefore time.Time
	failures  int
}

// pass lets time go by, and fires what falls due.
func (m *model) pass(d time.Duration) {
	end := m.now.Add(d)
	if m.state.Flight == webhook.Idle && !m.state.Due.IsZero() && !m.state.Due.After(end) {
		if m.state.Due.After(m.now) {
			m.now = m.state.Due
		}
		m.fire()
	}
	m.now = end
}

func (m *model) fire() {
	m.state = rules.Fired(m.state, m.now, m.counters)
	if m.state.Flight == webhook.Idle {
		return
	}
	waiting := m.state.Waiting
	switch body, known := m.bodies[waiting.ID]; {
	case !m.state.Live():
		m.Fatalf("it sends while it is %s", m.state.Status())
	case m.now.Before(m.notBefore):
		m.Fatalf("it sends %v early", m.notBefore.Sub(m.now))
	case known && body != waiting.Body:
		m.Fatalf("one id has two bodies")
	case waiting.Stand != m.counters.Stand:
		m.Fatalf("it sends old numbers")
	case m.certain && *m.holds == m.counters.Numbers:
		m.Fatalf("it sends no news")
	case m.state.Failures != m.failures:
		m.Fatalf("it is at step %d of the ladder, want %d", m.state.Failures, m.failures)
	}
	m.bodies[waiting.ID] = waiting.Body
	m.flying = webhook.Sent{ID: waiting.ID, Numbers: m.counters.Numbers}
	m.lastStart, m.notBefore, m.certain, m.stale = m.now, m.now.Add(rules.Spacing), false, false
}

// land ends the request in flight. One that failed may have arrived all the same.
func (m *model) land(arrived, ok bool) {
	if m.state.Flight != webhook.Idle && arrived && !m.stale {
		m.holds = new(m.flying.Numbers)
	}
	switch m.state.Flight {
	case webhook.Probing:
		m.state = rules.ProbeFinished(m.state, m.now, ok)
		if ok && m.failures > 0 {
			m.allowAfterSpacing()
		}
	case webhook.Sending:
		m.state = rules.Finished(m.state, m.lastStart, m.now, m.flying, ok)
		m.count(ok)
	case webhook.Idle:
	}
}

func (m *model) count(ok bool) {
	switch {
	case m.stale:
	case ok:
		m.failures, m.certain = 0, true
	case m.failures < len(rules.Ladder):
		if retry := m.now.Add(rules.Ladder[m.failures]); retry.After(m.notBefore) {
			m.notBefore = retry
		}
		m.failures++
	case m.state.Switch != webhook.GivenUp:
		m.Fatalf("it goes on past the ladder's end")
	}
}

func (m *model) allowAfterSpacing() {
	if spaced := m.lastStart.Add(rules.Spacing); spaced.Before(m.notBefore) {
		m.notBefore = spaced
	}
}

func (m *model) restart() {
	m.state, m.failures, m.certain, m.stale = rules.Restarted(m.state, m.now), 0, false, true
	m.allowAfterSpacing()
	if m.state.Live() {
		m.notBefore = m.lastStart.Add(rules.Spacing)
	}
}

func (m *model) actions() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"change": func(t *rapid.T) {
			m.counters.NewMail = (m.counters.NewMail + rapid.Int64Range(1, 2).Draw(t, "by")) % 3
			m.counters.Stand++
			m.state = rules.Changed(m.state, m.now, rapid.Bool().Draw(t, "waited"))
		},
		"pass": func(t *rapid.T) {
			pauses := []time.Duration{0, time.Second, 3 * time.Second, 29 * time.Second, 2 * time.Hour}
			m.pass(rapid.SampledFrom(pauses).Draw(t, "time"))
		},
		"succeed": func(*rapid.T) { m.land(true, true) },
		"fail": func(t *rapid.T) {
			for range rapid.IntRange(1, 4).Draw(t, "times") {
				m.pass(2 * time.Hour)
				m.land(rapid.Bool().Draw(t, "arrived"), false)
			}
		},
		"probe": func(*rapid.T) {
			if m.state.Flight == webhook.Idle {
				m.certain, m.stale = m.certain && *m.holds == m.counters.Numbers, false
				m.state = rules.ProbeStarted(m.state, m.counters.Numbers)
				m.flying = webhook.Sent{Numbers: m.counters.Numbers}
			}
		},
		"crash": func(t *rapid.T) {
			if m.state.Flight != webhook.Idle && !m.stale && rapid.Bool().Draw(t, "arrived") {
				m.holds = new(m.flying.Numbers)
			}
			m.state = rules.Recovered(m.state, m.now)
		},
		"switch": func(t *rapid.T) {
			positions := []webhook.Switch{webhook.On, webhook.On, webhook.On, webhook.Off, webhook.Locked}
			m.state.Switch = rapid.SampledFrom(positions).Draw(t, "to")
			m.state.Approval = approval.Approved
			if rapid.IntRange(0, 4).Draw(t, "approved") == 4 {
				m.state.Approval = approval.Revoked
			}
			m.restart()
		},
		"edit": func(*rapid.T) {
			m.restart()
			m.state, m.holds, m.notBefore = rules.Edited(m.state, m.now), nil, time.Time{}
		},
	}
}

func TestRulesHoldForAnyOrderOfOccurrences(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		for name, value := range map[string]string{"rapid.seed": "20270112", "rapid.checks": "2000",
			"rapid.nofailfile": "true"} {
			Equal(t, name, flag.Set(name, value), nil)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		m := &model{T: t, now: Epoch, bodies: map[string]string{}}
		m.state = rules.Edited(webhook.State{Switch: webhook.On, Approval: approval.Approved}, m.now)
		t.Repeat(m.actions())

		// Once the receiver works, it ends on the current numbers and is left in peace.
		for range 3 {
			m.land(true, true)
			m.pass(time.Hour)
		}
		if m.state.Flight != webhook.Idle || !m.state.Due.IsZero() {
			t.Fatalf("it does not come to rest: %+v", m.state)
		}
		if m.state.Live() && (m.holds == nil || *m.holds != m.counters.Numbers) {
			t.Fatalf("the receiver holds %v, want %v", m.holds, m.counters.Numbers)
		}
	})
}
