package account

import (
	"net/netip"
	"strconv"
	"unicode/utf8"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/audit"
)

const (
	// MinPassword is the shortest password, in characters.
	MinPassword = 8
	maxPassword = 200
)

var (
	errWrongPassword = fault.New(fault.Unauthenticated, "account.wrong_password")
	errTooManyTries  = fault.New(fault.TooOften, "account.too_many_tries")
)

func hashNewPassword(password string) (string, error) {
	password, err := input.Password("passwort", password, maxPassword)
	if err != nil {
		return "", err
	}
	if utf8.RuneCountInString(password) < MinPassword {
		return "", fault.Field("passwort", "account.short_password", strconv.Itoa(MinPassword))
	}
	return hashPassword(password), nil
}

// CheckPassword returns the user if name and password fit. It takes as long
// for an unknown name as for a wrong password.
func (s *Service) CheckPassword(from netip.Addr, name, password string) (User, error) {
	stored, _, err := db.Find(s.db, db.Column[string],
		`SELECT password_hash FROM users WHERE folded_name = ?`, input.Fold(name))
	if err != nil {
		return User{}, err
	}
	if err := s.passwordTries.run(from, name, func() bool { return matches(stored, password) }); err != nil {
		return User{}, err
	}
	if made, _ := costAndSalt(stored); made != currentCost {
		s.rehash(stored, password)
	}
	return s.Named(name)
}

// rehash brings a hash to the current cost, which needs the password.
func (s *Service) rehash(stored, password string) {
	fresh := hashPassword(password)
	_ = s.db.Write(func(tx *db.Tx) error { // the old hash still works, and the next sign-in tries again
		return tx.Exec(`UPDATE users SET password_hash = ? WHERE password_hash = ?`, fresh, stored)
	})
}

// Confirm asks a signed-in user for their password again. field is where it was typed.
func (s *Service) Confirm(from netip.Addr, user User, field, password string) error {
	_, err := s.CheckPassword(from, user.Name, password)
	if fault.Is(err, fault.Unauthenticated) {
		return fault.Field(field, "account.wrong_own_password")
	}
	return err
}

// ChangePassword replaces the password of a user who has proved who they are, and ends their sessions and links.
func (s *Service) ChangePassword(user User, password string) error {
	hash, err := hashNewPassword(password)
	if err != nil {
		return err
	}
	return s.db.Write(func(tx *db.Tx) error { return s.storePassword(tx, user.Name, user, hash) })
}

// ResetPassword is ChangePassword for a user who is locked out. It also unlinks
// their identity, which may be that of whoever has taken the account over.
func (s *Service) ResetPassword(actor string, user User, password string) error {
	hash, err := hashNewPassword(password)
	if err != nil {
		return err
	}
	return s.db.Write(func(tx *db.Tx) error { return s.resetPassword(tx, actor, user, hash) })
}

func (s *Service) resetPassword(tx *db.Tx, actor string, user User, hash string) error {
	if err := s.storePassword(tx, actor, user, hash); err != nil {
		return err
	}
	return s.unlinkIdentity(tx, actor, user.ID)
}

func (s *Service) storePassword(tx *db.Tx, actor string, user User, hash string) error {
	err := tx.Change(`UPDATE users SET password_hash = ? WHERE id = ? AND NOT is_group`, hash, user.ID)
	if err != nil {
		return err
	}
	if err := s.endSessions(tx, user); err != nil {
		return err
	}
	if err := endLinks(tx, user.ID); err != nil {
		return err
	}
	return audit.Record(tx, actor, audit.PasswordSet, user.Name)
}

func (s *Service) endSessions(tx *db.Tx, user User) error {
	if err := tx.Exec(`DELETE FROM sessions WHERE user_id = ?`, user.ID); err != nil {
		return err
	}
	return s.signedOut.call(tx, user)
}
