// Package alert tells a user when one of their numbers reaches a threshold.
//
// An alert keeps no state. Its mail and its event commit with the change that
// crossed the threshold, so each crossing is told just once, whatever restarts.
package alert

import (
	"math"
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/event"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/notice"
)

// MaxPerUser is how many alerts a user may have.
const MaxPerUser = 20

// Alert watches one number.
type Alert struct {
	ID        db.ID
	Name      string
	Counter   counter.Name
	Threshold int64
	// Shared alerts also go to the admins' event webhooks.
	Shared bool
}

func (a *Alert) fields() []any { return []any{&a.ID, &a.Name, &a.Counter, &a.Threshold, &a.Shared} }

// Reached reports whether the watched number is at or above the threshold.
func (a Alert) Reached(numbers counter.Numbers) bool { return numbers.Get(a.Counter) >= a.Threshold }

// Draft is an alert as it was typed or sent.
type Draft struct {
	Name      string  `json:"name,omitempty" jsonschema:"at most 80 characters; by default the number and the threshold"`
	Counter   string  `json:"zaehler" jsonschema:"neuePost, zuErledigen, anstehend or ueberfaellig"`
	Threshold float64 `json:"schwelle" jsonschema:"a whole number from 1 on"`
	Shared    bool    `json:"teilen,omitempty" jsonschema:"also publish alert.triggered to the admins' event webhooks"`
}

func (d Draft) check(user account.User) (a Alert, err error) {
	if a.Name, err = input.Optional("name", d.Name, input.MaxName); err != nil {
		return a, err
	}
	if a.Counter, err = input.Choice("zaehler", d.Counter, counter.Names...); err != nil {
		return a, err
	}
	if d.Threshold < 1 || d.Threshold > counter.Max || d.Threshold != math.Trunc(d.Threshold) {
		return a, fault.Field("schwelle", "alert.bad_threshold")
	}
	a.Threshold, a.Shared = int64(d.Threshold), d.Shared
	if a.Name == "" {
		a.Name = a.Counter.Label().In(user.Speaks()) + " ≥ " + strconv.FormatInt(a.Threshold, 10)
	}
	return a, nil
}

// Service manages the alerts.
type Service struct {
	db      *db.DB
	notices *notice.Service
	events  *event.Service
}

// New makes the service.
func New(database *db.DB, notices *notice.Service, events *event.Service) *Service {
	return &Service{db: database, notices: notices, events: events}
}

// Of returns a user's alerts, oldest first.
func (s *Service) Of(user db.ID) ([]Alert, error) { return list(s.db, user) }

func list(q db.Querier, user db.ID) ([]Alert, error) {
	return db.All(q, (*Alert).fields, `SELECT id, name, counter, threshold, shared FROM alerts WHERE user_id = ? ORDER BY id`, user)
}

// Create adds an alert. If the number has reached the threshold already, the
// alert waits until it has been below again.
func (s *Service) Create(user account.User, draft Draft) (Alert, error) {
	a, err := draft.check(user)
	if err != nil {
		return a, err
	}
	return db.WriteAndReturn(s.db, func(tx *db.Tx) (Alert, error) {
		others, err := list(tx, user.ID)
		if err != nil {
			return a, err
		}
		if len(others) >= MaxPerUser {
			return a, fault.New(fault.Conflict, "alert.limit", strconv.Itoa(MaxPerUser))
		}
		a.ID, err = tx.Insert(`INSERT INTO alerts (user_id, name, counter, threshold, shared) VALUES (?, ?, ?, ?, ?)`,
			user.ID, a.Name, string(a.Counter), a.Threshold, a.Shared)
		return a, err
	})
}

// Delete removes one of the user's alerts.
func (s *Service) Delete(user, id db.ID) error {
	return s.db.Write(func(tx *db.Tx) error { return tx.Change(`DELETE FROM alerts WHERE id = ? AND user_id = ?`, id, user) })
}
