package webhook

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/mail"
)

// A device is a phone that is one person's browser. It may be told titles, so
// it lasts only as long as the access with which it was set up. A session that
// merely expires ends nothing.

const (
	actionEnded audit.Action = "webhook.beendet"

	// endingShown is how long a person's page says why a device has ended.
	endingShown = 14 * 24 * time.Hour
	// isDevice is the condition for a webhook that has a [maker].
	isDevice = `(browser != '' OR key_id IS NOT NULL)`
)

// IsDevice reports whether a webhook is a person's browser.
func (r Route) IsDevice() bool { return r.kind.Traits().Device }

// maker is what gave a device its address and keys: a browser on the pages, or else an API key.
type maker struct {
	browser string // the hash of [Visit.Browser]
	key     db.ID
}

func hashOf(browser string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(browser))) }

// asDevice ties a device to whoever gives it a subscription. Were it to stay with
// its first maker, a stolen key could redirect it and so outlive its revocation.
func (d Draft) asDevice(actor account.Actor, old, w Webhook) (Webhook, error) {
	_, keys := field.Store(w.kind)
	switch {
	case old.ID != 0 && old.IsDevice() != w.IsDevice():
		return w, fault.Field("empfaenger", "browser.other_kind")
	case !w.IsDevice(), w.Address == old.Address && !d.givesLogin(w.kind):
		return w, nil
	case actor.Owner.IsGroup:
		return w, fault.Field("empfaenger", "browser.not_for_group")
	case keys == "":
		return w, fault.Field("p256dh", "browser.bad_key")
	case actor.Key != 0:
		w.maker = maker{key: actor.Key}
	case d.From.Browser != "":
		w.maker = maker{browser: hashOf(d.From.Browser)}
	default:
		return w, fault.New(fault.Invalid, "browser.use_the_page")
	}
	return w, nil
}

// DeviceIn returns the device that was set up in a browser. Without one, its ID is zero.
func (s *Service) DeviceIn(browser string) (Listing, error) {
	devices, err := s.list(isPhone+` AND browser = ?3`, hashOf(browser))
	if err != nil || len(devices) == 0 {
		return Listing{}, err
	}
	return devices[0], nil
}

// NeedsRenewing reports whether a device gets nothing until its browser subscribes anew.
func (l Listing) NeedsRenewing() bool { return l.Switch == GivenUp || l.Lost }

// Renew gives a device its browser's new subscription. One that its owner or an admin switched off stays off.
func (s *Service) Renew(actor account.Actor, device Listing, draft Draft) error {
	if device.Switch == GivenUp {
		draft.Active = new(true)
	}
	if err := s.Update(actor, device.ID, draft); err != nil || !device.Lost {
		return err
	}
	_, err := s.NewSecret(actor, device.ID)
	return err
}

// SignedOutEverywhere ends all of a person's devices.
func (s *Service) SignedOutEverywhere(tx *db.Tx, person account.User) error {
	return s.endDevices(tx, "browser.ended.password", `user_id = ?`, person.ID)
}

// KeyRevoked ends the devices that an API key has made.
func (s *Service) KeyRevoked(tx *db.Tx, key db.ID) error {
	return s.endDevices(tx, "browser.ended.key", `key_id = ?`, key)
}

// endDevices deletes devices, which are all one person's, and tells that person which they were and why.
func (s *Service) endDevices(tx *db.Tx, why, condition string, args ...any) error {
	devices, err := s.loadAll(tx, isPhone+` AND `+isDevice+` AND `+condition, args...)
	if err != nil || len(devices) == 0 {
		return err
	}
	paragraphs := []i18n.Message{i18n.M("browser.mail.ended")}
	for _, w := range devices {
		sentence := i18n.M(why, w.Name)
		paragraphs = append(paragraphs, sentence)
		if err := tx.Exec(`DELETE FROM webhooks WHERE id = ?`, w.ID); err != nil {
			return err
		}
		err := tx.Exec(`INSERT INTO device_endings (user_id, ended_at, sentence) VALUES (?, ?, ?)`,
			w.UserID, tx.Now, db.JSON(&sentence))
		if err != nil {
			return err
		}
		if err := w.record(tx, audit.System, actionEnded); err != nil {
			return err
		}
	}
	return s.Notices.Tell(tx, devices[0].UserID, notice.Notice{Kind: notice.DeviceEnded, Letter: mail.Letter{
		Subject: i18n.M("browser.mail.subject"), Path: account.ProfilePage + notice.RemindersPage,
		Paragraphs: append(paragraphs, i18n.M("browser.mail.set_up_again")),
	}})
}

// tellUnreachable does not tell the admins, since only the owner can renew a device.
func (s *Service) tellUnreachable(tx *db.Tx, w Webhook) error {
	return s.Notices.Tell(tx, w.UserID, notice.Notice{Kind: notice.DeviceUnreachable, Letter: mail.Letter{
		Subject: i18n.M("browser.mail.subject"), Path: account.ProfilePage + notice.RemindersPage,
		Paragraphs: []i18n.Message{i18n.M("browser.mail.given_up", w.Name), i18n.M("browser.mail.renew")},
	}})
}

// Ending says which device has ended, and why.
type Ending struct {
	At       time.Time
	Sentence i18n.Message
}

// Endings returns those of a person's devices in the last two weeks, newest first.
func (s *Service) Endings(person db.ID) ([]Ending, error) {
	return db.All(s.DB, func(e *Ending) []any { return []any{db.Time(&e.At), db.JSON(&e.Sentence)} },
		`SELECT ended_at, sentence FROM device_endings WHERE user_id = ? AND ended_at > ? ORDER BY rowid DESC`,
		person, s.DB.Now().Add(-endingShown))
}

// PruneEndings drops those that are no longer shown.
func (s *Service) PruneEndings(ctx context.Context, now time.Time) error {
	return s.DB.Prune(ctx, `DELETE FROM device_endings
		WHERE rowid IN (SELECT rowid FROM device_endings WHERE ended_at <= ? LIMIT ?)`, now.Add(-endingShown))
}

// CarryOver removes the devices that have ended here from a database that is
// being restored, and gives it the list of them for the next restore.
func CarryOver(here db.Querier, restored *db.Tx) error {
	err := db.Each(here, db.Column[string], func(device string) error {
		return restored.Exec(`INSERT OR IGNORE INTO revoked_devices VALUES (?)`, device)
	}, `SELECT device FROM revoked_devices`)
	if err != nil {
		return err
	}
	return restored.Exec(`DELETE FROM webhooks WHERE ` + isDevice + ` AND device IN revoked_devices`)
}
