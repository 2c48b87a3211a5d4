// Package alert tells a user when one of their numbers reaches a threshold.
//
// Its notice and its event commit with the change that crossed the threshold,
// so no crossing is told twice, whatever restarts. A number that flaps gives an
// event each time, but its owner hears of it only every 15 minutes.
package alert

import (
	"math"
	"slices"
	"strconv"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/event"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/dispatch"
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

	owner db.ID
	told  time.Time
}

const columns = `id, name, counter, threshold, shared, user_id, told_at`

func (a *Alert) fields() []any {
	return []any{&a.ID, &a.Name, &a.Counter, &a.Threshold, &a.Shared, &a.owner, db.Time(&a.told)}
}

func (a Alert) sameAs(other Alert) bool {
	return a.Counter == other.Counter && a.Threshold == other.Threshold && a.Shared == other.Shared &&
		input.Fold(a.Name) == input.Fold(other.Name)
}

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
	a.Name, err = input.Optional("name", d.Name, input.MaxName)
	if err != nil {
		return a, err
	}
	a.Counter, err = input.Choice("zaehler", d.Counter, counter.Names...)
	if err != nil {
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
	wake    func()
}

// New makes the service and gives its timer to the dispatcher.
func New(database *db.DB, notices *notice.Service, events *event.Service, dispatcher *dispatch.Dispatcher) *Service {
	s := &Service{db: database, notices: notices, events: events}
	s.wake = dispatcher.AddTimer(dispatch.Timer{
		Name: "alerts", Run: s.releaseHeld, Recover: pullInToldTimes, Shift: shiftToldTimes,
	})
	return s
}

// Of returns a user's alerts, oldest first.
func (s *Service) Of(user db.ID) ([]Alert, error) { return list(s.db, user) }

func list(q db.Querier, user db.ID) ([]Alert, error) {
	return db.All(q, (*Alert).fields, `SELECT `+columns+` FROM alerts WHERE user_id = ? ORDER BY id`, user)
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
		if slices.ContainsFunc(others, a.sameAs) {
			return a, fault.New(fault.Conflict, "alert.exists")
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
	return s.db.Write(func(tx *db.Tx) error {
		return tx.Change(`DELETE FROM alerts WHERE id = ? AND user_id = ?`, id, user)
	})
}
