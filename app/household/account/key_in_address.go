package account

import (
	"errors"
	"net/netip"

	"zaehlwerk/app/base/fault"
)

// An addressKind is a kind of address that holds a key. Addresses are read off walls and
// kept by browsers and apps, so each takes the one level that can do no more than it needs.
type addressKind struct {
	level               Level
	unknown, wrongLevel error
}

var (
	displayAddress = addressKind{
		LevelCounters,
		fault.New(fault.Unauthenticated, "display.bad_link"), fault.New(fault.Forbidden, "display.wrong_level"),
	}
	calendarAddress = addressKind{
		LevelCalendar,
		fault.New(fault.Unauthenticated, "calendar.bad_link"), fault.New(fault.Forbidden, "calendar.wrong_level"),
	}
)

// DisplayOwner returns whose numbers a display with this token shows.
func (s *Service) DisplayOwner(from netip.Addr, token string) (User, error) {
	return s.addressOwner(displayAddress, from, token)
}

// CalendarOwner returns whose deadlines a calendar with this token holds.
func (s *Service) CalendarOwner(from netip.Addr, token string) (User, error) {
	return s.addressOwner(calendarAddress, from, token)
}

// addressOwner saves only a key's first use since the start, so that asking for years writes nothing.
func (s *Service) addressOwner(kind addressKind, from netip.Addr, token string) (User, error) {
	key, err := s.findKey(from, token)
	switch {
	case errors.Is(err, errBadKey):
		return User{}, kind.unknown
	case err != nil:
		return User{}, err
	case key.Level != kind.level:
		return User{}, kind.wrongLevel
	}
	if _, seenBefore := s.addressUse.Load(key.ID); !seenBefore {
		s.keyUse.Store(key.ID, s.db.Now())
	}
	s.addressUse.Store(key.ID, s.db.Now())
	return key.owner, nil
}
