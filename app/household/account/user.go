package account

import (
	netmail "net/mail"
	"strings"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/audit"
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
	name, err := input.Required("name", draft.Name, input.MaxName)
	if err != nil {
		return User{}, err
	}
	if strings.Contains(name, ":") {
		return User{}, fault.Field("name", "account.name_colon")
	}
	email, err := parseEmail(draft.Email)
	if err != nil {
		return User{}, err
	}
	if _, err := byName(tx, name); err == nil {
		return User{}, &fault.Error{Kind: fault.Conflict, Field: "name", Message: i18n.M("account.name_taken", name)}
	}
	id, err := tx.Insert(`INSERT INTO users (name, folded_name, email, admin, password_hash, zone, language, seen_language, created_at)
		VALUES (?, ?, ?, ?, ?, '', '', '', ?)`, name, input.Fold(name), email, draft.Admin, passwordHash, tx.Now)
	if err != nil {
		return User{}, err
	}
	if err := audit.Record(tx, actor, actionCreated, name); err != nil {
		return User{}, err
	}
	return Get(tx, id)
}

func parseEmail(raw string) (string, error) {
	text, err := input.Optional("email", input.Unquote(raw), maxEmail)
	if err != nil || text == "" {
		return "", err
	}
	address, err := netmail.ParseAddress(strings.TrimPrefix(text, "mailto:"))
	if err != nil {
		return "", fault.Field("email", "account.bad_email")
	}
	return address.Address, nil
}

// Named finds a user by name, whatever its letter case.
func (s *Service) Named(name string) (User, error) { return byName(s.db, name) }

func byName(q db.Querier, name string) (User, error) {
	user, found, err := db.Find(q, (*User).fields, `SELECT `+userColumns+` FROM users WHERE folded_name = ?`, input.Fold(name))
	if err == nil && !found {
		err = fault.New(fault.NotFound, "account.unknown", input.Excerpt(name))
	}
	return user, err
}

// List returns all users by name.
func (s *Service) List() ([]User, error) {
	return db.All(s.db, (*User).fields, `SELECT `+userColumns+` FROM users ORDER BY folded_name`)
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
	return s.alter(actor, id, action, admin, `UPDATE users SET admin = ? WHERE id = ?`, admin, id)
}

// Delete removes a user and everything of theirs.
func (s *Service) Delete(actor string, id db.ID) error {
	return s.alter(actor, id, actionDeleted, false, `DELETE FROM users WHERE id = ?`, id)
}

// IsLastAdmin reports whether the user can be neither deleted nor demoted.
func (s *Service) IsLastAdmin(user User) (bool, error) { return isLastAdmin(s.db, user) }

func isLastAdmin(q db.Querier, user User) (bool, error) {
	others, err := db.Value[int](q, `SELECT count(*) FROM users WHERE admin AND (password_hash != '' OR ?) AND id != ?`, user.Invited, user.ID)
	return user.Admin && others == 0, err
}

// alter changes a user, unless that would leave no admin who can sign in.
func (s *Service) alter(actor string, id db.ID, action audit.Action, staysAdmin bool, statement string, args ...any) error {
	return s.db.Write(func(tx *db.Tx) error {
		user, err := Get(tx, id)
		if err != nil {
			return err
		}
		if last, err := isLastAdmin(tx, user); err != nil {
			return err
		} else if last && !staysAdmin {
			return fault.New(fault.Conflict, "account.last_admin")
		}
		if err := tx.Exec(statement, args...); err != nil {
			return err
		}
		return audit.Record(tx, actor, action, user.Name)
	})
}
