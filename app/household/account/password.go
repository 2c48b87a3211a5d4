package account

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"net/netip"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/audit"
)

const (
	// MinPassword is the shortest password, in characters.
	MinPassword = 8
	maxPassword = 200

	actionPassword audit.Action = "passwort.geaendert"

	argonParameters = "$argon2id$v=19$m=19456,t=2,p=1$"
)

var (
	errWrongPassword = fault.New(fault.Unauthenticated, "account.wrong_password")
	errTooManyTries  = fault.New(fault.TooOften, "account.too_many_tries")

	// hashing lets one hash run at a time: each takes 19 MiB.
	hashing sync.Mutex
)

func hashPassword(password string, salt []byte) string {
	hashing.Lock()
	defer hashing.Unlock()
	defer debug.FreeOSMemory()
	// A phone's keyboard adds a space after a word, and spells umlauts its own way.
	key := argon2.IDKey([]byte(norm.NFC.String(input.Trim(password))), salt, 2, 19456, 1, 32)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("%s%s$%s", argonParameters, encode(salt), encode(key))
}

func hashNewPassword(password string) (string, error) {
	password, err := input.Required("passwort", password, maxPassword)
	if err != nil {
		return "", err
	}
	if utf8.RuneCountInString(password) < MinPassword {
		return "", fault.Field("passwort", "account.short_password", strconv.Itoa(MinPassword))
	}
	return hashPassword(password, []byte(rand.Text())), nil
}

// CheckPassword returns the user if name and password fit. It takes as long
// for an unknown name as for a wrong password.
func (s *Service) CheckPassword(from netip.Addr, name, password string) (User, error) {
	who := caller{from, sha256.Sum256([]byte(input.Fold(name)))}
	if !s.passwordTries.Allow(who) {
		return User{}, errTooManyTries
	}
	stored, _, err := db.Find(s.db, db.Column[string], `SELECT password_hash FROM users WHERE folded_name = ?`, input.Fold(name))
	if err != nil {
		return User{}, err
	}
	encodedSalt, _, _ := strings.Cut(strings.TrimPrefix(stored, argonParameters), "$")
	salt, _ := base64.RawStdEncoding.DecodeString(encodedSalt) // a bad salt matches nothing
	if subtle.ConstantTimeCompare([]byte(hashPassword(password, salt)), []byte(stored)) != 1 {
		return User{}, errWrongPassword
	}
	s.passwordTries.Reset(who)
	return s.Named(name)
}

// Confirm asks a signed-in user for their password again. field is where it was typed.
func (s *Service) Confirm(from netip.Addr, user User, field, password string) error {
	_, err := s.CheckPassword(from, user.Name, password)
	if fault.Is(err, fault.Unauthenticated) {
		return fault.Field(field, "account.wrong_own_password")
	}
	return err
}

// SetPassword replaces a user's password and ends their sessions and links.
func (s *Service) SetPassword(actor string, user User, password string) error {
	hash, err := hashNewPassword(password)
	if err != nil {
		return err
	}
	return s.db.Write(func(tx *db.Tx) error { return storePassword(tx, actor, user, hash) })
}

func storePassword(tx *db.Tx, actor string, user User, hash string) error {
	if err := tx.Change(`UPDATE users SET password_hash = ? WHERE id = ? AND NOT is_group`, hash, user.ID); err != nil {
		return err
	}
	if err := tx.Exec(`DELETE FROM sessions WHERE user_id = ?`, user.ID); err != nil {
		return err
	}
	if err := tx.Exec(`DELETE FROM password_links WHERE user_id = ?`, user.ID); err != nil {
		return err
	}
	return audit.Record(tx, actor, actionPassword, user.Name)
}
