package account

import (
	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
)

// Profile is what users set for themselves. Any of it may be empty.
type Profile struct{ Email, Zone, Language string }

// SetProfile saves a user's profile.
func (s *Service) SetProfile(id db.ID, p Profile) error {
	email, err := parseEmail(p.Email)
	if err != nil {
		return err
	}
	if _, err := calendar.ParseZone("zeitzone", p.Zone); err != nil {
		return err
	}
	var language i18n.Language
	if input.Trim(p.Language) != "" {
		if language, err = input.Choice("sprache", p.Language, i18n.German, i18n.English); err != nil {
			return err
		}
	}
	return s.db.Write(func(tx *db.Tx) error {
		if err := tx.Change(`UPDATE users SET email = ?, language = ? WHERE id = ?`, email, string(language), id); err != nil {
			return err
		}
		return s.setZone(tx, id, input.Unquote(p.Zone))
	})
}

func (s *Service) setZone(tx *db.Tx, id db.ID, name string) error {
	changed, err := tx.Count(`UPDATE users SET zone = ?1 WHERE id = ?2 AND zone != ?1`, name, id)
	if err != nil || changed == 0 {
		return err
	}
	user, err := Get(tx, id)
	if err != nil {
		return err
	}
	return s.zoneChanged.call(tx, user)
}
