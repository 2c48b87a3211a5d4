package counter

import (
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// List stands for the built-in list where a source's id would.
const List = "entries"

// Origin names a source, or an account's list.
type Origin struct {
	Owner db.ID
	// Source is the source's id as text, or [List].
	Source string
}

// visibleTo reports whether an account for which the origin counts may see its
// items. Of its members' parts a group sees only the sums.
func (o Origin) visibleTo(viewer account.User) bool { return !viewer.IsGroup || o.Owner == viewer.ID }

// Share is all that one source knows. One with nothing in it removes the source.
type Share struct {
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
	// one thing, however many sources see it, and under whatever address.
	Items   []Item
	Address string

	// Fresh marks the first read after the source was added or edited. It brings no arrivals.
	Fresh bool
	// Since is when the source was last read. What deeds have changed since then is no news.
	Since  time.Time
	By     db.ID // see [Change]
	Waited bool  // see [Change]
}

// storedShare is a row of the table of shares.
type storedShare struct {
	Origin
	// total is what the source gives by itself, on its owner's day.
	total, plain Numbers
	// address is where its items are read, and place the server that this leads to.
	address, place string
	folder         Folder
	files          storedFiles
	restored       bool
}

const shareColumns = `user_id, source, address, place, folder, files, restored, new_mail, to_do, upcoming, overdue,
	plain_new_mail, plain_to_do, plain_upcoming, plain_overdue`

func (s *storedShare) fields() []any {
	fields := []any{&s.Owner, &s.Source, &s.address, &s.place, &s.folder, &s.files, &s.restored}
	return append(append(fields, s.total.Fields()...), s.plain.Fields()...)
}

func (s storedShare) isList() bool { return s.Source == List }

func (s storedShare) hasItems() bool { return s.place != "" || s.isList() }

// loadShare returns an empty share if none is stored.
func loadShare(q db.Querier, at Origin) (storedShare, error) {
	share, _, err := db.Find(q, (*storedShare).fields,
		`SELECT `+shareColumns+` FROM shares WHERE user_id = ? AND source = ?`, at.Owner, at.Source)
	share.Origin = at
	return share, err
}

func (s storedShare) save(tx *db.Tx) error {
	if s.Source != List && s == (storedShare{Origin: s.Origin}) {
		return tx.Exec(`DELETE FROM shares WHERE user_id = ? AND source = ?`, s.Owner, s.Source)
	}
	return tx.Exec(`INSERT OR REPLACE INTO shares (`+shareColumns+`)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		s.Owner, s.Source, s.address, s.place, string(s.folder), string(s.files), s.restored,
		s.total.NewMail, s.total.ToDo, s.total.Upcoming, s.total.Overdue,
		s.plain.NewMail, s.plain.ToDo, s.plain.Upcoming, s.plain.Overdue)
}

// ShareOf returns what one source gives by itself, items and plain counts together.
func ShareOf(q db.Querier, user db.ID, source string) (Numbers, error) {
	share, err := loadShare(q, Origin{user, source})
	return share.total, err
}

// Restored readies a database that is being restored. Its items are as old as
// the backup, so what the next read of a source adds to them has not just arrived.
func Restored(tx *db.Tx) error { return tx.Exec(`UPDATE shares SET restored = true WHERE place != ''`) }
