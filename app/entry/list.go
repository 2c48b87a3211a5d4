package entry

import (
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/account"
)

const maxEntries = 50_000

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
