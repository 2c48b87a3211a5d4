package source

import (
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
)

// Pushed is the kind whose numbers a script sets.
const Pushed = "zahlen"

// Push sets numbers under a name and returns the user's counters. A number
// that is left out keeps its value if keep is true, and is 0 otherwise.
func (s *Service) Push(user db.ID, rawName string, given counter.Partial, keep bool) (counter.Counters, error) {
	name, err := input.Required("name", rawName, input.MaxName)
	if err != nil {
		return counter.Counters{}, err
	}
	return db.WriteAndReturn(s.DB, func(tx *db.Tx) (none counter.Counters, _ error) {
		source, err := pushedNamed(tx, user, name)
		if fault.Is(err, fault.NotFound) {
			source = Source{UserID: user, Kind: Pushed, Name: name}
			source.ID, err = insert(tx, source)
		}
		if err != nil {
			return none, err
		}
		old, err := counter.ShareOf(tx, user, source.ID.String())
		if err != nil {
			return none, err
		}
		var base counter.Numbers
		if keep {
			base = old
		}
		numbers, err := given.Over(base)
		if err != nil {
			return none, err
		}
		if err := s.accept(tx, source, old, reading{numbers: numbers}, false); err != nil {
			return none, err
		}
		return counter.Read(tx, user)
	})
}

// DeletePushed removes the numbers under a name.
func (s *Service) DeletePushed(user db.ID, name string) error {
	return s.DB.Write(func(tx *db.Tx) error {
		source, err := pushedNamed(tx, user, name)
		if err != nil {
			return err
		}
		return s.remove(tx, source)
	})
}

func pushedNamed(q db.Querier, user db.ID, name string) (Source, error) {
	pushed, err := db.All(q, (*Source).fields, `SELECT `+columns+` FROM sources WHERE user_id = ? AND kind = ?`, user, Pushed)
	if err != nil {
		return Source{}, err
	}
	if i := slices.IndexFunc(pushed, func(s Source) bool { return input.Fold(s.Name) == input.Fold(name) }); i >= 0 {
		return pushed[i], nil
	}
	return Source{}, fault.ErrNotFound
}
