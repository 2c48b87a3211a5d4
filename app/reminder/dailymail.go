package reminder

import (
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/transport/mail"
)

// dailyMail is an account's wish for the summary by mail.
type dailyMail struct {
	owner db.ID
	at    calendar.TimeOfDay
	log   SummaryLog
}

const selectDailyMails = `SELECT user_id, time, log FROM daily_mails`

func (d *dailyMail) fields() []any { return []any{&d.owner, &d.at, db.JSON(&d.log)} }

func findDailyMail(q db.Querier, owner db.ID) (d dailyMail, found bool, err error) {
	return db.Find(q, (*dailyMail).fields, selectDailyMails+` WHERE user_id = ?`, owner)
}

func (d dailyMail) save(tx *db.Tx) error {
	return tx.Exec(`INSERT OR REPLACE INTO daily_mails (user_id, time, log) VALUES (?, ?, ?)`,
		d.owner, string(d.at), db.JSON(&d.log))
}

// DailyMail returns when an account gets its summary by mail, or "" for never.
func (s *Service) DailyMail(owner db.ID) (calendar.TimeOfDay, error) {
	d, _, err := findDailyMail(s.DB, owner)
	return d.at, err
}

// DailyMailWaits reports whether an account's next daily mail comes only tomorrow.
func (s *Service) DailyMailWaits(owner db.ID) (bool, error) {
	d, _, err := findDailyMail(s.DB, owner)
	if err != nil {
		return false, err
	}
	now, err := s.Local(s.DB, owner, s.DB.Now())
	return d.log.IsOver(now), err
}

// SetDailyMail sets the time of the summary by mail. An empty one ends it.
func (s *Service) SetDailyMail(owner db.ID, typed string) (calendar.TimeOfDay, error) {
	at, err := calendar.ParseTimeOfDay("zeit", typed)
	if err != nil {
		return "", err
	}
	return at, s.DB.Write(func(tx *db.Tx) error {
		d, _, err := findDailyMail(tx, owner)
		if err != nil || d.at == at {
			return err
		}
		now, err := s.Local(tx, owner, tx.Now)
		if err != nil {
			return err
		}
		tx.AfterCommit(s.wakeDailyMail)
		return dailyMail{owner: owner, at: at, log: d.log.Saved(at, now)}.save(tx)
	})
}

// mailDueSummaries hands those that are due to the outbox, and returns when the next one is.
func (s *Service) mailDueSummaries(tx *db.Tx) (next time.Time, err error) {
	if left := s.UntilReady(); left > 0 {
		return tx.Now.Add(left), nil
	}
	all, err := db.All(tx, (*dailyMail).fields, selectDailyMails+` WHERE time != ''`)
	if err != nil {
		return next, err
	}
	for _, d := range all {
		now, err := s.Local(tx, d.owner, tx.Now)
		if err != nil {
			return next, err
		}
		if d.log.IsDue(d.at, now) {
			d.log, err = s.mailSummary(tx, d, now)
			if err != nil {
				return next, err
			}
			if err := d.save(tx); err != nil {
				return next, err
			}
		}
		next = calendar.Sooner(next, d.log.Next(d.at, now))
	}
	return next, nil
}

// mailSummary sends today's summary, if it has anything to say. A group's goes to its members.
func (s *Service) mailSummary(tx *db.Tx, d dailyMail, now time.Time) (SummaryLog, error) {
	summary, err := s.summaryFor(tx, d, now)
	if err != nil {
		return d.log, err
	}
	if summary.IsEmpty() {
		return d.log.passed(summary), nil
	}
	people, err := account.People(tx, d.owner)
	if err != nil {
		return d.log, err
	}
	for _, person := range people {
		if err := s.mailTo(tx, person, d, summary); err != nil {
			return d.log, err
		}
	}
	return d.log.sent(summary), nil
}

// mailTo names a group, so that a member can tell its mail from their own.
// If both would say the same, their own is enough.
func (s *Service) mailTo(tx *db.Tx, person account.User, d dailyMail, summary Summary) error {
	subject := i18n.M("reminder.mail.subject")
	if person.ID != d.owner {
		repeats, err := s.repeatsOwnMail(tx, person, d, summary)
		if err != nil || repeats {
			return err
		}
		group, err := account.Get(tx, d.owner)
		if err != nil {
			return err
		}
		subject = i18n.M("reminder.mail.group_subject", group.Name)
	}
	return s.Outbox.Send(tx, person.Recipient(), mail.Letter{
		Subject:    subject,
		Paragraphs: []i18n.Message{i18n.M("reminder.mail.text", summary.In(person.Speaks()))},
		Path:       "/",
	})
}

// repeatsOwnMail reports whether a member has a daily mail of their own, which says just what the group's does.
func (s *Service) repeatsOwnMail(tx *db.Tx, member account.User, groups dailyMail, summary Summary) (bool, error) {
	own, _, err := findDailyMail(tx, member.ID)
	if err != nil || own.at == "" {
		return false, err
	}
	groups.owner = member.ID // as if both came at the group's time
	theirs, err := s.summaryFor(tx, groups, summary.made)
	return theirs.In(member.Speaks()) == summary.In(member.Speaks()), err
}

func (s *Service) summaryFor(q db.Querier, d dailyMail, now time.Time) (Summary, error) {
	facts, err := s.Facts(q, d.owner, Wishes{Summary: d.at}, Marks{Summaries: d.log}, now)
	return d.log.summary(now, facts), err
}
