// Package counter sums what a user's sources give and keeps "stand", the
// number of changes so far. It knows neither the sources nor who listens.
package counter

import (
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// Counters are a user's numbers, as the counter endpoint and a message give them.
type Counters struct {
	Numbers
	Stand   int64  `json:"stand" jsonschema:"rises by one with each change; a restore may set it back"`
	Changed string `json:"geaendert" jsonschema:"time of the last change, UTC with milliseconds"`
}

// Change tells listeners that a user's numbers have changed.
type Change struct {
	UserID        db.ID
	Before, After Numbers
	// Waited is true if the webhooks' wait has passed before the count, as after a poke.
	Waited bool
}

// Share is what one source gives to a user's numbers.
type Share struct {
	UserID  db.ID
	Source  string
	Numbers Numbers
	Waited  bool // see [Change]
}

// Service keeps the counters.
type Service struct {
	db        *db.DB
	accounts  *account.Service
	listeners []func(*db.Tx, Change) error
}

// New makes the service.
func New(database *db.DB, accounts *account.Service) *Service {
	return &Service{db: database, accounts: accounts}
}

// OnChange has fn called in the transaction that changes a user's numbers.
func (s *Service) OnChange(fn func(*db.Tx, Change) error) { s.listeners = append(s.listeners, fn) }

// Of returns a user's counters.
func (s *Service) Of(user db.ID) (Counters, error) { return Read(s.db, user) }

// Read returns a user's counters as q sees them.
func Read(q db.Querier, user db.ID) (Counters, error) {
	var changed time.Time
	c, err := db.One(q, func(c *Counters) []any { return append(c.Fields(), &c.Stand, db.Time(&changed)) },
		`SELECT coalesce(new_mail, 0), coalesce(to_do, 0), coalesce(upcoming, 0), coalesce(overdue, 0),
			coalesce(stand, 0), coalesce(changed_at, created_at)
		FROM users LEFT JOIN counters ON user_id = id WHERE id = ?`, user)
	c.Changed = calendar.Stamp(changed)
	return c, err
}

// ShareOf returns what one source gives.
func ShareOf(q db.Querier, user db.ID, source string) (Numbers, error) {
	numbers, _, err := db.Find(q, (*Numbers).Fields,
		`SELECT new_mail, to_do, upcoming, overdue FROM shares WHERE user_id = ? AND source = ?`, user, source)
	return numbers, err
}

// Set stores a share. If that changes nothing, it writes nothing. Four zeros
// also remove a source.
func (s *Service) Set(tx *db.Tx, share Share) error {
	old, err := ShareOf(tx, share.UserID, share.Source)
	if err != nil || old == share.Numbers {
		return err
	}
	if n := share.Numbers; n == (Numbers{}) {
		err = tx.Exec(`DELETE FROM shares WHERE user_id = ? AND source = ?`, share.UserID, share.Source)
	} else {
		err = tx.Exec(`INSERT OR REPLACE INTO shares (user_id, source, new_mail, to_do, upcoming, overdue) VALUES (?, ?, ?, ?, ?, ?)`,
			share.UserID, share.Source, n.NewMail, n.ToDo, n.Upcoming, n.Overdue)
	}
	if err != nil {
		return err
	}
	before, err := Read(tx, share.UserID)
	if err != nil {
		return err
	}
	sum := before.Plus(-1, old).Plus(1, share.Numbers)
	if err := tx.Exec(`INSERT OR REPLACE INTO counters (user_id, new_mail, to_do, upcoming, overdue, stand, changed_at) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		share.UserID, sum.NewMail, sum.ToDo, sum.Upcoming, sum.Overdue, before.Stand+1, tx.Now); err != nil {
		return err
	}
	if err := s.remember(tx, share.UserID, sum); err != nil {
		return err
	}
	for _, listener := range s.listeners {
		if err := listener(tx, Change{UserID: share.UserID, Before: before.Numbers, After: sum, Waited: share.Waited}); err != nil {
			return err
		}
	}
	return nil
}
