package account

import (
	"errors"
	"net/netip"

	"zaehlwerk/app/base/fault"
)

var (
	errBadDisplayLink = fault.New(fault.Unauthenticated, "display.bad_link")
	errNoDisplayKey   = fault.New(fault.Forbidden, "display.wrong_level")
)

// OpensDisplay reports whether the key may stand in a display's address. That is read off walls and kept by
// browsers, so a key that can do more than count is refused there.
func (k Key) OpensDisplay() bool { return k.Level == LevelCounters }

// DisplayOwner returns whose numbers a display with this token shows. Of a display's uses only the first since the
// start is saved, so that one left open for years writes nothing.
func (s *Service) DisplayOwner(from netip.Addr, token string) (User, error) {
	key, err := s.findKey(from, token)
	switch {
	case errors.Is(err, errBadKey):
		return User{}, errBadDisplayLink
	case err != nil:
		return User{}, err
	case !key.OpensDisplay():
		return User{}, errNoDisplayKey
	}
	if _, seenBefore := s.displayUse.Load(key.ID); !seenBefore {
		s.keyUse.Store(key.ID, s.db.Now())
	}
	s.displayUse.Store(key.ID, s.db.Now())
	return key.owner, nil
}
