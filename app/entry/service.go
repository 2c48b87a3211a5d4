package entry

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
)

// Service keeps the lists.
type Service struct {
	db       *db.DB
	counters *counter.Service
}

// New makes the service.
func New(database *db.DB, counters *counter.Service) *Service {
	return &Service{db: database, counters: counters}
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
