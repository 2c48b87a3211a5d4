package webhook

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/account"
)

// An admin's lock holds for the place that the webhook delivers to, and for all
// who act for its account. They get round it neither with a second webhook, nor
// by deleting the first, nor from another of their accounts.

// inAccounts is the condition for a row of one of the accounts that its parameter lists.
const inAccounts = `user_id IN (SELECT value FROM json_each(?))`

var errLocked = fault.New(fault.Forbidden, "webhook.locked")

// place is the same for all spellings of an address that a receiver usually takes for one.
// It is a hash, since it may be stored.
func (r Route) place() string {
	plain, _, _ := strings.Cut(r.Path(), "?")
	if unescaped, err := url.PathUnescape(plain); err == nil {
		plain = unescaped
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(r.Origin+strings.ToLower(path.Clean("/"+plain)))))
}

func (w Webhook) sharesPlaceWith(other Webhook) bool { return w.place() == other.place() }

// SwitchAsAdmin switches anyone's webhook. Off is a lock that only an admin lifts.
// Lifting it leaves off what the owner has switched off.
func (s *Service) SwitchAsAdmin(admin account.User, id db.ID, on bool) error {
	return s.DB.Write(func(tx *db.Tx) error {
		w, err := s.load(tx, id)
		switch {
		case err != nil:
			return err
		case !on:
			return s.turn(tx, admin.Name, w, s.Rules.Locked(w.State, tx.Now))
		case w.Switch == Locked:
			return s.unlock(tx, admin, w, s.Rules.Unlocked(w.State, tx.Now))
		}
		return s.unlock(tx, admin, w, s.Rules.Switched(w.State, tx.Now, true))
	})
}

func (s *Service) unlock(tx *db.Tx, admin account.User, w Webhook, to State) error {
	if err := forgetLocks(tx, w); err != nil {
		return err
	}
	return s.turn(tx, admin.Name, w, to)
}

// forgetLocks drops the kept locks that a webhook may have taken over.
func forgetLocks(tx *db.Tx, w Webhook) error {
	people, err := account.People(tx, w.UserID)
	if err != nil {
		return err
	}
	accounts := []db.ID{w.UserID}
	for _, person := range people {
		theirs, err := accountsOf(tx, person)
		if err != nil {
			return err
		}
		accounts = append(accounts, theirs...)
	}
	return tx.Exec(`DELETE FROM locked_places WHERE `+inAccounts+` AND place = ?`, db.JSON(&accounts), w.place())
}

// accountsOf returns those that someone acts for. A key that no member made acts for its group alone.
func accountsOf(q db.Querier, person account.User) ([]db.ID, error) {
	if person.IsGroup {
		return []db.ID{person.ID}, nil
	}
	return account.Parts(q, person.ID)
}

// keepLock remembers the place of a locked webhook that leaves it.
func keepLock(tx *db.Tx, person account.User, w Webhook) error {
	if w.Switch != Locked || person.Admin {
		return nil
	}
	return tx.Exec(`INSERT OR IGNORE INTO locked_places (user_id, place) VALUES (?, ?)`, w.UserID, w.place())
}

// obeyLocks returns the state of a webhook that begins to deliver to its place. It refuses a place at which
// another is locked. Where that one has gone, this one takes over the lock, so that an admin can lift it.
func (s *Service) obeyLocks(tx *db.Tx, person account.User, w Webhook) (State, error) {
	if person.Admin {
		return w.State, nil
	}
	accounts, err := accountsOf(tx, person)
	if err != nil {
		return w.State, err
	}
	locked, err := s.loadAll(tx, inAccounts+` AND switch = 'gesperrt' AND id IS NOT ?`, db.JSON(&accounts), w.ID)
	if err != nil {
		return w.State, err
	}
	if slices.ContainsFunc(locked, w.sharesPlaceWith) {
		refusal := fault.New(fault.Forbidden, "webhook.place_locked")
		refusal.Field = "url"
		return w.State, refusal
	}
	held, err := db.Value[bool](tx, `SELECT count(*) > 0 FROM locked_places WHERE `+inAccounts+` AND place = ?`,
		db.JSON(&accounts), w.place())
	if held {
		return s.Rules.Locked(w.State, tx.Now), nil
	}
	return w.State, err
}
