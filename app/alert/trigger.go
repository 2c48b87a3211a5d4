package alert

import (
	"encoding/json"
	"strconv"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/event"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/mail"
)

// quietTime is how long an alert keeps quiet after it has told its owner.
const quietTime = 15 * time.Minute

// CountersChanged triggers each alert whose number has reached its threshold from below.
func (s *Service) CountersChanged(tx *db.Tx, change counter.Change) error {
	alerts, err := list(tx, change.UserID)
	if err != nil {
		return err
	}
	for _, a := range alerts {
		if a.Reached(change.Before) || !a.Reached(change.After) {
			continue
		}
		if err := s.trigger(tx, a, change); err != nil {
			return err
		}
	}
	return nil
}

// trigger publishes a crossing at once. Its notice is held during the alert's quiet time.
// People are told only if news has caused it, and never the person who did that on the pages.
func (s *Service) trigger(tx *db.Tx, a Alert, change counter.Change) error {
	value := change.After.Get(a.Counter)
	if a.Shared {
		if err := s.publish(tx, a, value); err != nil {
			return err
		}
	}
	if change.Arrived().Get(a.Counter) == 0 {
		return nil
	}
	if tx.Now.Before(a.told.Add(quietTime)) {
		tx.AfterCommit(s.wake)
		return tx.Exec(`UPDATE alerts SET held = true WHERE id = ? AND NOT held`, a.ID)
	}
	return s.tell(tx, a, value, change.By)
}

func (s *Service) tell(tx *db.Tx, a Alert, value int64, except db.ID) error {
	if err := tx.Exec(`UPDATE alerts SET told_at = ?, held = false WHERE id = ?`, tx.Now, a.ID); err != nil {
		return err
	}
	letter := mail.Letter{
		Subject: i18n.M("alert.mail.subject", a.Name),
		Paragraphs: []i18n.Message{
			i18n.M("alert.mail.reached", a.Name, strconv.FormatInt(a.Threshold, 10)),
			i18n.M("alert.mail.value."+string(a.Counter), strconv.FormatInt(value, 10)),
			i18n.M("alert.mail.once"),
		},
		Path: "/?zahl=" + string(a.Counter),
	}
	return s.notices.Tell(tx, a.owner, notice.Notice{
		Kind: notice.AlertReached, Letter: letter, About: a.ID, Except: except,
		Threshold: notice.Threshold{Number: string(a.Counter), Value: a.Threshold},
	})
}

// StillReached reports whether the alert that a notice tells of is there and reached.
func StillReached(q db.Querier, brief notice.Brief) (bool, error) {
	a, found, err := db.Find(q, (*Alert).fields, `SELECT `+columns+` FROM alerts WHERE id = ?`, brief.About)
	if err != nil || !found {
		return false, err
	}
	counters, err := counter.Read(q, a.owner)
	return a.Reached(counters.Numbers), err
}

func pullInToldTimes(tx *db.Tx) error {
	return tx.Exec(`UPDATE alerts SET told_at = ?1 WHERE told_at > ?1`, tx.Now)
}

func shiftToldTimes(tx *db.Tx, by time.Duration) error {
	return tx.Exec(`UPDATE alerts SET told_at = told_at + ? WHERE told_at IS NOT NULL`, by.Microseconds())
}

// releaseHeld tells of the crossings that came while their alert had to keep quiet.
func (s *Service) releaseHeld(tx *db.Tx) (next time.Time, err error) {
	held, err := db.All(tx, (*Alert).fields, `SELECT `+columns+` FROM alerts WHERE held ORDER BY told_at`)
	if err != nil {
		return next, err
	}
	for _, a := range held {
		if quietUntil := a.told.Add(quietTime); tx.Now.Before(quietUntil) {
			return quietUntil, nil
		}
		if err := s.release(tx, a); err != nil {
			return next, err
		}
	}
	return next, nil
}

// release tells of the held crossings as one, if the threshold is still reached.
func (s *Service) release(tx *db.Tx, a Alert) error {
	counters, err := counter.Read(tx, a.owner)
	if err != nil {
		return err
	}
	if a.Reached(counters.Numbers) {
		return s.tell(tx, a, counters.Get(a.Counter), 0)
	}
	return tx.Exec(`UPDATE alerts SET held = false WHERE id = ?`, a.ID)
}

// publish gives a crossing to the admins' event webhooks.
func (s *Service) publish(tx *db.Tx, a Alert, value int64) error {
	data, err := json.Marshal(triggered{
		Alert: description{
			ID: a.ID.String(), Name: a.Name, Metric: a.Counter, Threshold: a.Threshold,
			Condition: map[counter.Name]int64{a.Counter: value},
		},
		Value:       value,
		TriggeredAt: event.Stamp(tx.Now),
	})
	if err != nil {
		return err
	}
	return s.events.Raise(tx, event.AlertTriggered, data)
}

// triggered is the data of alert.triggered. It tells nothing of the user but
// the one number. Survey and WindowHours belong to survey alerts and stay null.
type triggered struct {
	Alert       description `json:"alert"`
	Survey      *struct{}   `json:"survey"`
	Value       int64       `json:"value"`
	TriggeredAt string      `json:"triggeredAt"`
}

type description struct {
	ID          string                 `json:"id"`
	Name        string                 `json:"name"`
	Metric      counter.Name           `json:"metric"`
	Condition   map[counter.Name]int64 `json:"condition"`
	Threshold   int64                  `json:"threshold"`
	WindowHours *int                   `json:"windowHours"`
}
