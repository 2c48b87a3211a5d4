package entry

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/counter"
)

const maxEntries = 50_000

// Share returns what a user's list adds to their numbers, and how many entries it has.
func (s *Service) Share(user db.ID) (share counter.Numbers, size int, err error) {
	if size, err = sizeOf(s.db, user); err != nil {
		return share, 0, err
	}
	share, err = counter.ShareOf(s.db, user, counter.List)
	return share, size, err
}

func sizeOf(q db.Querier, owner db.ID) (int, error) {
	size, _, err := db.Find(q, db.Column[int], `SELECT size FROM entry_lists WHERE user_id = ?`, owner)
	return size, err
}

// resize keeps a list's running size, so that a write need not count it.
func resize(tx *db.Tx, owner db.ID, by int) error {
	size, err := sizeOf(tx, owner)
	if err != nil {
		return err
	}
	if by > 0 && size+by > maxEntries {
		return fault.New(fault.Conflict, "entry.limit")
	}
	return tx.Exec(`INSERT OR REPLACE INTO entry_lists (user_id, size) VALUES (?, ?)`, owner, size+by)
}
