package source

import (
	"context"
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/household/audit"
)

const (
	actionCreated audit.Action = "quelle.angelegt"
	actionEdited  audit.Action = "quelle.geaendert"
	actionDeleted audit.Action = "quelle.geloescht"
)

// Create adds an outside source, if it can be read.
func (s *Service) Create(ctx context.Context, actor account.Actor, draft Draft) (db.ID, error) {
	return s.save(ctx, actor, 0, draft)
}

// Update changes the given fields of one of the user's sources, if it can be
// read with them. Its name alone can be changed even while it cannot.
func (s *Service) Update(ctx context.Context, actor account.Actor, id db.ID, draft Draft) error {
	if id == 0 {
		return fault.ErrNotFound
	}
	if draft.Name != nil && len(draft.given()) == 0 {
		return s.rename(actor, id, draft)
	}
	_, err := s.save(ctx, actor, id, draft)
	return err
}

func (s *Service) rename(actor account.Actor, id db.ID, draft Draft) error {
	source, err := s.subjectOf(actor, id, draft)
	if err != nil {
		return err
	}
	if source.Name, err = input.Required("name", *draft.Name, input.MaxName); err != nil {
		return err
	}
	return s.DB.Write(func(tx *db.Tx) error {
		if err := tx.Change(`UPDATE sources SET name = ? WHERE id = ?`, source.Name, id); err != nil {
			return err
		}
		return audit.Record(tx, actor.Person.Name, actionEdited, source.subject())
	})
}

func (s *Service) save(ctx context.Context, actor account.Actor, id db.ID, draft Draft) (db.ID, error) {
	t, err := s.try(ctx, actor, id, draft)
	if err != nil {
		return 0, err
	}
	return db.WriteAndReturn(s.DB, func(tx *db.Tx) (db.ID, error) {
		if err := s.Approvals.Require(tx, actor, t.source.placeField(), approval.Line{Place: t.source.Place}); err != nil {
			return 0, err
		}
		return s.store(tx, actor, t)
	})
}

func (s *Service) store(tx *db.Tx, actor account.Actor, t trial) (db.ID, error) {
	source := t.source
	// Another save may have replaced the token since the trial began.
	oldToken, _, err := db.Find(tx, db.Column[db.ID], `SELECT token_id FROM sources WHERE id = ?`, source.ID)
	if err != nil {
		return 0, err
	}
	if source.tokenID, err = s.Vault.Replace(tx, oldToken, t.token); err != nil {
		return 0, err
	}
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
	if err := s.write(tx, source, t.found, false); err != nil {
		return 0, err
	}
	tx.AfterCommit(func() { s.poll(source, t.found.watch) })
	return source.ID, audit.Record(tx, actor.Person.Name, action, source.subject())
}

// Twin returns the name of another source of the same user with the same
// settings. That is allowed, since two tokens may see different documents.
func (s *Service) Twin(id db.ID) (name string, found bool, err error) {
	return db.Find(s.DB, db.Column[string], `SELECT twin.name FROM sources own JOIN sources twin USING (user_id, kind, settings)
		WHERE own.id = ? AND twin.id != own.id`, id)
}

func checkRoom(q db.Querier, user db.ID) error {
	count, err := db.Value[int](q, `SELECT count(*) FROM sources WHERE user_id = ?`, user)
	if err == nil && count >= MaxPerUser {
		return fault.New(fault.Conflict, "source.limit", strconv.Itoa(MaxPerUser))
	}
	return err
}

func insert(tx *db.Tx, source Source) (db.ID, error) {
	if err := checkRoom(tx, source.UserID); err != nil {
		return 0, err
	}
	return tx.Insert(`INSERT INTO sources (user_id, kind, name, place, settings, token_id, poke_token, revision, memo, read_at)
		VALUES (?, ?, ?, ?, ?, ?, nullif(?, ''), 0, '', ?)`,
		source.UserID, source.Kind, source.Name, source.Place, db.JSON(&source.Settings), source.tokenID, source.pokeToken, tx.Now)
}

// Delete removes one of the user's sources, and with it its numbers.
func (s *Service) Delete(actor account.Actor, id db.ID) error {
	source, err := s.Get(actor.Owner.ID, id)
	if err != nil {
		return err
	}
	return s.DB.Write(func(tx *db.Tx) error {
		if err := s.remove(tx, source); err != nil || source.Kind == Pushed {
			return err
		}
		return audit.Record(tx, actor.Person.Name, actionDeleted, source.subject())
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
