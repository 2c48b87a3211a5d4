package source

import (
	"context"
	"slices"
	"strconv"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
)

const (
	actionCreated   audit.Action = "quelle.angelegt"
	actionEdited    audit.Action = "quelle.geaendert"
	actionConfirmed audit.Action = "quelle.bestaetigt"
	actionDeleted   audit.Action = "quelle.geloescht"
)

// Create adds an outside source, if it can be read.
func (s *Service) Create(ctx context.Context, actor account.Actor, draft Draft) (db.ID, error) {
	e, err := s.newEdit(actor, 0, draft)
	if err != nil {
		return 0, err
	}
	return s.readAndSave(ctx, e)
}

// Update changes the given fields of one of the account's sources, if it can be
// read with them. Its name and its sleep can be changed even while it cannot.
func (s *Service) Update(ctx context.Context, actor account.Actor, id db.ID, draft Draft) error {
	if id == 0 {
		return fault.ErrNotFound
	}
	e, err := s.newEdit(actor, id, draft)
	switch {
	case err != nil:
		return err
	case e.source.Kind == Pushed:
		return s.savePushed(e)
	case e.needsRead():
		_, err = s.readAndSave(ctx, e)
		return err
	}
	return s.saveUnread(e)
}

func (s *Service) saveUnread(e edit) error {
	if len(e.changed) > 0 && e.before.tokenID != 0 && e.before.TokenBy != e.actor.Person.ID {
		return fault.Field("token", "source.token_of_another")
	}
	return s.DB.Write(func(tx *db.Tx) error {
		if err := s.refuseOutdated(tx, e); err != nil {
			return err
		}
		if len(e.changed) > 0 {
			if err := storeSettings(tx, e.source); err != nil {
				return err
			}
		}
		if err := storeName(tx, e); err != nil {
			return err
		}
		tx.AfterCommit(func() { s.pollers.with(e.source.ID, func(p *poller) { p.readSoon(s.Wait) }) })
		return e.source.record(tx, e.actor.Person.Name, actionEdited)
	})
}

func (s *Service) readAndSave(ctx context.Context, e edit) (db.ID, error) {
	begun := time.Now()
	found, err := try(ctx, s, e, completeAndRead)
	if err != nil {
		return 0, err
	}
	return db.WriteAndReturn(s.DB, func(tx *db.Tx) (db.ID, error) {
		if err := s.refuseOverlap(tx, e.source, found.Folder); err != nil {
			return 0, err
		}
		source, err := s.store(tx, e)
		if err != nil {
			return 0, err
		}
		if e.moves() {
			if err := s.approveMove(tx, e.actor, source); err != nil {
				return 0, err
			}
		}
		found.Fresh = true
		if err := s.accept(tx, source, found); err != nil {
			return 0, err
		}
		tx.AfterCommit(func() { s.poll(source, found, begun) })
		return source.ID, nil
	})
}

func (s *Service) refuseOverlap(tx *db.Tx, source Source, folder counter.Folder) error {
	id, err := counter.NewOverlap(tx, source.ref(), folder)
	if err != nil || id == "" {
		return err
	}
	other, err := s.load(tx, db.ParseID(id))
	if err != nil {
		return err
	}
	refusal := fault.Field(source.placeField(), "source.overlap", other.Name, other.Place)
	refusal.Kind = fault.Conflict
	return refusal
}

// store writes an edit, and returns the source as it is now.
func (s *Service) store(tx *db.Tx, e edit) (_ Source, err error) {
	if err := e.actor.Check(tx); err != nil {
		return Source{}, err
	}
	if err := s.refuseOutdated(tx, e); err != nil {
		return Source{}, err
	}
	action := actionEdited
	if e.source.ID == 0 {
		action = actionCreated
		e.source.ID, err = insert(tx, e.source)
	} else {
		err = storeSettings(tx, e.source)
	}
	if err != nil {
		return Source{}, err
	}
	if err := storeName(tx, e); err != nil {
		return Source{}, err
	}
	if err := s.storeToken(tx, e); err != nil {
		return Source{}, err
	}
	if e.Confirmed && e.before.ID != 0 {
		action = actionConfirmed
	}
	if err := e.source.record(tx, e.actor.Person.Name, action); err != nil {
		return Source{}, err
	}
	return s.load(tx, e.source.ID)
}

func (s *Service) refuseOutdated(tx *db.Tx, e edit) error {
	if e.source.ID == 0 {
		return nil
	}
	stored, err := s.load(tx, e.source.ID)
	if err != nil {
		return err
	}
	return e.Seen.Check(stored.Version(), e.source.Version())
}

