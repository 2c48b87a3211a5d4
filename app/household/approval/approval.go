// Package approval keeps the two lists of what the admin allows the server to
// touch: targets for webhooks, and origins and folders for sources.
package approval

import (
	"slices"
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/transport/outbound"
)

// maxLines is the length limit of each list.
const maxLines = 200

var errFull = fault.New(fault.Conflict, "approval.full", strconv.Itoa(maxLines))

// List is one of the two lists.
type List struct {
	db             *db.DB
	home           outbound.Home
	name, field    string
	folders        bool
	kinds          map[string]bool
	added, removed audit.Action
	refusal        string
	listeners      []func(*db.Tx, Lines) error
}

// Targets opens the list for webhooks. kinds has every kind of receiver, and
// says whether a line must name it.
func Targets(database *db.DB, home outbound.Home, kinds map[string]bool) *List {
	return &List{
		db: database, home: home, name: "targets", field: "ziele", kinds: kinds,
		added: "ziel.freigegeben", removed: "ziel.entzogen", refusal: "approval.ask_target",
	}
}

// Sources opens the list for sources.
func Sources(database *db.DB, home outbound.Home) *List {
	return &List{
		db: database, home: home, name: "sources", field: "quellen", folders: true,
		added: "quelle.freigegeben", removed: "quelle.entzogen", refusal: "approval.ask_source",
	}
}

// OnChange has fn called with the new list, in the transaction that changes it.
func (l *List) OnChange(fn func(*db.Tx, Lines) error) { l.listeners = append(l.listeners, fn) }

// Lines returns the list.
func (l *List) Lines() (Lines, error) { return l.Read(l.db) }

// Read returns the list as q sees it.
func (l *List) Read(q db.Querier) (Lines, error) {
	return db.All(q, func(line *Line) []any { return []any{&line.Place, db.JSON(&line.Kinds)} },
		`SELECT place, kinds FROM approvals WHERE list = ? ORDER BY position`, l.name)
}

// Replace sets the list from typed lines and returns it normalised. One bad
// line refuses all.
func (l *List) Replace(actor string, texts []string) (Lines, error) {
	lines, err := l.parse(texts)
	if err != nil {
		return nil, err
	}
	return lines, l.db.Write(func(tx *db.Tx) error { return l.store(tx, actor, lines) })
}

// Permit returns the line under which actor may use need. For an admin that is
// need itself if no other covers it. field is where a refusal belongs.
func (l *List) Permit(q db.Querier, actor account.Actor, field string, need Line) (Line, error) {
	line, _, err := l.permit(q, actor, field, need)
	return line, err
}

// Require is Permit while saving: an admin's need joins the list.
func (l *List) Require(tx *db.Tx, actor account.Actor, field string, need Line) error {
	_, grown, err := l.permit(tx, actor, field, need)
	if err != nil || grown == nil {
		return err
	}
	return l.store(tx, actor.Person.Name, grown)
}

func (l *List) permit(q db.Querier, actor account.Actor, field string, need Line) (line Line, grown Lines, err error) {
	lines, err := l.Read(q)
	if err != nil {
		return Line{}, nil, err
	}
	if line, ok := lines.Covering(need); ok {
		return line, nil, nil
	}
	// Asking an admin makes sense only for a line that the list would take.
	if _, err := l.parseLine(need.Place); err != nil {
		return Line{}, nil, fault.At(field, fault.Of(err).Message)
	}
	if !actor.Person.Admin {
		return Line{}, nil, fault.Field(field, l.refusal, need.String())
	}
	if grown = lines.with(need); len(grown) > maxLines {
		return Line{}, nil, errFull
	}
	return need, grown, nil
}

func (l *List) store(tx *db.Tx, actor string, lines Lines) error {
	old, err := l.Read(tx)
	if err != nil {
		return err
	}
	if err := tx.Exec(`DELETE FROM approvals WHERE list = ?`, l.name); err != nil {
		return err
	}
	for i, line := range lines {
		if err := tx.Exec(`INSERT INTO approvals (list, place, kinds, position) VALUES (?, ?, ?, ?)`,
			l.name, line.Place, db.JSON(&line.Kinds), i); err != nil {
			return err
		}
	}
	if err := recordMissing(tx, actor, l.removed, old, lines, Line.covers); err != nil {
		return err
	}
	// A line that has lost a kind is logged as approved again, or its place would seem gone.
	if err := recordMissing(tx, actor, l.added, lines, old, Line.sameKinds); err != nil {
		return err
	}
	for _, listener := range l.listeners {
		if err := listener(tx, lines); err != nil {
			return err
		}
	}
	return nil
}

// recordMissing logs the lines for which none of the others stands in.
func recordMissing(tx *db.Tx, actor string, action audit.Action, lines, others Lines, standsIn func(other, line Line) bool) error {
	for _, line := range lines {
		if !slices.ContainsFunc(others, func(other Line) bool { return other.Place == line.Place && standsIn(other, line) }) {
			if err := audit.Record(tx, actor, action, line.String()); err != nil {
				return err
			}
		}
	}
	return nil
}
