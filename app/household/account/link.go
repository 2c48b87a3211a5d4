package account

import (
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/maintenance"
	"zaehlwerk/app/transport/mail"
)

const (
	// LinkPage is where a token sets a password.
	LinkPage = "/passwort/"

	handedLinkLife    = 7 * 24 * time.Hour
	requestedLinkLife = time.Hour

	actionLink audit.Action = "passwort.link"
)

var errBadLink = fault.New(fault.NotFound, "account.bad_link")

// Link is a one-time link with which a user sets their password.
type Link struct {
	User   User
	Path   string
	Mailed bool
}

// Invite adds a user without a password, as a member of the groups.
func (s *Service) Invite(actor string, draft Draft, groups ...db.ID) (Link, error) {
	return db.WriteAndReturn(s.db, func(tx *db.Tx) (Link, error) {
		user, err := insertUser(tx, actor, draft, "")
		if err != nil {
			return Link{}, err
		}
		for _, id := range groups {
			group, err := GetGroup(tx, id)
			if err != nil {
				return Link{}, err
			}
			if err := s.join(tx, actor, group.User, user); err != nil {
				return Link{}, err
			}
		}
		return s.issueLink(tx, user, handedLinkLife, "account.mail.invitation")
	})
}

// NewLink replaces a user's links by a new one. Their password works until it is used.
func (s *Service) NewLink(actor string, id db.ID) (Link, error) {
	return db.WriteAndReturn(s.db, func(tx *db.Tx) (Link, error) {
		user, err := getPerson(tx, id)
		if err != nil {
			return Link{}, err
		}
		if err := endLinks(tx, id); err != nil {
			return Link{}, err
		}
		if err := audit.Record(tx, actor, actionLink, user.Name); err != nil {
			return Link{}, err
		}
		if user.Invited {
			return s.issueLink(tx, user, handedLinkLife, "account.mail.invitation")
		}
		return s.issueLink(tx, user, handedLinkLife, "account.mail.reset")
	})
}

// RequestReset mails a link to the users with that name or address. It does not
// tell whether there are any. In maintenance mode the link would expire in the outbox.
//
// Whoever signs in only through a provider gets none: a mailbox must not get
// round the provider's second factor, or its having shut them out.
func (s *Service) RequestReset(nameOrEmail string) error {
	return s.db.Write(func(tx *db.Tx) error {
		if err := maintenance.Refuse(tx); err != nil {
			return err
		}
		users, err := db.All(tx, (*User).fields, `SELECT `+userColumns+` FROM users
			WHERE email != '' AND ? IN (folded_name, lower(email))`, input.Fold(nameOrEmail))
		if err != nil || !s.outbox.Enabled() {
			return err
		}
		for _, user := range users {
			if user.ProviderOnly || !s.resetRequests.Allow(user.ID) {
				continue
			}
			if _, err := s.issueLink(tx, user, requestedLinkLife, "account.mail.forgotten"); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Service) issueLink(tx *db.Tx, user User, life time.Duration, letter string) (Link, error) {
	token := newToken()
	link := Link{User: user, Path: LinkPage + token, Mailed: s.GetsMail(user)}
	if err := tx.Exec(`INSERT INTO password_links (token_hash, user_id, expires_at) VALUES (?, ?, ?)`,
		hashToken(token), user.ID, tx.Now.Add(life)); err != nil {
		return Link{}, err
	}
	return link, s.outbox.Send(tx, user.Recipient(), mail.Letter{
		Subject: i18n.M(letter + ".subject"), Paragraphs: []i18n.Message{i18n.M(letter)}, Path: link.Path,
	})
}

func endLinks(tx *db.Tx, user db.ID) error {
	return tx.Exec(`DELETE FROM password_links WHERE user_id = ?`, user)
}

// LinkOwner returns the user whose password a token may set.
func (s *Service) LinkOwner(token string) (User, error) { return linkOwner(s.db, token, s.db.Now()) }

func linkOwner(q db.Querier, token string, now time.Time) (User, error) {
	user, found, err := db.Find(q, (*User).fields, `SELECT `+userColumns+` FROM password_links
		JOIN users ON users.id = user_id WHERE token_hash = ? AND expires_at > ?`, hashToken(token), now)
	if err == nil && !found {
		err = errBadLink
	}
	return user, err
}

// Redeem uses up a link to reset a password. A new user gets the time zone that their browser names.
func (s *Service) Redeem(token, password, browserZone string) (User, error) {
	if _, err := s.LinkOwner(token); err != nil {
		return User{}, err // before the costly hash
	}
	hash, err := hashNewPassword(password)
	if err != nil {
		return User{}, err
	}
	return db.WriteAndReturn(s.db, func(tx *db.Tx) (User, error) {
		user, err := linkOwner(tx, token, tx.Now)
		if err != nil {
			return User{}, err
		}
		if err := s.adoptZone(tx, user, browserZone); err != nil {
			return User{}, err
		}
		return user, s.resetPassword(tx, user.Name, user, hash)
	})
}
