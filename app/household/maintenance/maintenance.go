// Package maintenance is the switch that halts delivery, source reads and mail.
package maintenance

import (
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/audit"
)

const (
	stateName  = "maintenance_since"
	drillState = "maintenance_drill"

	actionOn  audit.Action = "wartung.an"
	actionOff audit.Action = "wartung.aus"
)

// ErrActive refuses work during maintenance.
var ErrActive = fault.New(fault.Unavailable, "error.maintenance")

// Since returns when maintenance began, or the zero time outside it. The
// answer is in the database, so it survives a restart, and a transaction that
// asks cannot overlap the switch.
func Since(q db.Querier) (time.Time, error) { return db.State[time.Time](q, stateName) }

// Refuse fails with [ErrActive] during maintenance.
func Refuse(q db.Querier) error {
	since, err := Since(q)
	if err == nil && !since.IsZero() {
		return ErrActive
	}
	return err
}

// Mode switches maintenance on and off.
type Mode struct {
	db     *db.DB
	resume []func()
}

// New makes the switch of a database.
func New(database *db.DB) *Mode { return &Mode{db: database} }

// OnResume has fn called when maintenance ends. fn must not block.
func (m *Mode) OnResume(fn func()) { m.resume = append(m.resume, fn) }

// Since returns when maintenance began, or the zero time outside it.
func (m *Mode) Since() (time.Time, error) { return Since(m.db) }

// Set begins or ends maintenance.
func (m *Mode) Set(actor string, on bool) error {
	return m.db.Write(func(tx *db.Tx) error {
		since, err := Since(tx)
		if err != nil || on == !since.IsZero() {
			return err
		}
		since, action := tx.Now, actionOn
		if !on {
			since, action = time.Time{}, actionOff
			for _, fn := range m.resume {
				tx.AfterCommit(fn)
			}
		}
		if err := db.SetState(tx, stateName, since); err != nil {
			return err
		}
		if err := db.SetState(tx, drillState, false); err != nil {
			return err
		}
		return audit.Record(tx, actor, action, "")
	})
}

// BeginDrill puts a restored copy into maintenance, because the real instance is still running.
func BeginDrill(tx *db.Tx) error {
	if err := db.SetState(tx, drillState, true); err != nil {
		return err
	}
	return db.SetState(tx, stateName, tx.Now)
}

// IsDrill reports whether this is such a copy. It is one until maintenance ends.
func IsDrill(q db.Querier) (bool, error) { return db.State[bool](q, drillState) }

// RefuseInDrill stops what maintenance mode lets through, but a copy must not send.
func RefuseInDrill(q db.Querier) error {
	isDrill, err := IsDrill(q)
	if isDrill {
		return fault.New(fault.Conflict, "upkeep.mode.drill_refusal")
	}
	return err
}

// CarryOver gives a database that is being restored the mode in force here.
// The mode belongs to the machine: a backup made during maintenance must not
// put a new one into maintenance. A drill ends here, as only the last restore says what this instance is.
func CarryOver(here db.Querier, restored *db.Tx) error {
	since, err := Since(here)
	if err != nil {
		return err
	}
	wasDrill, err := IsDrill(here)
	if err != nil {
		return err
	}
	if wasDrill {
		since = time.Time{}
	}
	if err := db.SetState(restored, drillState, false); err != nil {
		return err
	}
	return db.SetState(restored, stateName, since)
}
