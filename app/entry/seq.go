package entry

import "zaehlwerk/app/db"

// At returns one of a user's entries by its Seq.
func (s *Service) At(user, seq db.ID) (Entry, error) {
	return db.One(s.db, (*Entry).fields, `SELECT `+columns+` FROM entries WHERE seq = ? AND user_id = ?`, seq, user)
}
