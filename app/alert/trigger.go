package alert

import (
	"encoding/json"
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/event"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/mail"
)

// CountersChanged triggers each alert whose number has reached its threshold from below.
func (s *Service) CountersChanged(tx *db.Tx, change counter.Change) error {
	alerts, err := list(tx, change.UserID)
	for _, a := range alerts {
		if err == nil && !a.Reached(change.Before) && a.Reached(change.After) {
			err = s.trigger(tx, change.UserID, a, change.After.Get(a.Counter))
		}
	}
	return err
}

func (s *Service) trigger(tx *db.Tx, user db.ID, a Alert, value int64) error {
	err := s.notices.Tell(tx, user, notice.Notice{Kind: notice.AlertReached, Letter: mail.Letter{
		Subject: i18n.M("alert.mail.subject", a.Name),
		Paragraphs: []i18n.Message{
			i18n.M("alert.mail.reached", a.Name, strconv.FormatInt(a.Threshold, 10)),
			i18n.M("alert.mail.value."+string(a.Counter), strconv.FormatInt(value, 10)),
			i18n.M("alert.mail.once"),
		},
		Path: "/",
	}})
	if err != nil || !a.Shared {
		return err
	}
	data, err := json.Marshal(triggered{Value: value, TriggeredAt: event.Stamp(tx.Now), Alert: description{
		ID: a.ID.String(), Name: a.Name, Metric: a.Counter, Condition: map[counter.Name]int64{a.Counter: value}, Threshold: a.Threshold,
	}})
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
