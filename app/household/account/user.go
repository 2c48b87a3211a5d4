package account

import (
	"strings"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/transport/mail"
)

const (
	actionCreated  audit.Action = "benutzer.angelegt"
	actionDeleted  audit.Action = "benutzer.geloescht"
	actionPromoted audit.Action = "benutzer.befoerdert"
	actionDemoted  audit.Action = "benutzer.herabgestuft"

	maxEmail = 254
)

// Draft is a new account.
type Draft struct {
	Name, Email string
	Admin       bool
}

// Create adds a user who can sign in with the password.
func (s *Service) Create(actor string, draft Draft, password string) (User, error) {
	hash, err := hashNewPassword(password)
	if err != nil {
		return User{}, err
	}
	return db.WriteAndReturn(s.db, func(tx *db.Tx) (User, error) { return insertUser(tx, actor, draft, hash) })
}

func insertUser(tx *db.Tx, actor string, draft Draft, passwordHash string) (User, error) {
	name, err := freeName(tx, draft.Name, 0)
	if err != nil {
		return User{}, err
	}
	email, err := parseEmail(draft.Email)
	if err != nil {
		return User{}, err
	}
	id, err := tx.Insert(`INSERT INTO users
		(name, folded_name, email, admin, password_hash, zone, language, seen_language, created_at)
		VALUES (?, ?, ?, ?, ?, '', '', '', ?)`, name, input.Fold(name), email, draft.Admin, passwordHash, tx.Now)
	if err != nil {
		return User{}, err
	}
	if err := audit.Record(tx, actor, actionCreated, name); err != nil {
		return User{}, err
	}
	return Get(tx, id)
}

// freeName cleans a name that no account but self, which may be zero, has.
func freeName(q db.Querier, raw string, self db.ID) (string, error) {
	name, err := input.Required("name", raw, input.MaxName)
	if err != nil {
		return "", err
	}
	if strings.Contains(name, ":") {
		return "", fault.Field("name", "account.name_colon")
	}
	if audit.Reserves(name) {
		return "", fault.Field("name", "account.name_reserved", name)
	}
	holder, taken, err := db.Find(q, db.Column[db.ID], `SELECT id FROM users WHERE folded_name = ?`, input.Fold(name))
	if taken && holder != self {
		return "", &fault.Error{Kind: fault.Conflict, Field: "name", Message: i18n.M("account.name_taken", name)}
	}
	return name, err
}

func parseEmail(raw string) (string, error) {
	text, err := input.Optional("email", input.Unquote(raw), maxEmail)
	if err != nil || text == "" {
		return "", err
	}
	address, ok := mail.ParseAddress(text)
	if !ok {
		return "", fault.Field("email", "account.bad_email")
	}
	return address.Address, nil
}

// Named finds a person or a group by name, whatever its letter case.
func (s *Service) Named(name string) (User, error) { return byName(s.db, name) }

func byName(q db.Querier, name string) (User, error) {
	user, found, err := db.Find(q, (*User).fields,
		`SELECT `+userColumns+` FROM users WHERE folded_name = ?`, input.Fold(name))
	if err == nil && !found {
		err = fault.New(fault.NotFound, "account.unknown", input.Excerpt(name))
	}
	return user, err
}

// PersonNamed is Named for what makes no sense for a group.
func (s *Service) PersonNamed(name string) (User, error) { return personNamed(s.db, name) }

func personNamed(q db.Querier, name string) (User, error) {
	user, err := byName(q, name)
	if user.IsGroup {
		return User{}, fault.New(fault.NotFound, "group.no_person", user.Name)
	}
	return user, err
}

// List returns all people by name.
func (s *Service) List() ([]User, error) {
	return db.All(s.db, (*User).fields, `SELECT `+userColumns+` FROM users WHERE NOT is_group ORDER BY folded_name`)
}

// Names returns the name of every person and group.
func (s *Service) Names() (map[db.ID]string, error) {
	names := map[db.ID]string{}
	return names, db.Each(s.db, (*User).fields, func(u User) error {
		names[u.ID] = u.Name
		return nil
	}, `SELECT `+userColumns+` FROM users`)
}

// LinkHolders returns the users who have an invitation or a password link that still works.
func (s *Service) LinkHolders() ([]db.ID, error) {
	return db.All(s.db, db.Column[db.ID], `SELECT user_id FROM password_links WHERE expires_at > ?`, s.db.Now())
}

// Admins returns the admins.
func Admins(q db.Querier) ([]User, error) {
	return db.All(q, (*User).fields, `SELECT `+userColumns+` FROM users WHERE admin`)
}

// SetAdmin gives or takes the admin role.
func (s *Service) SetAdmin(actor string, id db.ID, admin bool) error {
	action := actionDemoted
	if admin {
		action = actionPromoted
	}
	return s.db.Write(func(tx *db.Tx) error {
		user, err := getPerson(tx, id)
		if err != nil {
			return err
		}
		if !admin {
			if err := keepAnAdmin(tx, user); err != nil {
				return err
			}
		}
		if err := tx.Exec(`UPDATE users SET admin = ? WHERE id = ?`, admin, id); err != nil {
			return err
		}
		return audit.Record(tx, actor, action, user.Name)
	})
}

// Delete takes a person out of their groups, and removes them and everything of theirs.
func (s *Service) Delete(actor string, id db.ID) error {
	return s.db.Write(func(tx *db.Tx) error {
		user, err := getPerson(tx, id)
		if err != nil {
			return err
		}
		if err := keepAnAdmin(tx, user); err != nil {
			return err
		}
		groups, err := GroupsOf(tx, id)
		if err != nil {
			return err
		}
		for _, group := range groups {
			if err := s.leave(tx, actor, group, user); err != nil {
				return err
			}
		}
		return s.remove(tx, actor, actionDeleted, user)
	})
}

func (s *Service) remove(tx *db.Tx, actor string, action audit.Action, account User) error {
	if err := s.deleting.call(tx, account); err != nil {
		return err
	}
	if err := tx.Exec(`DELETE FROM users WHERE id = ?`, account.ID); err != nil {
		return err
	}
	if err := tx.Scrub(); err != nil {
		return err
	}
	return audit.Record(tx, actor, action, account.Name)
}

// IsLastAdmin reports whether the user can be neither deleted nor demoted.
func (s *Service) IsLastAdmin(user User) (bool, error) { return isLastAdmin(s.db, user) }

func isLastAdmin(q db.Querier, user User) (bool, error) {
	others, err := db.Value[int](q, `SELECT count(*) FROM users
		WHERE admin AND (password_hash != '' OR identity_issuer != '' OR ?) AND id != ?`, user.Invited, user.ID)
	return user.Admin && others == 0, err
}

// keepAnAdmin fails if no admin could sign in without the user.
func keepAnAdmin(q db.Querier, user User) error {
	last, err := isLastAdmin(q, user)
	if err == nil && last {
		return fault.New(fault.Conflict, "account.last_admin")
	}
	return err
}
