package source

import (
	"cmp"
	"context"
	"crypto/rand"
	"path"
	"reflect"
	"strconv"

	"zaehlwerk/app/account"
	"zaehlwerk/app/approval"
	"zaehlwerk/app/audit"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/db"
	"zaehlwerk/app/fault"
	"zaehlwerk/app/input"
)

const (
	actionCreated audit.Action = "quelle.angelegt"
	actionEdited  audit.Action = "quelle.geaendert"
	actionDeleted audit.Action = "quelle.geloescht"
)

// Create adds an outside source, if it can be read.
func (s *Service) Create(ctx context.Context, user account.User, draft Draft) (db.ID, error) {
	kind, err := kindNamed(input.Or(draft.Kind, ""))
	if err != nil {
		return 0, err
	}
	return s.save(ctx, user, Source{UserID: user.ID, Kind: kind, pokeToken: rand.Text()}, draft)
}

// Update changes the given fields of one of the user's sources, if it can be read with them.
func (s *Service) Update(ctx context.Context, user account.User, id db.ID, draft Draft) error {
	source, err := s.Get(user.ID, id)
	switch {
	case err != nil:
		return err
	case source.Kind == Pushed:
		return fault.New(fault.Conflict, "source.pushed_fixed")
	case input.Fold(input.Or(draft.Kind, source.Kind)) != source.Kind:
		return fault.Field("art", "source.kind_fixed")
	case draft.Name != nil && reflect.DeepEqual(draft, Draft{Kind: draft.Kind, Name: draft.Name}):
		return s.rename(source, *draft.Name) // even while it cannot be read
	}
	_, err = s.save(ctx, user, source, draft)
	return err
}

func (s *Service) rename(source Source, raw string) error {
	name, err := input.Required("name", raw, input.MaxName)
	if err != nil {
		return err
	}
	return s.DB.Write(func(tx *db.Tx) error { return tx.Change(`UPDATE sources SET name = ? WHERE id = ?`, name, source.ID) })
}

func (s *Service) save(ctx context.Context, user account.User, source Source, draft Draft) (db.ID, error) {
	var err error
	if source.Settings, source.Place, err = kinds[source.Kind].Locate(draft, source.Settings); err != nil {
		return 0, err
	}
	if source.Name, err = input.Required("name", input.Or(draft.Name, cmp.Or(source.Name, defaultName(source.Place))), input.MaxName); err != nil {
		return 0, err
	}
	need := approval.Line{Place: source.Place}
	line, err := s.Approvals.Permit(s.DB, user, "pfad", need)
	if err != nil {
		return 0, err
	}
	// With no memo, saving accepts a share that is gone for good.
	reading, err := s.read(ctx, source, Job{Approved: line.Place}, nil)
	if err != nil {
		return 0, err
	}
	return db.Get(s.DB, func(tx *db.Tx) (db.ID, error) {
		if err := s.Approvals.Require(tx, user, "pfad", need); err != nil {
			return 0, err
		}
		return s.store(tx, user, source, reading)
	})
}

func defaultName(place string) string {
	name := []rune(path.Base(place))
	return string(name[:min(len(name), input.MaxName)])
}

func (s *Service) store(tx *db.Tx, user account.User, source Source, reading Reading) (_ db.ID, err error) {
	action := actionEdited
	if source.ID == 0 {
		action = actionCreated
		source.ID, err = insert(tx, source)
	} else {
		err = tx.Change(`UPDATE sources SET name = ?, place = ?, settings = ?, token_id = ?, revision = revision + 1 WHERE id = ?`,
			source.Name, source.Place, db.JSON(&source.Settings), source.tokenID, source.ID)
	}
	if err != nil {
		return 0, err
	}
	if err := s.write(tx, source, reading, false); err != nil {
		return 0, err
	}
	tx.AfterCommit(func() { s.poll(source, reading.Watch) })
	return source.ID, audit.Record(tx, user.Name, action, source.subject())
}

func insert(tx *db.Tx, source Source) (db.ID, error) {
	count, err := db.Value[int](tx, `SELECT count(*) FROM sources WHERE user_id = ?`, source.UserID)
	if err != nil {
		return 0, err
	}
	if count >= MaxPerUser {
		return 0, fault.New(fault.Conflict, "source.limit", strconv.Itoa(MaxPerUser))
	}
	return tx.Insert(`INSERT INTO sources (user_id, kind, name, place, settings, token_id, poke_token, revision, memo, read_at)
		VALUES (?, ?, ?, ?, ?, ?, nullif(?, ''), 0, '', ?)`,
		source.UserID, source.Kind, source.Name, source.Place, db.JSON(&source.Settings), source.tokenID, source.pokeToken, tx.Now)
}

// Delete removes one of the user's sources, and with it its numbers.
func (s *Service) Delete(user account.User, id db.ID) error {
	source, err := s.Get(user.ID, id)
	if err != nil {
		return err
	}
	return s.DB.Write(func(tx *db.Tx) error {
		if err := s.remove(tx, source); err != nil || source.Kind == Pushed {
			return err
		}
		return audit.Record(tx, user.Name, actionDeleted, source.subject())
	})
}

func (s *Service) remove(tx *db.Tx, source Source) error {
	if err := tx.Change(`DELETE FROM sources WHERE id = ?`, source.ID); err != nil {
		return err
	}
	tx.AfterCommit(func() {
		s.pollers.end(source.ID)
		s.lastRead.Delete(source.ID)
	})
	return s.Counters.Set(tx, source.share(counter.Numbers{}))
}

func (s Source) subject() string { return s.Name + " (" + s.Place + ")" }
