package provider

import (
	"crypto/rand"
	"crypto/subtle"
	"net/netip"
	"time"

	"golang.org/x/oauth2"

	"zaehlwerk/app/household/account"
)

// TripLife is how long someone may take at the provider.
const TripLife = 15 * time.Minute

// Purpose is what a trip was begun for.
type Purpose int

// The purposes.
const (
	SignIn  Purpose = iota + 1
	Join            // take up an invitation, and sign in
	Link            // tie the identity to the account that is signed in
	Confirm         // stand in for the password
)

// Visitor is who leaves for the provider, or comes back.
type Visitor struct {
	From netip.Addr
	// Mark is a secret that only this browser holds.
	Mark string
	// MayBeAnother says that whoever is still signed in at the provider may not be who sits here now.
	MayBeAnother bool
	// User and Session are zero for someone who is not signed in.
	User    account.User
	Session string
}

// Errand is what a page wants to know again after the trip.
type Errand struct {
	// Onward is the path to go on to, and Back the one for another try.
	Onward, Back string
	BrowserZone  string
}

// trip is a browser on its way through the provider.
type trip struct {
	purpose    Purpose
	visitor    Visitor
	errand     Errand
	invitation string

	begun                  time.Time
	state, nonce, verifier string
}

// asksAnew reports whether the provider must ask who it is, even if someone is signed in there.
func (t *trip) asksAnew() bool { return t.purpose != SignIn || t.visitor.MayBeAnother }

func (t *trip) drawSecrets() {
	t.begun = time.Now()
	t.state, t.nonce, t.verifier = rand.Text(), rand.Text(), oauth2.GenerateVerifier()
}

// began reports whether the trip is the visitor's own. If any browser could end
// it, a link that a stranger sends would bring in the stranger's identity.
func (v Visitor) began(t trip) bool {
	sameBrowser := v.Mark != "" && subtle.ConstantTimeCompare([]byte(v.Mark), []byte(t.visitor.Mark)) == 1
	if t.purpose == Link || t.purpose == Confirm {
		return sameBrowser && v.Session == t.visitor.Session
	}
	return sameBrowser
}
