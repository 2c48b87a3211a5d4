package webhook

import (
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/approval"
)

// State is all that decides when a webhook sends what. Only [Rules] change it.
type State struct {
	Switch   Switch
	Approval approval.State
	Flight   Flight
	// PausedUntil is the day on which a webhook that is off for a holiday switches itself on.
	PausedUntil calendar.Day
	// StaysOff says that beneath an admin's lock, the owner has switched it off.
	StaysOff bool

	// Due is when to look at the numbers next. Zero means nothing is to report.
	Due       time.Time
	LastStart time.Time
	// Failures counts failed attempts in a row: the place on the ladder.
	Failures int
	// Waiting is the message that was tried and is not confirmed yet.
	Waiting Waiting
	// Resend asks for the current numbers under a new id after Waiting.
	Resend bool

	// Confirmed are the numbers of the last success, and Knowledge says what they are worth.
	Confirmed counter.Numbers
	Knowledge Knowledge

	// Refresh is how long after an attempt Repeat, the last confirmed message, goes out again. Zero means never.
	Refresh time.Duration
	Repeat  Repeat
	// Revive has it tried again after the ladder has given up, until ReviveUntil.
	Revive      bool
	ReviveUntil time.Time

	// SetupUntil ends the time in which failures are expected, as the receiver is still being set up.
	SetupUntil time.Time
	// TroubleSince is since when it has been in a [Condition] that needs someone.
	TroubleSince time.Time
	// LapseSince is since when the receiver cannot be kept up to date between messages.
	LapseSince time.Time
}

// Waiting is a stored message. The zero value is none.
type Waiting struct {
	ID, Body string
	Stand    int64
}

// Sent is the message that an attempt carried.
type Sent struct {
	ID, Body string
	Numbers  counter.Numbers
}

// Repeat is the message that a refresh repeats. The zero value is none.
type Repeat struct{ ID, Body string }

// Switch is whether a webhook is on, and who switched it off. Its values are stored.
type Switch string

// The positions of the switch, as the API spells them.
const (
	On      Switch = "aktiv"
	Off     Switch = "aus"          // by its owner
	Locked  Switch = "gesperrt"     // by an admin
	GivenUp Switch = "abgeschaltet" // by the ladder
	// Orphaned is off because whoever set it up has left the group, until a member decides. The API calls it Off.
	Orphaned Switch = "verwaist"
)

// Flight is what request is under way. Its values are stored.
type Flight int

// At most one request of a webhook is under way.
const (
	Idle Flight = iota
	Sending
	Probing
)

// Knowledge is what is known of the receiver's numbers. Its values are stored.
type Knowledge int

// The degrees of knowledge.
const (
	Unknown Knowledge = iota // a first message is owed
	Doubted                  // it may hold other numbers than Confirmed
	Known                    // it holds Confirmed
)

// Live reports whether messages go out.
func (s State) Live() bool { return s.Switch == On && s.Approved() }

// Approved reports whether anything may go to its target.
func (s State) Approved() bool { return s.Approval == approval.Approved }

// SettingUp reports whether a new webhook still waits for its first success.
func (s State) SettingUp(now time.Time) bool { return s.Live() && now.Before(s.SetupUntil) }

// Reviving reports whether a webhook that was given up is still being tried.
func (s State) Reviving() bool {
	return s.Switch == GivenUp && (!s.Due.IsZero() || s.Flight == Sending)
}

// Status is the API's "zustand".
func (s State) Status() string {
	switch {
	case s.Switch == On && !s.Approved():
		return "ziel_fehlt"
	case s.Switch == Orphaned:
		return string(Off)
	}
	return string(s.Switch)
}

// Condition is how a webhook is doing. Its card, the admin's list and the "!" all go by this.
type Condition int

// The conditions, of which the first that applies counts.
const (
	IsLocked      Condition = iota
	IsNotApproved           // its request waits, was declined or was withdrawn
	IsOrphaned
	IsOff // by its owner, perhaps for a holiday
	IsRevoked
	IsGivenUp
	IsFailing
	IsWorking
)

// Condition says how the webhook is doing.
func (s State) Condition() Condition {
	switch {
	case s.Switch == Locked:
		return IsLocked
	case !s.Approved() && s.Approval != approval.Revoked:
		return IsNotApproved
	case s.Switch == Orphaned:
		return IsOrphaned
	case s.Switch == Off:
		return IsOff
	case !s.Approved():
		return IsRevoked
	case s.Switch == GivenUp:
		return IsGivenUp
	case s.Failures > 0:
		return IsFailing
	}
	return IsWorking
}

// dated notes when trouble began, or that it is over. What someone has chosen or asked for is no trouble.
func (s State) dated(now time.Time) State {
	switch condition := s.Condition(); {
	case condition == IsWorking, condition == IsOff, condition == IsNotApproved:
		s.TroubleSince = time.Time{}
	case s.TroubleSince.IsZero():
		s.TroubleSince = now
	}
	return s
}
