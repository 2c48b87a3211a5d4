package account

import "zaehlwerk/app/base/db"

// listeners run in the transaction of a change, so what follows from it commits with it.
type listeners[T any] []func(*db.Tx, T) error

func (all listeners[T]) call(tx *db.Tx, subject T) error {
	for _, listener := range all {
		if err := listener(tx, subject); err != nil {
			return err
		}
	}
	return nil
}

// OnZoneChange has fn called once an account has another time zone.
func (s *Service) OnZoneChange(fn func(*db.Tx, User) error) {
	s.zoneChanged = append(s.zoneChanged, fn)
}

// OnPartsChange has fn called for an account whose [Parts] may have changed:
// someone has joined or left a group, or has begun or ceased to count in it.
func (s *Service) OnPartsChange(fn func(*db.Tx, User) error) {
	s.partsChanged = append(s.partsChanged, fn)
}

// OnLeave has fn called once a person is no longer a member of the owner, also
// when either is about to be deleted.
func (s *Service) OnLeave(fn func(*db.Tx, Actor) error) { s.left = append(s.left, fn) }

// OnDelete has fn called just before an account and its rows are deleted.
func (s *Service) OnDelete(fn func(*db.Tx, User) error) { s.deleting = append(s.deleting, fn) }

// OnSignOutEverywhere has fn called once all of a person's sessions have ended, as by a new password.
func (s *Service) OnSignOutEverywhere(fn func(*db.Tx, User) error) {
	s.signedOut = append(s.signedOut, fn)
}

// OnRevoke has fn called once an account's API key was revoked by hand.
func (s *Service) OnRevoke(fn func(tx *db.Tx, key db.ID) error) {
	s.keyRevoked = append(s.keyRevoked, fn)
}
