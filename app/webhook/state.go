package webhook

import (
	"time"

	"zaehlwerk/app/counter"
)

// State is all that decides when a webhook sends what. Only [Rules] change it.
type State struct {
	Switch   Switch
	Approved bool
	Flight   Flight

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
}

// Waiting is a stored message. The zero value is none.
type Waiting struct {
	ID, Body string
	Stand    int64
}

// Switch is whether a webhook is on, and who switched it off. Its values are stored.
type Switch string

// The positions of the switch, as the API spells them.
const (
	On      Switch = "aktiv"
	Off     Switch = "aus"          // by its owner
	Locked  Switch = "gesperrt"     // by an admin
	GivenUp Switch = "abgeschaltet" // by the ladder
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
func (s State) Live() bool { return s.Switch == On && s.Approved }

// Status is the API's "zustand".
func (s State) Status() string {
	if s.Switch == On && !s.Approved {
		return "ziel_fehlt"
	}
	return string(s.Switch)
}
