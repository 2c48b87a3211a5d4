package webhook

import (
	"time"

	"zaehlwerk/app/counter"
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
