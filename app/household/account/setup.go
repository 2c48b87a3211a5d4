package account

import (
	"crypto/subtle"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// SetupPage is where the token of a first start creates the first admin.
const SetupPage = "/einrichten/"

var errBadSetupLink = fault.New(fault.NotFound, "account.bad_setup_link")

// Empty reports whether there is no account yet.
func (s *Service) Empty() (bool, error) { return empty(s.db) }

func empty(q db.Querier) (bool, error) {
	return db.Value[bool](q, `SELECT NOT EXISTS (SELECT 1 FROM users)`)
}

// NewSetupLink returns the path of the first-run page. It lives in memory, so
// each start makes a new one.
func (s *Service) NewSetupLink() string {
	token := newToken()
	s.setupHash.Store(new(hashToken(token)))
	return SetupPage + token
}

// CheckSetup fails unless token is this start's and there is no account yet, or is that of the [Service.RescueLink].
func (s *Service) CheckSetup(token string) error {
	if link := s.rescue.link.Load(); link != nil && subtle.ConstantTimeCompare([]byte(*link), []byte(token)) == 1 {
		return nil
	}
	return s.checkSetup(s.db, token)
}

func (s *Service) checkSetup(q db.Querier, token string) error {
	isEmpty, err := empty(q)
	if err != nil {
		return err
	}
	hash := s.setupHash.Load()
	if !isEmpty || hash == nil || subtle.ConstantTimeCompare(*hash, hashToken(token)) != 1 {
		return errBadSetupLink
	}
	return nil
}

// Setup creates the first admin.
func (s *Service) Setup(token string, draft Draft, password, browserZone string) (User, error) {
	if err := s.CheckSetup(token); err != nil {
		return User{}, err // before the costly hash
	}
	hash, err := hashNewPassword(password)
	if err != nil {
		return User{}, err
	}
	draft.Admin = true
	return db.WriteAndReturn(s.db, func(tx *db.Tx) (User, error) {
		if err := s.checkSetup(tx, token); err != nil {
			return User{}, err
		}
		user, err := insertUser(tx, input.Trim(draft.Name), draft, hash)
		if err != nil {
			return User{}, err
		}
		return user, s.adoptZone(tx, user, browserZone)
	})
}
