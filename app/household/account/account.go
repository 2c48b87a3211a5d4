// Package account knows the people of the household, with their passwords,
// sessions, one-time links and API keys, and the groups that they form.
//
// A group is an account that nobody signs in to. It owns what a person can own,
// and its members act for it: see [Actor].
package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"net/netip"
	"sync/atomic"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/limit"
	"zaehlwerk/app/base/memory"
	"zaehlwerk/app/transport/mail"
)

// User is an account: a person's, or a group's.
type User struct {
	ID    db.ID
	Name  string
	Email string
	// IsGroup is true for an account that nobody signs in to.
	IsGroup bool
	// Admin is the right to use the Werkbank. It is false for an admin who
	// calls with a key of a lower level.
	Admin bool
	// Invited is true until the user has a way in: a password or an identity.
	Invited  bool
	Identity Identity
	// ProviderOnly is true for a user who has an identity and no password.
	ProviderOnly bool
	// ZoneName and Language are the user's choice, or empty.
	ZoneName     string
	Language     i18n.Language
	SeenLanguage i18n.Language
	Created      time.Time
}

const userColumns = `users.id, users.name, email, is_group, admin,
	password_hash = '' AND identity_issuer = '' AND NOT is_group, password_hash = '' AND identity_issuer != '',
	identity_issuer, identity_subject, identity_name,
	zone, language, seen_language, users.created_at`

func (u *User) fields() []any {
	return []any{
		&u.ID, &u.Name, &u.Email, &u.IsGroup, &u.Admin, &u.Invited, &u.ProviderOnly,
		&u.Identity.Issuer, &u.Identity.Subject, &u.Identity.Name,
		&u.ZoneName, &u.Language, &u.SeenLanguage, db.Time(&u.Created),
	}
}

// A person's own page, and what the paths of all groups start with.
const (
	ProfilePage = "/profil"
	GroupsPage  = "/gruppen"
)

// Home is the path of the account's page, below which its sources and webhooks have theirs.
func (u User) Home() string {
	if u.IsGroup {
		return GroupHome(u.ID)
	}
	return ProfilePage
}

// GroupHome is [User.Home] for a group's id.
func GroupHome(group db.ID) string { return GroupsPage + "/" + group.String() }

// Speaks returns the language for messages outside the browser.
func (u User) Speaks() i18n.Language { return cmp.Or(u.Language, u.SeenLanguage, i18n.German) }

// Service manages the accounts.
type Service struct {
	db     *db.DB
	outbox *mail.Outbox
	zone   *time.Location

	rescue     rescue
	setupHash  atomic.Pointer[[]byte]
	keyUse     memory.Map[db.ID, time.Time] // until SaveKeyUse
	addressUse memory.Map[db.ID, time.Time] // never saved

	zoneChanged, partsChanged, deleting listeners[User]
	signedOut                           listeners[User]
	keyRevoked                          listeners[db.ID]
	left                                listeners[Actor]

	tieLists []func(db.Querier) (Ties, error)
	tiesCut  func(*db.Tx, Actor, Ties) error

	passwordTries *tries
	badKeys       *limit.PerMinute[netip.Addr]
	resetRequests *limit.PerMinute[db.ID]
}

// New makes the service. zone is the time zone of users who chose none.
func New(database *db.DB, outbox *mail.Outbox, zone *time.Location) *Service {
	return &Service{
		db: database, outbox: outbox, zone: zone,
		passwordTries: newTries(), badKeys: limit.New[netip.Addr](20), resetRequests: limit.New[db.ID](1),
	}
}

// Get returns a person or a group by id.
func Get(q db.Querier, id db.ID) (User, error) {
	return db.One(q, (*User).fields, `SELECT `+userColumns+` FROM users WHERE id = ?`, id)
}

// getPerson is Get for what makes no sense for a group.
func getPerson(q db.Querier, id db.ID) (User, error) {
	return db.One(q, (*User).fields, `SELECT `+userColumns+` FROM users WHERE id = ? AND NOT is_group`, id)
}

// Prune drops expired sessions and links.
func (s *Service) Prune(_ context.Context, now time.Time) error {
	return s.db.Write(func(tx *db.Tx) error {
		if err := tx.Exec(`DELETE FROM sessions WHERE expires_at < ?`, now); err != nil {
			return err
		}
		return tx.Exec(`DELETE FROM password_links WHERE expires_at < ?`, now)
	})
}

// Tokens are random enough to need no slow hash.
func newToken() string { return rand.Text() }

func hashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
