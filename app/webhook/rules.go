package webhook

import (
	"time"

	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/dispatch"
	"zaehlwerk/app/webhook/receiver"
)

// Rules are the timing of counter webhooks: pure functions from a state, an
// occurrence and the time to the next state.
type Rules struct {
	Wait, Spacing time.Duration
	Ladder        dispatch.Ladder
}

// Changed starts the wait. A later change neither extends it nor leaves the ladder.
func (r Rules) Changed(s State, now time.Time, waited bool) State {
	if !s.Live() || s.Failures > 0 && !s.Due.IsZero() {
		return s
	}
	if !waited {
		now = now.Add(r.Wait)
	}
	if due := r.spaced(s, now); s.Due.IsZero() || due.Before(s.Due) {
		s.Due = due
	}
	return s
}

// Restarted follows a change of switch or approval. It drops what was waiting
// and, if the webhook is live, resets the ladder and owes a first message.
func (r Rules) Restarted(s State, now time.Time) State {
	s.Due, s.Waiting, s.Resend, s.Knowledge = time.Time{}, Waiting{}, false, Unknown
	if s.Live() {
		s.Due, s.Failures = r.spaced(s, now), 0
	}
	return s
}

// Edited follows the creation of a webhook, or a change of where or how it
// delivers. Its first message need not keep the spacing.
func (r Rules) Edited(s State, now time.Time) State {
	if s = r.Restarted(s, now); s.Live() {
		s.Due = now
	}
	return s
}

// Fired follows the due time. If the result is Sending, Waiting goes out.
// onlyRises is for receivers that speak only when a number has risen.
func (r Rules) Fired(s State, now time.Time, current counter.Counters, onlyRises bool) State {
	s.Due = time.Time{}
	switch {
	case s.Knowledge == Known && current.Numbers == s.Confirmed:
		return s
	case s.Knowledge != Unknown && onlyRises && !risen(s.Confirmed, current.Numbers):
		return confirmed(s, current.Numbers)
	case s.Waiting.ID == "" || s.Waiting.Stand != current.Stand:
		message := receiver.NewMessage(receiver.Changed, now, current)
		s.Waiting, s.Resend = Waiting{ID: message.ID, Body: message.Body, Stand: current.Stand}, false
	}
	// The doubt goes to disk before the request, so that it outlives a crash.
	s.Flight, s.LastStart, s.Knowledge = Sending, now, min(s.Knowledge, Doubted)
	return s
}

// Finished follows the end of an attempt that began at start. The result
// applies only if the message is still the waiting one.
func (r Rules) Finished(s State, start, now time.Time, sent receiver.Message, ok bool) State {
	s.Flight, s.LastStart = Idle, later(s.LastStart, start)
	if s.Waiting.ID != sent.ID {
		return s
	}
	if ok {
		if s.Resend {
			return r.Restarted(s, now)
		}
		if !s.Due.IsZero() {
			s.Due = r.spaced(s, s.Due)
		}
		return confirmed(s, sent.Counters.Numbers)
	}
	s.Failures++
	delay, again := r.Ladder.After(s.Failures)
	if !again {
		s.Switch = GivenUp
		return r.Restarted(s, now)
	}
	s.Due = r.spaced(s, now.Add(delay))
	return s
}

// ProbeStarted casts doubt on the receiver's numbers if the probe carries others.
func (r Rules) ProbeStarted(s State, carried counter.Numbers) State {
	if s.Flight = Probing; carried != s.Confirmed {
		s.Knowledge = min(s.Knowledge, Doubted)
	}
	return s
}

// ProbeFinished moves a waiting retry up after a success.
func (r Rules) ProbeFinished(s State, now time.Time, ok bool) State {
	if s.Flight = Idle; ok && s.Failures > 0 && !s.Due.IsZero() {
		s.Due = earlier(s.Due, r.spaced(s, now))
	}
	return s
}

// Recovered follows a start. An attempt whose result is lost is repeated at
// the same place on the ladder, and no time lies further ahead than its delay.
func (r Rules) Recovered(s State, now time.Time) State {
	s.LastStart = earlier(s.LastStart, now)
	delay := r.Wait
	if s.Failures > 0 && len(r.Ladder) > 0 {
		delay = r.Ladder[min(s.Failures, len(r.Ladder))-1]
	}
	if s.Flight == Sending && s.Waiting.ID != "" {
		s.Due = r.spaced(s, now)
	} else if !s.Due.IsZero() {
		s.Due = earlier(s.Due, r.spaced(s, now.Add(delay)))
	}
	s.Flight = Idle
	return s
}

// Restored follows a restore: a waiting message goes as soon as spacing allows.
// With resend the ladder is reset and the current numbers follow under a new
// id, since the receiver may hold newer ones than the backup.
func (r Rules) Restored(s State, now time.Time, resend bool) State {
	switch s = r.Recovered(s, now); {
	case s.Waiting.ID == "" && resend:
		return r.Restarted(s, now)
	case s.Waiting.ID == "":
		return s
	case resend:
		s.Failures, s.Resend, s.Knowledge = 0, true, Unknown
	}
	s.Due = r.spaced(s, now)
	return s
}

func (r Rules) spaced(s State, t time.Time) time.Time { return later(t, s.LastStart.Add(r.Spacing)) }

func confirmed(s State, numbers counter.Numbers) State {
	s.Confirmed, s.Knowledge, s.Failures, s.Waiting = numbers, Known, 0, Waiting{}
	return s
}

func risen(from, to counter.Numbers) bool {
	return to.NewMail > from.NewMail || to.ToDo > from.ToDo || to.Upcoming > from.Upcoming || to.Overdue > from.Overdue
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
