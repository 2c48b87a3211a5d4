// Package provider signs people in through the household's OpenID Connect provider.
//
// Whatever the purpose, the browser makes the same trip. A Begin method returns
// the address to send it to, and [Service.Finish] takes it back, learns who
// has signed in there, and does what the trip was begun for.
//
// Nothing is asked of the provider outside a trip, and nothing that it said
// outlives one. So it may be down at the start, or change its keys at any time.
package provider

import (
	"context"
	"log/slog"
	"net/netip"
	"net/url"
	"time"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/limit"
	"zaehlwerk/app/base/memory"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/transport/outbound"
)

const (
	// SignInPath is where a sign-in starts.
	SignInPath = "/anmelden/anbieter"
	// ReturnPath is where the provider sends the browser back to.
	ReturnPath = SignInPath + "/zurueck"

	// ConfirmationLife is how long a fresh sign-in stands in for the password.
	ConfirmationLife = 5 * time.Minute

	tripsPerMinute = 30
)

var errTooManyTrips = fault.New(fault.TooOften, "provider.too_many")

// Settings say which provider it is. Without an Issuer there is none.
type Settings struct {
	// Issuer is spelt as the provider spells it, to the final slash.
	Issuer                 string
	ClientID, ClientSecret string
	// Name is what pages call the provider.
	Name   string
	Scopes []string
	// CreateUsers gives an account to whoever signs in and has none.
	CreateUsers bool
}

// Dependencies are what the service leans on.
type Dependencies struct {
	Accounts *account.Service
	Client   *outbound.Client
	// Home is Zählwerk's public address, without a final slash.
	Home  string
	Clock func() time.Time
	Log   *slog.Logger
}

// Service sends browsers to the provider, and takes them back.
type Service struct {
	settings Settings
	deps     Dependencies

	starts    *limit.PerMinute[netip.Addr]
	trips     memory.Held[string, trip] // by state
	confirmed memory.Held[string, bool] // by session
}

// New makes the service.
func New(settings Settings, deps Dependencies) *Service {
	return &Service{settings: settings, deps: deps, starts: limit.New[netip.Addr](tripsPerMinute)}
}

// Enabled reports whether there is a provider.
func (s *Service) Enabled() bool { return s.settings.Issuer != "" }

// Name is what pages call the provider, or empty if there is none.
func (s *Service) Name() string { return s.settings.Name }

// ReturnAddress is the redirect address that the provider must know.
func (s *Service) ReturnAddress() string { return s.deps.Home + ReturnPath }

// Knows reports whether the user can sign in through this provider.
func (s *Service) Knows(user account.User) bool {
	return s.Enabled() && user.Identity.Issuer == s.settings.Issuer
}

// Confirmed reports whether the session's user has just signed in anew at the provider.
func (s *Service) Confirmed(session string) bool {
	confirmed, _ := s.confirmed.Get(session)
	return confirmed
}

// BeginSignIn starts a trip that signs the visitor in.
func (s *Service) BeginSignIn(ctx context.Context, visitor Visitor, errand Errand) (address string, err error) {
	return s.begin(ctx, trip{purpose: SignIn, visitor: visitor, errand: errand})
}

// BeginJoin starts a trip that takes up the invitation with that token.
func (s *Service) BeginJoin(ctx context.Context, visitor Visitor, errand Errand, token string) (string, error) {
	if _, err := s.deps.Accounts.Invitee(token); err != nil {
		return "", err
	}
	return s.begin(ctx, trip{purpose: Join, visitor: visitor, errand: errand, invitation: token})
}

// BeginLink starts a trip that ties an identity to the visitor's account. As
// that adds a way in, the caller must have had them prove again who they are.
func (s *Service) BeginLink(ctx context.Context, visitor Visitor, errand Errand) (string, error) {
	return s.begin(ctx, trip{purpose: Link, visitor: visitor, errand: errand})
}

