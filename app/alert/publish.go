package alert

import (
	"encoding/json"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/event"
)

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
