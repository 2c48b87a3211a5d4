package reminder

import (
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/transport/dispatch"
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

func (d dailyMail) save(tx *db.Tx) error {
	return tx.Exec(`INSERT OR REPLACE INTO daily_mails (user_id, time, log) VALUES (?, ?, ?)`,
		d.owner, string(d.at), db.JSON(&d.log))
}

// DailyMail returns when an account gets its summary by mail, or "" for never.
func (s *Service) DailyMail(owner db.ID) (calendar.TimeOfDay, error) {
	d, _, err := db.Find(s.DB, (*dailyMail).fields, selectDailyMails+` WHERE user_id = ?`, owner)
	return d.at, err
}

// SetDailyMail sets the time of the summary by mail. An empty one ends it.
func (s *Service) SetDailyMail(owner db.ID, typed string) (calendar.TimeOfDay, error) {
	at, err := calendar.ParseTimeOfDay("zeit", typed)
	if err != nil {
		return "", err
	}
	return at, s.DB.Write(func(tx *db.Tx) error {
		d, _, err := db.Find(tx, (*dailyMail).fields, selectDailyMails+` WHERE user_id = ?`, owner)
		if err != nil || d.at == at {
			return err
		}
		now, err := s.Local(tx, owner, tx.Now)
		if err != nil {
			return err
		}
		tx.AfterCommit(s.lane.Wake)
		return dailyMail{owner: owner, at: at, log: d.log.Saved(at, now)}.save(tx)
	})
}

// dailyMails is the queue of summaries by mail. They go by the wall clock and
// are handed to the outbox in the claim, so there is nothing to recover or move.
type dailyMails struct{ *Service }

func (dailyMails) Recover(*db.Tx) error { return nil }

func (dailyMails) Shift(*db.Tx, time.Duration) error { return nil }

func (q dailyMails) Claim(tx *db.Tx, _ int) (_ []dispatch.Attempt, next time.Time, err error) {
	all, err := db.All(tx, (*dailyMail).fields, selectDailyMails+` WHERE time != ''`)
	if err != nil {
		return nil, next, err
	}
	for _, d := range all {
		now, err := q.Local(tx, d.owner, tx.Now)
		if err != nil {
			return nil, next, err
		}
		if d.log.IsDue(d.at, now) {
			d.log, err = q.mailSummary(tx, d, now)
			if err != nil {
				return nil, next, err
			}
			if err := d.save(tx); err != nil {
				return nil, next, err
			}
		}
		if due := d.log.Next(d.at, now); next.IsZero() || due.Before(next) {
			next = due
		}
	}
	return nil, next, nil
}

// mailSummary sends today's summary, if it has anything to say. A group's goes to its members.
func (s *Service) mailSummary(tx *db.Tx, d dailyMail, now time.Time) (SummaryLog, error) {
	facts, err := s.Facts(tx, d.owner, Wishes{Summary: d.at}, Marks{Summaries: d.log}, now)
	if err != nil {
		return d.log, err
	}
	summary := d.log.summary(now, facts)
	if summary.IsEmpty() {
		return d.log.passed(summary), nil
	}
	people, err := account.People(tx, d.owner)
	if err != nil {
		return d.log, err
	}
	for _, person := range people {
		err := s.Outbox.Send(tx, person.Recipient(), mail.Letter{
			Subject:    i18n.M("reminder.mail.subject"),
			Paragraphs: []i18n.Message{i18n.M("reminder.mail.text", summary.In(person.Speaks()))},
			Path:       "/",
		})
		if err != nil {
			return d.log, err
		}
	}
	return d.log.sent(summary), nil
}