// BeginConfirm starts a trip after which the visitor's session is [Service.Confirmed].
func (s *Service) BeginConfirm(ctx context.Context, visitor Visitor, errand Errand) (string, error) {
	if !s.Knows(visitor.User) {
		return "", fault.ErrNotFound
	}
	return s.begin(ctx, trip{purpose: Confirm, visitor: visitor, errand: errand})
}

func (s *Service) begin(ctx context.Context, t trip) (string, error) {
	if !s.starts.Allow(t.visitor.From) {
		return "", errTooManyTrips
	}
	t.drawSecrets()
	address, err := s.call().authorizationAddress(ctx, t)
	if err != nil {
		s.logFailure("could not start a sign-in at the provider", err)
		return "", err
	}
	s.trips.Put(t.state, t, TripLife)
	return address, nil
}

// Result is how a trip has ended.
type Result struct {
	Purpose Purpose
	Errand  Errand
	// User is who has signed in at the provider.
	User account.User
}

// Finish ends the trip that the provider's reply belongs to. If it fails, the
// result still has the errand of a trip that was the visitor's own.
func (s *Service) Finish(ctx context.Context, visitor Visitor, reply url.Values) (Result, error) {
	t, found := s.takeTrip(visitor, reply.Get("state"))
	if !found && visitor.User.ID != 0 { // mostly the browser's Back button, after a sign-in
		return Result{}, fault.New(fault.Forbidden, "provider.trip_over", visitor.User.Name)
	}
	if !found {
		return Result{}, fault.New(fault.Forbidden, "provider.no_trip", s.deps.Home)
	}
	result := Result{Purpose: t.purpose, Errand: t.errand}
	person, err := s.call().whoSignedIn(ctx, t, reply)
	if err != nil {
		s.logFailure("could not finish a sign-in at the provider", err)
		return result, err
	}
	result.User, err = s.fulfil(t, person)
	return result, err
}

// takeTrip leaves another browser's trip alone, so that a stranger cannot end it.
func (s *Service) takeTrip(visitor Visitor, state string) (trip, bool) {
	if t, found := s.trips.Get(state); !found || !visitor.began(t) {
		return trip{}, false
	}
	return s.trips.Take(state)
}

func (s *Service) fulfil(t trip, p person) (account.User, error) {
	accounts, user := s.deps.Accounts, t.visitor.User
	switch t.purpose {
	case Join:
		return accounts.RedeemWithIdentity(t.invitation, p.Identity, t.errand.BrowserZone)
	case Link:
		return user, accounts.LinkIdentity(user, p.Identity)
	case Confirm:
		return user, s.confirm(t, p)
	default:
		return s.signIn(t, p)
	}
}

func (s *Service) signIn(t trip, p person) (account.User, error) {
	saysWhen := p.signedIn.Unix() != 0
	if t.asksAnew() && saysWhen && !p.signedInFor(t) {
		return account.User{}, fault.New(fault.Forbidden, "provider.still_signed_in", s.Name(), p.called())
	}
	accounts, browserZone := s.deps.Accounts, t.errand.BrowserZone
	user, known, err := accounts.ByIdentity(p.Identity)
	switch {
	case err != nil:
		return account.User{}, err
	case known:
		return user, accounts.AdoptZone(user, browserZone)
	case !s.settings.CreateUsers:
		return account.User{}, fault.New(fault.Forbidden, "provider.unknown", s.Name(), p.called())
	case p.Name == "":
		return account.User{}, fault.New(fault.Forbidden, "provider.no_name", s.Name())
	}
	return accounts.CreateWithIdentity(p.Identity, p.email, browserZone)
}

func (s *Service) confirm(t trip, p person) error {
	if !p.Is(t.visitor.User.Identity) {
		return fault.New(fault.Forbidden, "provider.other_person", s.Name(), p.called())
	}
	if !p.signedInFor(t) {
		return fault.New(fault.Forbidden, "provider.not_fresh", s.Name())
	}
	s.confirmed.Put(t.visitor.Session, true, ConfirmationLife)
	return nil
}

// logFailure tells the admin, who is seldom the one that sees the page.
func (s *Service) logFailure(step string, err error) { s.deps.Log.Warn(step, "cause", err) }
