package account

import (
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/input"
)

// Zone returns the time zone that an account's days run in.
func (s *Service) Zone(u User) *time.Location {
	zone, err := calendar.ParseZone("", u.ZoneName)
	if err != nil || u.ZoneName == "" {
		return s.zone
	}
	return zone
}

// ZoneOf is Zone for an account's id.
func (s *Service) ZoneOf(q db.Querier, id db.ID) (*time.Location, error) {
	name, err := db.Value[string](q, `SELECT zone FROM users WHERE id = ?`, id)
	return s.Zone(User{ZoneName: name}), err
}

// zoneName returns a typed zone as it is stored. Empty is the instance's.
func zoneName(raw string) (string, error) {
	if input.Unquote(raw) == "" {
		return "", nil
	}
	zone, err := calendar.ParseZone("zeitzone", raw)
	if err != nil {
		return "", err
	}
	return zone.String(), nil
}

func (s *Service) setZone(tx *db.Tx, id db.ID, name string) error {
	changed, err := tx.Count(`UPDATE users SET zone = ?1, zone_settled = 1 WHERE id = ?2 AND zone != ?1`, name, id)
	if err != nil || changed == 0 {
		return err
	}
	user, err := Get(tx, id)
	if err != nil {
		return err
	}
	return s.zoneChanged.call(tx, user)
}

// disguises are the zones that browsers name when they resist fingerprinting, wherever they are.
var disguises = []string{"UTC", "Etc/UTC", "GMT", "Etc/GMT", "Atlantic/Reykjavik"}

// AdoptZone gives the zone that a browser names to a person who has never had
// one, and to those of their groups that have not.
func (s *Service) AdoptZone(person User, browserZone string) error {
	if s.db.Damage() != nil { // signing in must still work
		return nil
	}
	return s.db.Write(func(tx *db.Tx) error { return s.adoptZone(tx, person, browserZone) })
}

func (s *Service) adoptZone(tx *db.Tx, person User, browserZone string) error {
	name, _ := zoneName(browserZone) // an unknown one is ignored: the person did not type it
	if name == "" || slices.Contains(disguises, name) {
		return nil
	}
	withoutZone, err := db.All(tx, db.Column[db.ID], `SELECT id FROM users WHERE zone = '' AND NOT zone_settled
		AND (id = ?1 OR id IN (SELECT group_id FROM memberships WHERE member_id = ?1))`, person.ID)
	if err != nil {
		return err
	}
	for _, id := range withoutZone {
		if err := s.setZone(tx, id, name); err != nil {
			return err
		}
	}
	return nil
}
