package webhook

import (
	"slices"
	"time"

	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/webhook/receiver"
)

// Spoke takes the place of Fired for a phone that has something to say. A retry
// keeps its id only if it also has the same words.
func (r Rules) Spoke(s State, now time.Time, kind receiver.MessageKind, current counter.Counters, same bool) State {
	s.Due, s.Resend = time.Time{}, false
	if !same {
		s.Waiting = Waiting{}
	}
	return sending(s, now, kind, current)
}

// Silent takes the place of Fired for a phone that has nothing to say, or must
// not. That uses up no attempt, and is no success: the failures stay.
func (r Rules) Silent(s State, now time.Time) State {
	s.Due, s.Waiting, s.Resend = r.nextRevival(s, now), Waiting{}, false
	return s
}

// quotaRetry is how often a server is asked whether its new day has begun.
const quotaRetry = 15 * time.Minute

// Refused takes the place of Finished where the ladder would be wrong. An address that is gone is
// given up at once and for good. A quota that is used up is waited out, however long that takes.
func (r Rules) Refused(s State, now time.Time, refusal outbound.Refusal) State {
	s.Flight = Idle
	if s.Switch != On && s.Switch != GivenUp { // it was a probe
		return s
	}
	s.Failures = max(s.Failures, 1)
	switch {
	case refusal == outbound.Gone:
		s.Switch, s.ReviveUntil = GivenUp, now
		return r.Restarted(s, now)
	case s.Switch == GivenUp:
		s.Due = r.nextRevival(s, now)
	default:
		s.Due = r.spaced(s, now.Add(min(quotaRetry, slices.Max(r.Ladder))))
	}
	return s
}