// storeSettings refuses to undo another edit that was saved while this one was tried.
func storeSettings(tx *db.Tx, source Source) error {
	settings, _ := field.Store(source.Settings)
	stored, err := tx.Count(`UPDATE sources SET place = ?, settings = ?, revision = revision + 1,
		approval_at = iif(approval = 'waiting', approval_at, NULL) WHERE id = ? AND revision = ?`,
		source.Place, settings, source.ID, source.revision)
	if err == nil && stored == 0 {
		return fault.New(fault.Conflict, "source.changed_meanwhile")
	}
	return err
}

// storeName leaves alone a name that the edit does not change, as it may have been changed meanwhile.
func storeName(tx *db.Tx, e edit) error {
	if e.source.Name == e.before.Name {
		return nil
	}
	return tx.Change(`UPDATE sources SET name = ? WHERE id = ?`, e.source.Name, e.source.ID)
}

func (s *Service) storeToken(tx *db.Tx, e edit) error {
	if !slices.ContainsFunc(e.changed, field.Of(e.source.Settings).Sealed().Has) {
		return nil
	}
	id, err := s.Vault.Replace(tx, e.before.tokenID, tokenIn(e.source.Settings))
	if err != nil {
		return err
	}
	return tx.Exec(`UPDATE sources SET token_id = ?, token_by = ? WHERE id = ?`, id, e.actor.Person.ID, e.source.ID)
}

// Twin returns the name of another source of the same account that reads the
// same, so that what both see counts twice. That is allowed, since two tokens may see
// different things. Sources that name their items have no twins: an item counts once.
func (s *Service) Twin(owner, id db.ID) (name string, err error) {
	own, err := s.load(s.DB, id)
	if _, hasItems := own.Settings.(Describer); err != nil || hasItems {
		return "", err
	}
	others, err := s.list(s.DB, `user_id = ? AND kind = ? AND id != ?`, owner, own.Kind, id)
	for _, other := range others {
		changed := field.Changed(own.Settings, other.Settings)
		if len(changed) == 0 || slices.Equal(changed, []string{sleepField}) {
			return other.Name, nil
		}
	}
	return "", err
}

func checkRoom(q db.Querier, owner db.ID) error {
	count, err := db.Value[int](q, `SELECT count(*) FROM sources WHERE user_id = ?`, owner)
	if err == nil && count >= MaxPerUser {
		return fault.New(fault.Conflict, "source.limit", strconv.Itoa(MaxPerUser))
	}
	return err
}

func insert(tx *db.Tx, source Source) (db.ID, error) {
	if err := checkRoom(tx, source.UserID); err != nil {
		return 0, err
	}
	settings, _ := field.Store(source.Settings)
	return tx.Insert(`INSERT INTO sources (user_id, kind, name, place, settings, poke_token, revision, memo, read_at)
		VALUES (?, ?, ?, ?, ?, nullif(?, ''), 0, '', ?)`,
		source.UserID, source.Kind, source.Name, source.Place, settings, source.pokeToken, tx.Now)
}

// Delete removes one of the account's sources, and with it its numbers.
func (s *Service) Delete(actor account.Actor, id db.ID) error {
	return s.DB.Write(func(tx *db.Tx) error {
		source, err := s.loadOwn(tx, actor.Owner.ID, id)
		if err != nil {
			return err
		}
		if err := s.remove(tx, source); err != nil {
			return err
		}
		if source.Kind == Pushed { // scripts come and go, and would fill the log
			return nil
		}
		return source.record(tx, actor.Person.Name, actionDeleted)
	})
}

func (s *Service) remove(tx *db.Tx, source Source) error {
	if err := tx.Change(`DELETE FROM sources WHERE id = ?`, source.ID); err != nil {
		return err
	}
	tx.AfterCommit(func() { s.forget(source.ID) })
	return s.Counters.Set(tx, counter.Report{UserID: source.UserID, Source: source.ID.String()})
}

// forget drops what memory holds of a source that is gone.
func (s *Service) forget(id db.ID) {
	s.pollers.end(id)
	s.lastRead.Delete(id)
	s.unstored.Delete(id)
}

// record adds a line to the audit log.
func (s Source) record(tx *db.Tx, actor string, action audit.Action) error {
	return account.RecordFor(tx, s.UserID, actor, action, s.Name+" ("+s.Place+")")
}
