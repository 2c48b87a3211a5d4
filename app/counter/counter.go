// Package counter turns what sources know into an account's four numbers.
//
// Each source hands over a [Report]: its items, which have an id and perhaps a
// date, and plain counts for what it does not list. The built-in list is a source
// too. An account's numbers come from its own sources and its groups', on its own
// day. Where several sources read one server, each holds a copy of an item, and
// the copies count once. A [Row] shows an item to a person, and a [Deed] is what
// they do to it.
//
// Midnight, counting once, rests and what is news are decided here and in no kind
// of source. The package knows neither the kinds nor who listens.
package counter

import (
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/memory"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/transport/dispatch"
)

// Counters are an account's numbers, as the counter endpoint and a message give them.
type Counters struct {
	Numbers
	Stand   int64  `json:"stand" jsonschema:"rises by one with each change; a restore may set it back"`
	Changed string `json:"geaendert" jsonschema:"time of the last change, UTC with milliseconds"`
}

// Change tells listeners what has happened to an account's numbers.
type Change struct {
	UserID        db.ID
	Before, After Numbers
	// Arrivals are the news in it for this account. A number can rise without any.
	Arrivals []Arrival
	// By is the person who caused the change on the pages, or zero.
	By db.ID
	// Waited is true if a poke caused the read. After a poke, a source waits a few seconds for further
	// changes before it is read. Webhooks would wait as long before they send, and can now skip that.
	Waited bool
}

// Listener hears of a change within its transaction.
type Listener func(*db.Tx, Change) error

// Service keeps the counters.
type Service struct {
	db           *db.DB
	accounts     *account.Service
	wakeMidnight func()

	listeners []Listener
	lists     Lists
	outside   Sources
	// busy has the items that a deed is under way on. Each channel closes when that is over.
	busy memory.Map[Key, chan struct{}]
	// files has the sorted fingerprints of each folder's last report.
	files memory.Map[SourceRef, Fingerprints]
}

// New makes the service, and has the dispatcher move deadlines on at midnight.
func New(database *db.DB, accounts *account.Service, dispatcher *dispatch.Dispatcher) *Service {
	s := &Service{db: database, accounts: accounts}
	s.wakeMidnight = dispatcher.AddTimer(dispatch.Timer{
		Name: "midnight", Run: s.moveDeadlines, Recover: s.recountIfNeeded,
	})
	return s
}

// OnChange has fn called when an account's numbers change, and when something has arrived although they have not.
func (s *Service) OnChange(fn Listener) { s.listeners = append(s.listeners, fn) }

// Of returns an account's counters.
func (s *Service) Of(user db.ID) (Counters, error) { return Read(s.db, user) }

// Read returns an account's counters as q sees them.
func Read(q db.Querier, user db.ID) (Counters, error) {
	var changed time.Time
	c, err := db.One(q, func(c *Counters) []any { return append(c.Fields(), &c.Stand, db.Time(&changed)) },
		`SELECT coalesce(new_mail, 0), coalesce(to_do, 0), coalesce(upcoming, 0), coalesce(overdue, 0),
			coalesce(stand, 0), coalesce(changed_at, created_at)
		FROM users LEFT JOIN counters ON user_id = id WHERE id = ?`, user)
	c.Changed = calendar.Stamp(changed)
	return c, err
}

// publish stores an account's numbers if they are new, and tells the listeners if there is anything to tell.
func (s *Service) publish(tx *db.Tx, change Change) error {
	if change.Before != change.After {
		if err := s.saveNumbers(tx, change.UserID, change.After); err != nil {
			return err
		}
	} else if len(change.Arrivals) == 0 {
		return nil
	}
	for _, listener := range s.listeners {
		if err := listener(tx, change); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) saveNumbers(tx *db.Tx, user db.ID, n Numbers) error {
	err := tx.Exec(`INSERT OR REPLACE INTO counters (user_id, new_mail, to_do, upcoming, overdue, changed_at, stand)
		VALUES (?1, ?, ?, ?, ?, ?, 1 + coalesce((SELECT stand FROM counters WHERE user_id = ?1), 0))`,
		user, n.NewMail, n.ToDo, n.Upcoming, n.Overdue, tx.Now)
	if err != nil {
		return err
	}
	return s.addToHistory(tx, user, n)
}
