package source

import (
	"slices"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
)

// Pushed is the kind whose numbers a script sets.
const Pushed = "zahlen"

// PushedSettings are the fields of pushed numbers.
type PushedSettings struct {
	Valid int `json:"gueltig" max:"31622400" jsonschema:"zahlen: seconds without a push until it fails; 0 for never"`
}

// Locate finds no place, since nothing is touched.
func (*PushedSettings) Locate() (string, error) { return "", nil }

var (
	pushedKind = Kind{Name: Pushed, New: func() Settings { return new(PushedSettings) }}
	// PushFields are the fields that a [Push] may have beside its numbers.
	PushFields = field.Of(new(PushedSettings))

	errPushedFixed = fault.New(fault.Conflict, "source.pushed_fixed")
)

// Push is what a script sends.
type Push struct {
	counter.Partial
	Fields field.Values `json:"-"`
}

// Push sets numbers under a name and returns the account's counters. A number
// that is left out keeps its value if keep is true, and is 0 otherwise.
func (s *Service) Push(owner db.ID, rawName string, push Push, keep bool) (counter.Counters, error) {
	name, err := input.Required("name", rawName, input.MaxName)
	if err != nil {
		return counter.Counters{}, err
	}
	var stored Source
	counters, err := db.WriteAndReturn(s.DB, func(tx *db.Tx) (none counter.Counters, err error) {
		stored, err = s.pushedNamed(tx, owner, name)
		source := stored
		if fault.Is(err, fault.NotFound) {
			source = Source{UserID: owner, Kind: Pushed, Name: name, Settings: pushedKind.New()}
			source.ID, err = insert(tx, source)
		}
		if err != nil {
			return none, err
		}
		if err := s.takePush(tx, source, push, keep); err != nil {
			return none, err
		}
		return counter.Read(tx, owner)
	})
	s.noteStoring(stored, err)
	return counters, err
}

func (s *Service) takePush(tx *db.Tx, source Source, push Push, keep bool) (err error) {
	validBefore := source.validity()
	if err := push.Fields.Fill(source.Settings, Pushed, PushFields); err != nil {
		return err
	}
	if source.validity() != validBefore {
		if err := s.storeValidity(tx, source); err != nil {
			return err
		}
	}
	var found Reading
	if keep {
		found.Numbers, err = counter.NumbersOf(tx, source.UserID, source.ID.String())
		if err != nil {
			return err
		}
	}
	found.Numbers, err = push.Over(found.Numbers)
	if err != nil {
		return err
	}
	return s.accept(tx, source, found)
}

// savePushed refuses a new name, since the script goes by the old one.
func (s *Service) savePushed(e edit) error {
	if e.source.Name != e.before.Name || !e.Fields.Gives(PushFields[0]) && !e.Confirmed {
		return errPushedFixed
	}
	return s.DB.Write(func(tx *db.Tx) error {
		if e.Confirmed {
			if err := tx.Exec(`UPDATE sources SET reported_stale = NULL WHERE id = ?`, e.source.ID); err != nil {
				return err
			}
		}
		if err := s.storeValidity(tx, e.source); err != nil {
			return err
		}
		_, err := s.checkExpiry(tx, e.source.ID)
		return err
	})
}

func (s *Service) storeValidity(tx *db.Tx, source Source) error {
	tx.AfterCommit(func() { s.poll(source, Reading{}, time.Now()) })
	return storeSettings(tx, source)
}

// Restored readies a database that is being restored. The next read of a source is no news. Pushed numbers
// cannot be read anew, so they are stale until the next push, or until their owner confirms them.
func Restored(tx *db.Tx) error {
	polled, err := db.All(tx, db.Column[string], `SELECT CAST(id AS TEXT) FROM sources WHERE kind != ?`, Pushed)
	if err != nil {
		return err
	}
	if err := counter.Restored(tx, polled); err != nil {
		return err
	}
	return tx.Exec(`UPDATE sources SET reported_stale = ? WHERE kind = ? AND reported_stale IS NULL`, tx.Now, Pushed)
}

// IsFromBackup reports whether these are pushed numbers that a restore has brought back.
func (s Source) IsFromBackup() bool { return s.Kind == Pushed && !s.reportedStale.IsZero() }

// DeletePushed removes the numbers under a name.
func (s *Service) DeletePushed(owner db.ID, name string) error {
	return s.DB.Write(func(tx *db.Tx) error {
		source, err := s.pushedNamed(tx, owner, name)
		if err != nil {
			return err
		}
		return s.remove(tx, source)
	})
}

func (s *Service) pushedNamed(q db.Querier, owner db.ID, name string) (Source, error) {
	pushed, err := s.list(q, `user_id = ? AND kind = ?`, owner, Pushed)
	isAnother := func(s Source) bool { return input.Fold(s.Name) != input.Fold(name) }
	return db.First(slices.DeleteFunc(pushed, isAnother), err)
}
