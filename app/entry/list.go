package entry

import (
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
)

const maxEntries = 50_000

// Service keeps the lists.
type Service struct {
	db       *db.DB
	counters *counter.Service
}

// New makes the service.
func New(database *db.DB, counters *counter.Service) *Service {
	return &Service{db: database, counters: counters}
}

// lists are the accounts whose lists an account works on: itself first, and then its groups.
type lists []db.ID

func listsOf(q db.Querier, owner account.User) (lists, error) {
	if owner.IsGroup { // its members' lists count for it, but are not its to see
		return lists{owner.ID}, nil
	}
	return account.Parts(q, owner.ID)
}

// named returns the list of the group with that id, or the own one for no id.
func (l lists) named(group string) (db.ID, error) {
	if input.Trim(group) == "" {
		return l[0], nil
	}
	id := db.ParseID(group)
	if slices.Contains(l, id) {
		return id, nil
	}
	return 0, fault.Field("gruppe", "entry.unknown_group")
}

// Ref says which entry is meant.
type Ref struct {
	// ID is looked for on the own list, and then on those of the groups. With a Group, only on its list.
	ID, Group string
	// Seq stands in for both.
	Seq db.ID
}

func (l lists) find(q db.Querier, ref Ref) (Entry, error) {
	if ref.ID == "" {
		e, err := db.One(q, (*Entry).fields, `SELECT `+columns+` FROM entries WHERE seq = ?`, ref.Seq)
		if err == nil && !slices.Contains(l, e.Owner) {
			return Entry{}, fault.ErrNotFound
		}
		return e, err
	}
	if ref.Group != "" {
		only, err := l.named(ref.Group)
		if err != nil {
			return Entry{}, err
		}
		l = lists{only}
	}
	for _, owner := range l {
		e, found, err := db.Find(q, (*Entry).fields,
			`SELECT `+columns+` FROM entries WHERE user_id = ? AND id = ?`, owner, input.Trim(ref.ID))
		if found || err != nil {
			return e, err
		}
	}
	return Entry{}, fault.ErrNotFound
}

// Size returns how many entries an account's own list has.
func (s *Service) Size(owner db.ID) (int, error) { return sizeOf(s.db, owner) }

func sizeOf(q db.Querier, owner db.ID) (int, error) {
	size, _, err := db.Find(q, db.Column[int], `SELECT size FROM entry_lists WHERE user_id = ?`, owner)
	return size, err
}

// resize keeps a list's running size, so that a write need not count it.
func resize(tx *db.Tx, owner db.ID, by int) error {
	if owner == 0 || by == 0 {
		return nil
	}
	size, err := sizeOf(tx, owner)
	if err != nil {
		return err
	}
	if by > 0 && size+by > maxEntries {
		return fault.New(fault.Conflict, "entry.limit")
	}
	return tx.Exec(`INSERT OR REPLACE INTO entry_lists (user_id, size) VALUES (?, ?)`, owner, size+by)
}

// Get returns an entry of an account or of one of its groups.
func (s *Service) Get(owner account.User, ref Ref) (Entry, error) {
	l, err := listsOf(s.db, owner)
	if err != nil {
		return Entry{}, err
	}
	return l.find(s.db, ref)
}

// After returns up to limit entries in the order of their creation, after the one
// with that Seq. They are those of a group, or without one the account's own.
func (s *Service) After(owner account.User, group string, seq db.ID, limit int) ([]Entry, error) {
	l, err := listsOf(s.db, owner)
	if err != nil {
		return nil, err
	}
	list, err := l.named(group)
	if err != nil {
		return nil, err
	}
	return db.All(s.db, (*Entry).fields,
		`SELECT `+columns+` FROM entries WHERE user_id = ? AND seq > ? ORDER BY seq LIMIT ?`, list, int64(seq), limit)
}

// DeleteDone removes the done entries of an account's own list, and those on its groups' lists that nobody else
// ticked off. The deeds stay. Done entries count for nothing, so the numbers stay too.
func (s *Service) DeleteDone(owner account.User) error {
	return s.db.Write(func(tx *db.Tx) error {
		l, err := listsOf(tx, owner)
		if err != nil {
			return err
		}
		for _, list := range l {
			deleted, err := tx.Count(`DELETE FROM entries WHERE user_id = ? AND done AND (? OR done_by IN ('', ?))`,
				list, list == owner.ID, owner.Name)
			if err != nil {
				return err
			}
			if err := resize(tx, list, -deleted); err != nil {
				return err
			}
		}
		return nil
	})
}

// Repeating returns the open entries with a repeat on an account's lists, in the order of their creation.
func (s *Service) Repeating(owner account.User) ([]Entry, error) {
	l, err := listsOf(s.db, owner)
	if err != nil {
		return nil, err
	}
	return db.All(s.db, (*Entry).fields, `SELECT `+columns+` FROM entries
		WHERE user_id IN (SELECT value FROM json_each(?)) AND every > 0 AND NOT done ORDER BY seq`, db.JSON(&l))
}
