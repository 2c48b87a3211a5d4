package account

import (
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
)

const (
	// sessionLife is how long a session outlasts its last use, to within sessionRenewal.
	sessionLife    = 30 * 24 * time.Hour
	sessionRenewal = 24 * time.Hour
)

var errSignedOut = fault.New(fault.Unauthenticated, "account.signed_out")

// StartSession signs a user in and returns the token for the cookie.
// browser is the language that their browser asks for. That of the first sign-in
// is kept for messages, which a visit from a borrowed computer must not change.
func (s *Service) StartSession(user User, browser i18n.Language) (string, error) {
	token := newToken()
	if s.db.Damage() != nil {
		s.rescue.sessions.Store(string(hashToken(token)), user)
		return token, nil
	}
	return token, s.db.Write(func(tx *db.Tx) error {
		err := tx.Change(`UPDATE users SET seen_language = iif(seen_language = '', ?, seen_language)
			WHERE id = ? AND NOT is_group`, string(browser), user.ID)
		if err != nil {
			return err
		}
		return tx.Exec(`INSERT INTO sessions (token_hash, user_id, expires_at) VALUES (?, ?, ?)`,
			hashToken(token), user.ID, tx.Now.Add(sessionLife))
	})
}

// Session returns the user whom a token signs in.
func (s *Service) Session(token string) (User, error) {
	if user, ok := s.rescue.sessions.Load(string(hashToken(token))); ok {
		if user.ID == 0 {
			return user, errSignedOut
		}
		return user, nil
	}
	type session struct {
		user    User
		expires time.Time
	}
	now := s.db.Now()
	found, ok, err := db.Find(s.db, func(r *session) []any { return append(r.user.fields(), db.Time(&r.expires)) },
		`SELECT `+userColumns+`, expires_at FROM sessions JOIN users ON users.id = user_id
		WHERE token_hash = ? AND expires_at > ?`, hashToken(token), now)
	if err != nil && !db.IsDamage(err) { // a session that is lost must not block the sign-in page
		return User{}, err
	}
	if !ok {
		return User{}, errSignedOut
	}
	if found.expires.Sub(now) < sessionLife-sessionRenewal {
		_ = s.db.Write(func(tx *db.Tx) error { // with a full disk, pages must still open
			return tx.Exec(`UPDATE sessions SET expires_at = ? WHERE token_hash = ?`,
				now.Add(sessionLife), hashToken(token))
		})
	}
	return found.user, nil
}

// EndSession signs a token out.
func (s *Service) EndSession(token string) error {
	if s.db.Damage() != nil {
		if _, err := s.Session(token); err == nil { // made-up tokens must take no memory
			s.rescue.sessions.Store(string(hashToken(token)), User{})
		}
		return nil
	}
	return s.db.Write(func(tx *db.Tx) error {
		return tx.Exec(`DELETE FROM sessions WHERE token_hash = ?`, hashToken(token))
	})
}

// Restored ends the sessions and password links of a database that is being
// restored. They may have been ended or used since the backup.
func Restored(tx *db.Tx) error {
	if err := tx.Exec(`DELETE FROM sessions`); err != nil {
		return err
	}
	return tx.Exec(`DELETE FROM password_links`)
}
