package entry

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// Repeating returns the open entries with a repeat on an account's lists, in the order of their creation.
func (s *Service) Repeating(owner account.User) ([]Entry, error) {
	l, err := listsOf(s.db, owner)
	if err != nil {
		return nil, err
	}
	return db.All(s.db, (*Entry).fields, `SELECT `+columns+` FROM entries
		WHERE user_id IN (SELECT value FROM json_each(?)) AND every > 0 AND NOT done ORDER BY seq`, db.JSON(&l))
}
