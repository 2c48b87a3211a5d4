package webhook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/reminder"
	"zaehlwerk/app/webhook/receiver"
)

// phone is a webhook that speaks to a person. Package reminder decides what it
// says and when. Spacing, ladder and history are those of any webhook.
type phone struct {
	id, owner db.ID
	State
	wishes reminder.Wishes
	marks  reminder.Marks
}

// IsPhone reports whether a webhook speaks to a person.
func (r Route) IsPhone() bool { return r.kind.Traits().Phone }

// isPhone is the same as a condition.
var isPhone = `receiver IN ('` + strings.Join(receiver.Phones, `', '`) + `')`

// loadPhones returns the phones among the webhooks that meet a condition.
func loadPhones(q db.Querier, condition string, args ...any) ([]phone, error) {
	type row struct {
		phone
		settings string
	}
	fields := func(r *row) []any { return append(r.fields(), &r.id, &r.owner, &r.settings, db.JSON(&r.marks)) }
	rows, err := db.All(q, fields, `SELECT `+stateColumns+`, id, user_id, settings, marks
		FROM webhooks WHERE `+isPhone+` AND `+condition, args...)
	if err != nil {
		return nil, err
	}
	phones := make([]phone, len(rows))
	for i, r := range rows {
		phones[i] = r.phone
		if err := field.Load(&phones[i].wishes, r.settings); err != nil {
			return nil, fmt.Errorf("read the wishes of webhook %s: %w", r.id, err)
		}
	}
	return phones, nil
}

func findPhone(q db.Querier, id db.ID) (p phone, found bool, err error) {
	phones, err := loadPhones(q, `id = ?`, id)
	if err != nil || len(phones) == 0 {
		return p, false, err
	}
	return phones[0], true, nil
}

// saveMarks writes nothing if they are as they were.
func (p phone) saveMarks(tx *db.Tx) error {
	return tx.Exec(`UPDATE webhooks SET marks = ?1 WHERE id = ?2 AND marks != ?1`, db.JSON(&p.marks), p.id)
}

func (p phone) next(now time.Time) time.Time {
	return p.wishes.Next(p.marks, p.Knowledge == Unknown, now)
}

