package account

import (
	"cmp"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/maintenance"
)

const (
	actionLinked   audit.Action = "anbieter.verknuepft"
	actionUnlinked audit.Action = "anbieter.getrennt"
)

var (
	errLinkedAlready = fault.New(fault.Conflict, "identity.linked_already")
	errLastWayIn     = fault.New(fault.Conflict, "identity.last_way_in")
	errLookalike     = fault.New(fault.Conflict, "identity.lookalike")
	errNoAdminYet    = fault.New(fault.Conflict, "signin.no_account")
)

// Identity is who a person is at a provider. An account has at most one.
//
// Only issuer and subject find an account. At many providers people choose their
// own name and address, so those would let anyone into anyone's account.
type Identity struct {
	Issuer, Subject string
	// Name is what the provider called the person when the link was made.
	Name string
}

// IsZero reports whether there is no identity.
func (i Identity) IsZero() bool { return i.Issuer == "" }

// Is reports whether both are the same person at the same provider.
func (i Identity) Is(other Identity) bool {
	return i.Issuer == other.Issuer && i.Subject == other.Subject
}

// ByIdentity returns the user whom an identity signs in, if there is one.
func (s *Service) ByIdentity(identity Identity) (User, bool, error) {
	return byIdentity(s.db, identity)
}

func byIdentity(q db.Querier, identity Identity) (User, bool, error) {
	return db.Find(q, (*User).fields, `SELECT `+userColumns+` FROM users
		WHERE identity_issuer != '' AND identity_issuer = ? AND identity_subject = ?`,
		identity.Issuer, identity.Subject)
}

// LinkIdentity lets an identity sign the user in. It replaces only a link to an earlier provider.
func (s *Service) LinkIdentity(user User, identity Identity) error {
	return s.db.Write(func(tx *db.Tx) error { return linkIdentity(tx, user.ID, identity) })
}

func linkIdentity(tx *db.Tx, id db.ID, identity Identity) error {
	user, err := getPerson(tx, id)
	if err != nil {
		return err
	}
	_, taken, err := byIdentity(tx, identity)
	switch {
	case err != nil:
		return err
	case user.Identity.Issuer == identity.Issuer:
		return errLinkedAlready
	case taken:
		return fault.New(fault.Conflict, "identity.taken", cmp.Or(identity.Name, identity.Subject))
	}
	if err := storeIdentity(tx, id, identity); err != nil {
		return err
	}
	return audit.Record(tx, user.Name, actionLinked, user.Name)
}

func storeIdentity(tx *db.Tx, id db.ID, identity Identity) error {
	return tx.Change(`UPDATE users SET identity_issuer = ?, identity_subject = ?, identity_name = ? WHERE id = ?`,
		identity.Issuer, identity.Subject, identity.Name, id)
}

// UnlinkIdentity leaves a user with their password alone. It ends their
// sessions, since the identity may have begun them.
func (s *Service) UnlinkIdentity(user User) error {
	return s.db.Write(func(tx *db.Tx) error { return s.unlinkIdentity(tx, user.Name, user.ID) })
}

func (s *Service) unlinkIdentity(tx *db.Tx, actor string, id db.ID) error {
	user, err := getPerson(tx, id)
	if err != nil || user.Identity.IsZero() {
		return err
	}
	if user.ProviderOnly {
		return errLastWayIn
	}
	if err := storeIdentity(tx, id, Identity{}); err != nil {
		return err
	}
	if err := s.endSessions(tx, user); err != nil {
		return err
	}
	return audit.Record(tx, actor, actionUnlinked, user.Name)
}

// Invitee returns the user whom a token invites. A link that resets a password invites nobody.
func (s *Service) Invitee(token string) (User, error) { return invitee(s.db, token, s.db.Now()) }

func invitee(q db.Querier, token string, now time.Time) (User, error) {
	user, err := linkOwner(q, token, now)
	if err == nil && !user.Invited {
		return User{}, errBadLink
	}
	return user, err
}

// RedeemWithIdentity takes up an invitation with an identity in place of a password.
func (s *Service) RedeemWithIdentity(token string, identity Identity, browserZone string) (User, error) {
	return db.WriteAndReturn(s.db, func(tx *db.Tx) (User, error) {
		user, err := invitee(tx, token, tx.Now)
		if err != nil {
			return User{}, err
		}
		return s.admit(tx, user, identity, browserZone)
	})
}

// CreateWithIdentity adds a user, never an admin, for an identity that has none.
// Someone who seems to have an account already is refused, and can link that one.
func (s *Service) CreateWithIdentity(identity Identity, email, browserZone string) (User, error) {
	email, _ = parseEmail(email) // an unusable one is left out: the person did not type it
	return db.WriteAndReturn(s.db, func(tx *db.Tx) (User, error) {
		if err := mayCreate(tx, email); err != nil {
			return User{}, err
		}
		user, err := insertUser(tx, audit.System, Draft{Name: identity.Name, Email: email}, "")
		if fault.Is(err, fault.Conflict) {
			return User{}, errLookalike
		}
		if fault.Is(err, fault.Invalid) {
			message := i18n.M("identity.bad_name", identity.Name).Then(fault.Of(err).Message)
			return User{}, fault.At("", message)
		}
		if err != nil {
			return User{}, err
		}
		return s.admit(tx, user, identity, browserZone)
	})
}

func mayCreate(tx *db.Tx, email string) error {
	if err := maintenance.Refuse(tx); err != nil {
		return err
	}
	isEmpty, err := empty(tx)
	if err != nil {
		return err
	}
	if isEmpty { // the first account would end the setup link, and leave nobody to be admin
		return errNoAdminYet
	}
	taken, err := db.Value[bool](tx,
		`SELECT EXISTS (SELECT 1 FROM users WHERE email != '' AND lower(email) = lower(?))`, email)
	if taken {
		return errLookalike
	}
	return err
}

// admit makes an identity the first way into an account.
func (s *Service) admit(tx *db.Tx, user User, identity Identity, browserZone string) (User, error) {
	if err := linkIdentity(tx, user.ID, identity); err != nil {
		return User{}, err
	}
	if err := endLinks(tx, user.ID); err != nil {
		return User{}, err
	}
	if err := s.adoptZone(tx, user, browserZone); err != nil {
		return User{}, err
	}
	return Get(tx, user.ID)
}
