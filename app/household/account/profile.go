package account

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/version"
	"zaehlwerk/app/household/audit"
)

const actionEmail audit.Action = "email.geaendert"

// Profile is what users set for themselves. Any of it may be empty.
type Profile struct {
	Email, Zone, Language string
	// Seen is the version that a form showed, if the profile comes from one.
	Seen version.Mark
}

// Version changes with anything that the profile's form shows.
func (u User) Version() version.Mark { return version.Of(u.Email, u.ZoneName, u.Language) }

// SetProfile saves a person's profile.
func (s *Service) SetProfile(id db.ID, p Profile) error {
	email, err := parseEmail(p.Email)
	if err != nil {
		return err
	}
	zone, language, err := parseZoneAndLanguage(p.Zone, p.Language)
	if err != nil {
		return err
	}
	return s.db.Write(func(tx *db.Tx) error {
		user, err := getPerson(tx, id)
		if err != nil {
			return err
		}
		next := User{Email: email, ZoneName: zone, Language: language}
		if err := p.Seen.Check(user.Version(), next.Version()); err != nil {
			return err
		}
		if err := setEmail(tx, user, email); err != nil {
			return err
		}
		return s.setZoneAndLanguage(tx, id, zone, language)
	})
}

// SetGroupProfile saves the zone of a group's days and the language of its messages.
func (s *Service) SetGroupProfile(actor Actor, rawZone, rawLanguage string) error {
	zone, language, err := parseZoneAndLanguage(rawZone, rawLanguage)
	if err != nil {
		return err
	}
	return s.db.Write(func(tx *db.Tx) error { return s.setZoneAndLanguage(tx, actor.Owner.ID, zone, language) })
}

func (s *Service) setZoneAndLanguage(tx *db.Tx, id db.ID, zone string, language i18n.Language) error {
	if err := tx.Change(`UPDATE users SET language = ? WHERE id = ?`, string(language), id); err != nil {
		return err
	}
	return s.setZone(tx, id, zone)
}

func parseZoneAndLanguage(rawZone, rawLanguage string) (zone string, language i18n.Language, err error) {
	zone, err = zoneName(rawZone)
	if err != nil || input.Trim(rawLanguage) == "" {
		return zone, "", err
	}
	language, err = input.Choice("sprache", rawLanguage, i18n.German, i18n.English)
	return zone, language, err
}

// setEmail ends the user's links: whoever reads the old address's mail may hold one.
func setEmail(tx *db.Tx, user User, email string) error {
	if email == user.Email {
		return nil
	}
	if err := tx.Change(`UPDATE users SET email = ? WHERE id = ?`, email, user.ID); err != nil {
		return err
	}
	if err := endLinks(tx, user.ID); err != nil {
		return err
	}
	return audit.Record(tx, user.Name, actionEmail, user.Name)
}
