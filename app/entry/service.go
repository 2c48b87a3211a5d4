package entry

import (
	"github.com/google/uuid"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
)

// Service keeps the users' lists.
type Service struct {
	db       *db.DB
	counters *counter.Service
}

// New makes the service.
func New(database *db.DB, counters *counter.Service) *Service {
	return &Service{db: database, counters: counters}
}

// Get returns one of a user's entries.
func (s *Service) Get(user db.ID, id string) (Entry, error) { return get(s.db, user, id) }

func get(q db.Querier, user db.ID, id string) (Entry, error) {
	return db.One(q, (*Entry).fields, `SELECT `+columns+` FROM entries WHERE user_id = ? AND id = ?`, user, input.Trim(id))
}

// At returns one of a user's entries by its Seq.
func (s *Service) At(user, seq db.ID) (Entry, error) {
	return db.One(s.db, (*Entry).fields, `SELECT `+columns+` FROM entries WHERE seq = ? AND user_id = ?`, seq, user)
}

// After returns up to limit entries in the order of their creation, after the one with that Seq.
func (s *Service) After(user, seq db.ID, limit int) ([]Entry, error) {
	return db.All(s.db, (*Entry).fields,
		`SELECT `+columns+` FROM entries WHERE user_id = ? AND seq > ? ORDER BY seq LIMIT ?`, user, int64(seq), limit)
}

// ByUrgency returns a page of the open or the done entries, the earliest date first.
func (s *Service) ByUrgency(user db.ID, done bool, offset, limit int) ([]Entry, error) {
	return db.All(s.db, (*Entry).fields, `SELECT `+columns+` FROM entries WHERE user_id = ? AND done = ?
		ORDER BY due = '', due, seq LIMIT ? OFFSET ?`, user, done, limit, offset)
}

// Create adds an entry under a new id.
func (s *Service) Create(user db.ID, draft Draft) (Entry, error) {
	entry, _, err := s.Put(user, uuid.NewString(), draft)
	return entry, err
}

// Put creates or replaces the entry with the caller's own id.
func (s *Service) Put(user db.ID, id string, draft Draft) (entry Entry, created bool, err error) {
	if entry.ID, err = input.Verbatim("id", id, maxTitle); err != nil {
		return Entry{}, false, err
	}
	if entry, err = draft.over(entry); err != nil {
		return Entry{}, false, err
	}
	err = s.db.Write(func(tx *db.Tx) error {
		old, err := get(tx, user, entry.ID)
		if created = fault.Is(err, fault.NotFound); err != nil && !created {
			return err
		}
		return s.replace(tx, user, old, entry)
	})
	return entry, created, err
}

// Patch changes the given fields of an entry.
func (s *Service) Patch(user db.ID, id string, draft Draft) (Entry, error) {
	return db.WriteAndReturn(s.db, func(tx *db.Tx) (Entry, error) {
		old, err := get(tx, user, id)
		if err != nil {
			return Entry{}, err
		}
		entry, err := draft.over(old)
		if err != nil {
			return Entry{}, err
		}
		return entry, s.replace(tx, user, old, entry)
	})
}

// Delete removes an entry.
func (s *Service) Delete(user db.ID, id string) error {
	return s.db.Write(func(tx *db.Tx) error {
		old, err := get(tx, user, id)
		if err != nil {
			return err
		}
		return s.replace(tx, user, old, Entry{})
	})
}

// DeleteDone removes all of a user's done entries. They count for nothing, so the numbers stay.
func (s *Service) DeleteDone(user db.ID) error {
	return s.db.Write(func(tx *db.Tx) error {
		n, err := tx.Count(`DELETE FROM entries WHERE user_id = ? AND done = 1`, user)
		if err != nil {
			return err
		}
		return tx.Exec(`UPDATE entry_lists SET size = size - ? WHERE user_id = ?`, n, user)
	})
}

// replace swaps old for entry; the zero Entry on either side creates or deletes.
// It moves the numbers by the difference, so its cost does not grow with the list.
func (s *Service) replace(tx *db.Tx, user db.ID, old, entry Entry) error {
	if entry.ID != "" {
		entry.Seq = old.Seq
	}
	if entry == old {
		return nil
	}
	var err error
	switch {
	case old.ID == "":
		if err := resize(tx, user, 1); err != nil {
			return err
		}
		entry.Seq, err = tx.Insert(`INSERT INTO entries (user_id, id, kind, title, due, done) VALUES (?, ?, ?, ?, ?, ?)`,
			user, entry.ID, string(entry.Kind), entry.Title, string(entry.Due), entry.Done)
	case entry.ID == "":
		if err := resize(tx, user, -1); err != nil {
			return err
		}
		err = tx.Exec(`DELETE FROM entries WHERE seq = ?`, old.Seq)
	default:
		err = tx.Exec(`UPDATE entries SET kind = ?, title = ?, due = ?, done = ? WHERE seq = ?`,
			string(entry.Kind), entry.Title, string(entry.Due), entry.Done, old.Seq)
	}
	if err != nil {
		return err
	}
	return s.counters.Relist(tx, old.listed(user), entry.listed(user), 0)
}
