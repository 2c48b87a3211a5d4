package account

import (
	"slices"
	"sync/atomic"

	"zaehlwerk/app/base/memory"
)

// rescue is how admins get in while the database is damaged and takes no writes.
type rescue struct {
	// sessions are those that began meanwhile, by the hash of their token. One that has ended has the zero User.
	sessions memory.Map[string, User]
	link     atomic.Pointer[string] // its token
}

// RescueLink returns the path of a one-time page that restores a backup, if the
// damage leaves no admin who could sign in with a password. Otherwise it is empty.
func (s *Service) RescueLink() string {
	admins, err := Admins(s.db)
	hasPassword := func(admin User) bool { return !admin.Invited && !admin.ProviderOnly }
	if err == nil && s.db.IsSound("users") && slices.ContainsFunc(admins, hasPassword) {
		return ""
	}
	s.rescue.link.CompareAndSwap(nil, new(newToken()))
	return SetupPage + *s.rescue.link.Load()
}

// EndRescue ends the link and the sessions from the time of the damage.
func (s *Service) EndRescue() {
	s.rescue.link.Store(nil)
	s.rescue.sessions.Clear()
}
