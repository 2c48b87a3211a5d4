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
	// ReviveInterval is the time between attempts once the ladder has given up.
	ReviveInterval time.Duration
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
	s.Waiting, s.Resend, s.Knowledge, s.Repeat = Waiting{}, false, Unknown, Repeat{}
	s.Due, s.LapseSince = r.nextRevival(s, now), time.Time{}
	if s.Live() {
		s.Due, s.Failures = r.spaced(s, now), 0
	}
	return s
}

// Edited follows the creation of a webhook, or a change of where or how it
// delivers. Its first message need not keep the spacing.
func (r Rules) Edited(s State, now time.Time) State {
	s = r.Restarted(s, now)
	if s.Live() {
		s.Due = now
	}
	return s
}

// Fired follows the due time. If the result is Sending, Waiting goes out.
func (r Rules) Fired(s State, now time.Time, current counter.Counters) State {
	s.Due = time.Time{}
	if s.Knowledge == Known && current.Numbers == s.Confirmed {
		return s
	}
	return sending(s, now, receiver.Changed, current)
}

func sending(s State, now time.Time, kind receiver.MessageKind, current counter.Counters) State {
	if s.Switch == GivenUp && now.After(s.ReviveUntil) {
		return s
	}
	if s.Waiting.ID == "" || s.Waiting.Stand != current.Stand {
		message := receiver.NewMessage(kind, now, current)
		s.Waiting, s.Resend = Waiting{ID: message.ID, Body: message.Body, Stand: current.Stand}, false
	}
	// The doubt goes to disk before the request, so that it outlives a crash.
	s.Flight, s.LastStart, s.Knowledge = Sending, now, min(s.Knowledge, Doubted)
	return s
}

// Finished follows the end of an attempt that began at start. The result
// applies only if the message is still the waiting one.
func (r Rules) Finished(s State, start, now time.Time, sent Sent, ok bool) State {
	s.Flight, s.LastStart = Idle, later(s.LastStart, start)
	if s.Waiting.ID != sent.ID {
		return s
	}
	if ok {
		return r.succeeded(s, now, sent)
	}
	s.Failures++
	delay, again := r.Ladder.After(s.Failures)
	switch {
	case s.Switch == GivenUp:
		s.Due = r.nextRevival(s, now)
	case again:
		s.Due = r.spaced(s, now.Add(delay))
	default:
		return r.gaveUp(s, now)
	}
	return s
}

func (r Rules) succeeded(s State, now time.Time, sent Sent) State {
	s.SetupUntil = time.Time{}
	if s.Switch == GivenUp { // it has not heard of changes meanwhile, so it looks once more
		s.Switch, s.Due = On, now
	}
	if s.Resend {
		return r.Restarted(s, now)
	}
	if !s.Due.IsZero() {
		s.Due = r.spaced(s, s.Due)
	}
	s.Repeat, s.LapseSince = Repeat{ID: sent.ID, Body: sent.Body}, time.Time{}
	return confirmed(s, sent.Numbers)
}

// Repeatable reports whether a refresh may repeat the last message.
func (s State) Repeatable(current counter.Numbers) bool {
	return s.Repeat.ID != "" && s.Knowledge == Known && s.Confirmed == current
}

// Forgotten follows a refresh that had nothing to repeat: a new message takes its place.
func (r Rules) Forgotten(s State, now time.Time) State {
	s.Knowledge, s.Due = min(s.Knowledge, Doubted), r.spaced(s, now)
	return s
}

// Unrefreshed follows the owner's choice to have no refresh. Failed ones no longer count.
func (r Rules) Unrefreshed(s State) State {
	s.LapseSince = time.Time{}
	return s
}

// ProbeStarted casts doubt on the receiver's numbers if the probe carries others.
func (r Rules) ProbeStarted(s State, carried counter.Numbers) State {
	s.Flight = Probing
	if carried != s.Confirmed {
		s.Knowledge = min(s.Knowledge, Doubted)
	}
	return s
}

// ProbeFinished moves a waiting retry up after a success. A phone that failed
// and then had nothing to say has no retry, so its probe ends the failure.
func (r Rules) ProbeFinished(s State, now time.Time, ok bool) State {
	s.Flight = Idle
	switch {
	case !ok || s.Failures == 0:
	case !s.Due.IsZero():
		return r.Reached(s, now)
	case s.Live():
		s.Failures = 0
	}
	return s
}

// Reached moves a waiting retry up, as the receiver has turned out to be there.
func (r Rules) Reached(s State, now time.Time) State {
	if s.Failures > 0 && !s.Due.IsZero() {
		s.Due = earlier(s.Due, r.spaced(s, now))
	}
	return s
}

// Recovered follows a start. An attempt whose result is lost is repeated at
// the same place on the ladder, and no time lies further ahead than its delay.
func (r Rules) Recovered(s State, now time.Time) State {
	s.LastStart, s.SetupUntil = earlier(s.LastStart, now), earlier(s.SetupUntil, now.Add(setupTime))
	s.TroubleSince, s.LapseSince = earlier(s.TroubleSince, now), earlier(s.LapseSince, now)
	s.ReviveUntil = earlier(s.ReviveUntil, now.Add(reviveFor))
	delay := r.Wait
	if s.Switch == GivenUp {
		delay = r.ReviveInterval
	} else if s.Failures > 0 && len(r.Ladder) > 0 {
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
	s = r.Recovered(s, now)
	switch {
	case !s.Live():
		return s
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
