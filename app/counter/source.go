package counter

import (
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// List stands for the built-in list where a source's id would.
const List = "entries"

// SourceRef names a source, or an account's list.
type SourceRef struct {
	Owner db.ID
	// Source is the source's id as text, or [List].
	Source string
}

// visibleTo reports whether an account for which the source counts may see its
// items. Of its members' sources a group sees only the sums.
func (at SourceRef) visibleTo(viewer account.User) bool {
	return !viewer.IsGroup || at.Owner == viewer.ID
}

// Report is all that one source knows. One with nothing in it removes the source.
type Report struct {
	UserID db.ID
	Source string

	// Numbers are plain counts, for what is not among the items.
	Numbers Numbers
	// Folder and Files are set by a source that counts a folder's files. Where the folders
	// that count for an account overlap, each file that any of them selects counts once.
	Folder       Folder
	Files        Files
	Fingerprints Fingerprints

	// Items need the Address of their server. Items of one server with the same id are
	// one item, however many sources hold it, and under whatever address.
	Items   []Item
	Address string

	// Fresh marks the first read after the source was added or edited. It brings no arrivals.
	Fresh bool
	// Since is when the source was last read. What deeds have changed since then is no news.
	Since  time.Time
	Waited bool // see [Change]
}

// storedSource is what is kept of a source's last report, besides its items.
type storedSource struct {
	SourceRef
	// total is what the source gives by itself, on its owner's day. plain is the part of that which has no items.
	total, plain Numbers
	// address is where its items are read, and server names the one that this leads to.
	address, server string
	folder          Folder
	files           storedFiles
	// listed is empty unless the source has more open items than it lists.
	listed storedListing
	// restored is true from a restore until the next read.
	restored bool
}

const sourceColumns = `user_id, source, address, server, folder, files, listed, restored,
	new_mail, to_do, upcoming, overdue, plain_new_mail, plain_to_do, plain_upcoming, plain_overdue`

func (s *storedSource) fields() []any {
	fields := []any{&s.Owner, &s.Source, &s.address, &s.server, &s.folder, &s.files, &s.listed, &s.restored}
	return append(append(fields, s.total.Fields()...), s.plain.Fields()...)
}

func (s storedSource) isList() bool { return s.Source == List }

func (s storedSource) hasItems() bool { return s.server != "" || s.isList() }

func sourcesWhere(q db.Querier, condition string, args ...any) ([]storedSource, error) {
	return db.All(q, (*storedSource).fields, `SELECT `+sourceColumns+` FROM reports WHERE `+condition, args...)
}

// loadSource returns an empty source if none is stored.
func loadSource(q db.Querier, at SourceRef) (storedSource, error) {
	source, _, err := db.Find(q, (*storedSource).fields,
		`SELECT `+sourceColumns+` FROM reports WHERE user_id = ? AND source = ?`, at.Owner, at.Source)
	source.SourceRef = at
	return source, err
}

func (s storedSource) save(tx *db.Tx) error {
	if !s.isList() && s == (storedSource{SourceRef: s.SourceRef}) {
		return tx.Exec(`DELETE FROM reports WHERE user_id = ? AND source = ?`, s.Owner, s.Source)
	}
	return tx.Exec(`INSERT OR REPLACE INTO reports (`+sourceColumns+`)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		s.Owner, s.Source, s.address, s.server, string(s.folder), string(s.files), string(s.listed), s.restored,
		s.total.NewMail, s.total.ToDo, s.total.Upcoming, s.total.Overdue,
		s.plain.NewMail, s.plain.ToDo, s.plain.Upcoming, s.plain.Overdue)
}

// NumbersOf returns what one source gives by itself, items and plain counts together.
func NumbersOf(q db.Querier, user db.ID, sourceID string) (Numbers, error) {
	source, err := loadSource(q, SourceRef{user, sourceID})
	return source.total, err
}

// Restored readies some sources of a database that is being restored. What they
// hold is as old as the backup, so what their next read adds has not just arrived.
func Restored(tx *db.Tx, sources []string) error {
	return tx.Exec(`UPDATE reports SET restored = true WHERE source IN (SELECT value FROM json_each(?))`,
		db.JSON(&sources))
}
