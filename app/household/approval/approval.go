// Package approval keeps what the admin allows the server to touch: targets for
// webhooks, and origins and folders for sources.
//
// A line of a [List] is for everybody. A folder may also be approved for one
// account alone. Whoever lacks an approval can ask the admins for it. Such a
// request has no life of its own: it is a [State] of the webhook or source that waits.
package approval

import (
	"slices"
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/limit"
	"zaehlwerk/app/base/version"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/outbound"
)

// maxLines is the length limit of each list.
const maxLines = 200

var errFull = fault.New(fault.Conflict, "approval.full", strconv.Itoa(maxLines))

// Dependencies are what a list leans on.
type Dependencies struct {
	DB      *db.DB
	Home    outbound.Home
	Notices *notice.Service
}

// List is one of the two lists.
type List struct {
	// Field is the list's name in forms and faults.
	Field string
	// AdminsPage has the list and answers requests. OwnersPage, below an account's home, shows what waits for them.
	AdminsPage, OwnersPage string

	db      *db.DB
	home    outbound.Home
	notices *notice.Service

	name           string
	folders        bool
	kinds          map[string]bool
	added, removed audit.Action
	refusal        string

	asks   *limit.PerMinute[db.ID]
	things Things
}

// Targets opens the list for webhooks. kinds has every kind of receiver, and
// says whether a line must name it.
func Targets(deps Dependencies, kinds map[string]bool) *List {
	return &List{
		db: deps.DB, home: deps.Home, notices: deps.Notices, asks: limit.New[db.ID](asksPerMinute),
		name: "targets", Field: "ziele", kinds: kinds,
		AdminsPage: notice.AllWebhooksPage, OwnersPage: notice.WebhooksPage,
		added: "ziel.freigegeben", removed: "ziel.entzogen", refusal: "approval.ask_target",
	}
}

// Sources opens the list for sources.
func Sources(deps Dependencies) *List {
	return &List{
		db: deps.DB, home: deps.Home, notices: deps.Notices, asks: limit.New[db.ID](asksPerMinute),
		name: "sources", Field: "quellen", folders: true,
		AdminsPage: notice.AllSourcesPage, OwnersPage: notice.SourcesPage,
		added: "quelle.freigegeben", removed: "quelle.entzogen", refusal: "approval.ask_source",
	}
}

// Lines returns the list.
func (l *List) Lines() (Lines, error) { return l.Read(l.db) }

// Read returns the list as q sees it.
func (l *List) Read(q db.Querier) (Lines, error) {
	return db.All(q, func(line *Line) []any { return []any{&line.Place, db.JSON(&line.Kinds)} },
		`SELECT place, kinds FROM approvals WHERE list = ? ORDER BY position`, l.name)
}

// Replace sets the list from typed lines and returns it normalised. One bad
// line refuses all.
func (l *List) Replace(actor string, texts []string) (Lines, error) { return l.Edit(actor, "", texts) }

// Edit is Replace for a text that was made from the [Lines.Version] seen.
func (l *List) Edit(actor string, seen version.Mark, texts []string) (Lines, error) {
	lines, err := l.parse(texts)
	if err != nil {
		return nil, err
	}
	return lines, l.db.Write(func(tx *db.Tx) error {
		current, err := l.Read(tx)
		if err != nil {
			return err
		}
		if err := seen.Check(current.Version(), lines.Version()); err != nil {
			return err
		}
		return l.store(tx, actor, lines)
	})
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
	if err := recordLines(tx, actor, l.removed, old.without(lines, Line.covers)); err != nil {
		return err
	}
	// A line that has lost a kind is logged as approved again, or its place would seem gone.
	if err := recordLines(tx, actor, l.added, lines.without(old, Line.sameKinds)); err != nil {
		return err
	}
	return l.Review(tx)
}

// without returns the lines for which no other of the same place stands in.
func (lines Lines) without(others Lines, standsIn func(other, line Line) bool) Lines {
	return slices.DeleteFunc(slices.Clone(lines), func(line Line) bool {
		return slices.ContainsFunc(others, func(o Line) bool { return o.Place == line.Place && standsIn(o, line) })
	})
}

func recordLines(tx *db.Tx, actor string, action audit.Action, lines Lines) error {
	for _, line := range lines {
		if err := audit.Record(tx, actor, action, line.String()); err != nil {
			return err
		}
	}
	return nil
}
