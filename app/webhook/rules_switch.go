package webhook

import (
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/household/approval"
)

const (
	// reviveFor is how long a webhook that was given up is tried again.
	reviveFor = 30 * 24 * time.Hour
	// setupTime is how long a new webhook may fail before it raises the "!".
	setupTime = time.Hour
)

// Switched follows the owner's choice, or the end of a holiday. It lifts no lock, but holds once that is lifted.
func (r Rules) Switched(s State, now time.Time, on bool) State {
	s.PausedUntil = ""
	to := Off
	if on {
		to = On
	}
	switch s.Switch {
	case to:
		return s
	case Locked:
		s.StaysOff = !on
		return s
	default:
		s.Switch = to
		return r.Restarted(s, now)
	}
}

// Paused switches a webhook off until a day begins.
func (r Rules) Paused(s State, now time.Time, until calendar.Day) State {
	s = r.Switched(s, now, false)
	s.PausedUntil = until
	return s
}

// Locked follows an admin's switching off, which also answers a request that waits.
func (r Rules) Locked(s State, now time.Time) State {
	if s.Switch == Locked {
		return s
	}
	if s.Approval == approval.Waiting {
		s.Approval = approval.Declined
	}
	s.Switch, s.StaysOff = Locked, s.Switch == Off || s.Switch == Orphaned
	return r.Restarted(s, now)
}

// Unlocked leaves a locked webhook as its owner has chosen.
func (r Rules) Unlocked(s State, now time.Time) State {
	s.Switch = On
	if s.StaysOff {
		s.Switch = Off
	}
	s.StaysOff = false
	return r.Restarted(s, now)
}

// Decided follows a change of the approval. A new webhook that had to wait for it is set up only now.
func (r Rules) Decided(s State, now time.Time, to approval.State) State {
	switch {
	case to == s.Approval:
		return s
	case to == approval.Revoked:
		s.SetupUntil = time.Time{}
	case !s.SetupUntil.IsZero():
		s.SetupUntil = now.Add(setupTime)
	}
	s.Approval = to
	return r.Restarted(s, now)
}

// Orphaned follows the leaving of the member who set a group's webhook up.
func (r Rules) Orphaned(s State, now time.Time) State {
	inUse := s.Switch == On || s.Switch == GivenUp || s.Switch == Orphaned || s.PausedUntil != ""
	s = r.Switched(s, now, false)
	if inUse && s.Switch != Locked {
		s.Switch = Orphaned
	}
	return s
}

// Revived follows the owner's choice whether a webhook that was given up tries again by itself.
func (r Rules) Revived(s State, now time.Time, revive bool) State {
	if s.Revive == revive {
		return s
	}
	s.Revive = revive
	if s.Switch != GivenUp {
		return s
	}
	return r.gaveUp(s, now)
}

func (r Rules) gaveUp(s State, now time.Time) State {
	s.Switch, s.ReviveUntil = GivenUp, now.Add(reviveFor)
	return r.Restarted(s, now)
}

// nextRevival is when a webhook that was given up is tried next, or zero for never.
func (r Rules) nextRevival(s State, now time.Time) time.Time {
	due := r.spaced(s, now.Add(r.ReviveInterval))
	if s.Switch != GivenUp || !s.Approved() || !s.Revive || due.After(s.ReviveUntil) {
		return time.Time{}
	}
	return due
}