// markPhones runs a rule on the marks of an account's live phones, and starts
// the wait for those that then have something to say.
func (s *Service) markPhones(tx *db.Tx, owner db.ID, waited bool, rule func(phone) reminder.Marks) error {
	phones, err := loadPhones(tx, `user_id = ? AND switch = 'aktiv' AND approval = 'approved'`, owner)
	if err != nil {
		return err
	}
	for _, p := range phones {
		p.marks = rule(p)
		if err := p.saveMarks(tx); err != nil {
			return err
		}
		if p.marks.Fresh.IsZero() {
			continue
		}
		if err := s.makeDue(tx, p, waited); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) makeDue(tx *db.Tx, p phone, waited bool) error {
	tx.AfterCommit(s.lane.Wake)
	return apply(tx, func(state State) State { return s.Rules.Changed(state, tx.Now, waited) }, `id = ?`, p.id)
}

func (s *Service) markNews(tx *db.Tx, change counter.Change) error {
	if slices.ContainsFunc(change.Arrivals, func(a counter.Arrival) bool { return a.Rested != "" }) {
		tx.AfterCommit(s.wakePhones)
	}
	return s.markPhones(tx, change.UserID, change.Waited, func(p phone) reminder.Marks {
		return p.wishes.Changed(p.marks, change)
	})
}

// Carry takes a notice to an account's phones.
func (s *Service) Carry(tx *db.Tx, to db.ID, brief notice.Brief) error {
	return s.markPhones(tx, to, false, func(p phone) reminder.Marks { return p.wishes.Noticed(p.marks, brief) })
}

// Carries reports whether a notice to an account would reach a phone of its own.
func (s *Service) Carries(to db.ID) (bool, error) {
	phones, err := loadPhones(s.DB, `user_id = ?`, to)
	return slices.ContainsFunc(phones, func(p phone) bool { return p.Live() && p.wishes.Notices }), err
}

// Visit is the request in which a phone is set up. Any of it may be empty.
type Visit struct {
	// Site is the address at which it reached the pages, without a final slash.
	Site string
	// Language is that of the pages.
	Language i18n.Language
	// Browser is a secret that only this browser has.
	Browser string
}

// asPhone notes where a phone is set up. Its first language stays, whoever edits it
// later. A device is signed in only where it has subscribed, so its links stay there.
func (d Draft) asPhone(actor account.Actor, old, w Webhook) (Webhook, error) {
	if w.IsPhone() && (!w.IsDevice() || d.givesLogin(w.kind)) {
		w.site = cmp.Or(d.From.Site, w.site)
	}
	if w.IsPhone() && old.ID == 0 {
		w.language = d.From.Language
	}
	return d.asDevice(actor, old, w)
}

// Locate gives the site to those of an account's phones that have none.
func (s *Service) Locate(owner db.ID, site string) error {
	const unlocated = `user_id = ?1 AND site = ''`
	phones, err := loadPhones(s.DB, unlocated, owner)
	if err != nil || len(phones) == 0 {
		return err
	}
	return s.DB.Write(func(tx *db.Tx) error {
		return tx.Exec(`UPDATE webhooks SET site = ?2 WHERE `+isPhone+` AND `+unlocated, owner, site)
	})
}

// link gives the address of a page for a phone's message. The overview is a
// person's, so a group's phone opens the group's page instead.
func (s *Service) link(site string, user account.User, path string) string {
	if user.IsGroup && (path == "/" || strings.HasPrefix(path, "/?")) {
		path = user.Home()
	}
	if public := s.Link(path); public != "" || site == "" {
		return public
	}
	return site + path
}

// speaks returns the language of a webhook's messages.
func (w Webhook) speaks(user account.User) i18n.Language {
	return cmp.Or(user.Language, w.language, user.Speaks())
}

// phoneSaved follows the saving of a webhook. before is its kind until then, or nil for a new one.
func (s *Service) phoneSaved(tx *db.Tx, w Webhook, before receiver.Kind) error {
	p, found, err := findPhone(tx, w.ID)
	if err != nil || !found {
		return err
	}
	err = tx.Exec(`UPDATE webhooks SET site = ?, speaks = ?, browser = ?, key_id = ? WHERE id = ?`,
		w.site, string(w.language), w.maker.browser, w.maker.key, w.ID)
	if err != nil {
		return err
	}
	if w.IsDevice() {
		if _, err := s.makePushKey(tx); err != nil {
			return err
		}
	}
	tx.AfterCommit(s.wakePhones)
	if old, _ := receiver.WishesOf(before); old.Summary == p.wishes.Summary {
		return nil
	}
	now, err := s.Reminders.Local(tx, p.owner, tx.Now)
	if err != nil {
		return err
	}
	p.marks.Summaries = p.marks.Summaries.Saved(p.wishes.Summary, now)
	return p.saveMarks(tx)
}

// speak is [Rules.Fired] for a phone. If the state is Sending, the speech goes out.
func (s *Service) speak(tx *db.Tx, w Webhook, user owner) (_ State, speech reminder.Speech, err error) {
	p, err := db.First(loadPhones(tx, `id = ?`, w.ID))
	if err != nil {
		return p.State, speech, err
	}
	now, err := s.Reminders.Local(tx, p.owner, tx.Now)
	if err != nil {
		return p.State, speech, err
	}
	facts, err := s.Reminders.Facts(tx, p.owner, p.wishes, p.marks, now)
	if err != nil {
		return p.State, speech, err
	}
	tx.AfterCommit(s.wakePhones)
	p.marks, speech = p.wishes.Fired(p.marks, p.Knowledge == Unknown, now, facts)
	if speech.IsSilent() {
		return s.Rules.Silent(p.State, tx.Now), speech, p.saveMarks(tx)
	}
	words := speech.In(w.speaks(user.User))
	state := s.Rules.Spoke(p.State, tx.Now, receiver.KindOf(speech), user.counters, words == p.marks.Words)
	p.marks.Words = words
	return state, speech, p.saveMarks(tx)
}

// heard follows the confirmation of a speech.
func heard(tx *db.Tx, id db.ID, speech reminder.Speech) error {
	p, found, err := findPhone(tx, id)
	if err != nil || !found { // it was deleted in flight
		return err
	}
	p.marks = p.marks.Heard(speech)
	return p.saveMarks(tx)
}
