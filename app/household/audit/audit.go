// Package audit records who changed what, and when.
package audit

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
)

const (
	retention = 365 * 24 * time.Hour
	// perHour is how many lines one person may cause. Replacing a full list of approvals takes 400.
	perHour = 500
)

var errTooManyChanges = fault.New(fault.TooOften, "audit.too_many", strconv.Itoa(perHour))

// Action is what was done, as the API spells it. The package that does it
// declares the constant, and the catalog words it under "audit.action.".
type Action string

// These shut out whoever has used up a person's lines. So they are never
// refused, and the count begins anew after them.
const (
	KeyRevoked  Action = "schluessel.widerrufen"
	PasswordSet Action = "passwort.geaendert"
)

// Label words the action for a page.
func (a Action) Label() i18n.Message { return i18n.M("audit.action." + string(a)) }

// The actors that are not users. No user's name can hold a colon.
const (
	System      = ":system"
	CommandLine = ":cli"
)

// SystemName is what pages call the [System].
const SystemName = "Zählwerk"

// Reserves reports whether pages use a name for an actor that is no user.
func Reserves(name string) bool {
	commandLine := i18n.M("audit.command_line")
	taken := []string{SystemName, commandLine.In(i18n.German), commandLine.In(i18n.English)}
	return slices.ContainsFunc(taken, func(reserved string) bool { return input.Fold(reserved) == input.Fold(name) })
}

// Line is one entry of the log.
type Line struct {
	ID      db.ID
	At      time.Time
	Actor   string
	Action  Action
	Subject string
}

func (l *Line) fields() []any { return []any{&l.ID, db.Time(&l.At), &l.Actor, &l.Action, &l.Subject} }

// Record adds a line with the change that it describes. The subject must hold
// no secret, so of an address it names the origin alone. It refuses the change
// of someone who would flood the log.
func Record(tx *db.Tx, actor string, action Action, subject string) error {
	if err := admit(tx, actor, action); err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO audit_log (at, actor, action, subject) VALUES (?, ?, ?, ?)`,
		tx.Now, actor, string(action), subject)
}

func admit(tx *db.Tx, actor string, action Action) error {
	if actor == System || actor == CommandLine || action == KeyRevoked || action == PasswordSet {
		return nil
	}
	lines, err := db.Value[int](tx, `
		WITH recent AS (SELECT id, action FROM audit_log WHERE at > ? AND at <= ? AND actor = ?)
		SELECT count(*) FROM recent WHERE id > (SELECT coalesce(max(id), 0) FROM recent WHERE action IN (?, ?))`,
		tx.Now.Add(-time.Hour), tx.Now, actor, string(KeyRevoked), string(PasswordSet))
	if err == nil && lines >= perHour {
		return errTooManyChanges
	}
	return err
}

// Log reads and prunes the audit log.
type Log struct{ db *db.DB }

// New opens the log of a database.
func New(database *db.DB) *Log { return &Log{database} }

// List returns up to limit lines, newest first, below the id before if that is not zero.
func (l *Log) List(before db.ID, limit int) ([]Line, error) {
	return db.All(l.db, (*Line).fields,
		`SELECT id, at, actor, action, subject FROM audit_log WHERE id < ? ORDER BY id DESC LIMIT ?`,
		cmp.Or(before, math.MaxInt64), limit)
}

// Prune drops what is older than a year. A line from before the clock was set
// has no age, and goes with the next one that has.
func (l *Log) Prune(ctx context.Context, now time.Time) error {
	return l.db.Prune(ctx, `DELETE FROM audit_log WHERE id IN (SELECT id FROM audit_log WHERE at < ?1
		AND id <= (SELECT id FROM audit_log WHERE at < ?1 AND at >= ?2 ORDER BY at DESC, id DESC LIMIT 1) LIMIT ?3)`,
		now.Add(-retention), calendar.Earliest)
}
