package entry

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
)

// Create adds an entry under a new id.
func (s *Service) Create(actor account.Actor, draft Draft) (Entry, error) {
	entry, _, err := s.Put(actor, Ref{ID: uuid.NewString()}, draft)
	return entry, err
}

// Put creates or replaces the entry with the caller's own id.
func (s *Service) Put(actor account.Actor, ref Ref, draft Draft) (entry Entry, created bool, err error) {
	ref.ID, err = input.Verbatim("id", ref.ID, maxTitle)
	if err != nil {
		return Entry{}, false, err
	}
	entry, err = db.WriteAndReturn(s.db, func(tx *db.Tx) (Entry, error) {
		l, err := listsOf(tx, actor.Owner)
		if err != nil {
			return Entry{}, err
		}
		home, err := l.named(input.Or(draft.Group, ref.Group))
		if err != nil {
			return Entry{}, err
		}
		// Two groups may have the id. The one that the caller names is then meant.
		old, err := slices.Concat(l[:1], lists{home}, l[1:]).find(tx, ref)
		created = fault.Is(err, fault.NotFound)
		if err != nil && !created {
			return Entry{}, err
		}
		base := cmp.Or(old, Entry{Owner: home, ID: ref.ID, Lead: counter.DefaultLead})
		next, err := l.edited(base, draft.whole())
		if err != nil {
			return Entry{}, err
		}
		return s.replace(tx, actor, draft.deed(), old, next)
	})
	return entry, created, err
}

// Patch changes the given fields of an entry.
func (s *Service) Patch(actor account.Actor, ref Ref, draft Draft) (Entry, error) {
	return s.change(actor, ref, draft.deed(), func(l lists, old Entry) (Entry, error) {
		next, err := l.edited(old, draft)
		if err != nil {
			return next, err
		}
		return next, draft.Seen.Check(old.Version(), next.Version())
	})
}

// Delete removes an entry.
func (s *Service) Delete(actor account.Actor, ref Ref) error {
	_, err := s.change(actor, ref, counter.Deed{}, func(lists, Entry) (Entry, error) { return Entry{}, nil })
	return err
}

// change replaces an entry with what edit makes of it.
func (s *Service) change(
	actor account.Actor, ref Ref, deed counter.Deed, edit func(lists, Entry) (Entry, error),
) (Entry, error) {
	return db.WriteAndReturn(s.db, func(tx *db.Tx) (Entry, error) {
		l, err := listsOf(tx, actor.Owner)
		if err != nil {
			return Entry{}, err
		}
		old, err := l.find(tx, ref)
		if err != nil {
			return Entry{}, err
		}
		next, err := edit(l, old)
		if err != nil {
			return Entry{}, err
		}
		return s.replace(tx, actor, deed, old, next)
	})
}

// edited returns an entry with all of a draft laid over it.
func (l lists) edited(e Entry, draft Draft) (_ Entry, err error) {
	e, err = draft.over(e)
	if err != nil {
		return e, err
	}
	if draft.Group != nil {
		e.Owner, err = l.named(*draft.Group)
		if err != nil {
			return e, err
		}
	}
	done := input.Or(draft.Done, e.Done)
	if done && !e.Done {
		return e.tickedOff(), nil
	}
	e.Done = done
	return e, nil
}

// replace swaps old for next, and returns next as it is stored. The zero Entry on either side creates or deletes.
// For deed, see [recordDeeds].
func (s *Service) replace(tx *db.Tx, actor account.Actor, deed counter.Deed, old, next Entry) (_ Entry, err error) {
	switch {
	case !next.Done:
		next.DoneBy = ""
	case !old.Done:
		next.DoneBy = actor.Person.Name
	}
	if next == old && deed.Action != counter.Undo {
		return next, nil
	}
	if next.Owner != old.Owner {
		if err := move(tx, old, next); err != nil {
			return next, err
		}
	}
	cause := counter.Cause{By: actor.Hand()}
	if next.ID == "" {
		err = tx.Exec(`DELETE FROM entries WHERE seq = ?`, old.Seq)
	} else if next.Seq, err = store(tx, next); err == nil {
		cause.NoNews, err = recordDeeds(tx, actor, deed, old, next)
	}
	if err != nil {
		return next, err
	}
	return next, s.counters.Relist(tx, old.listed(), next.listed(), cause)
}

// move makes room for an entry on its new list, and gives that on its old one back.
func move(tx *db.Tx, old, next Entry) error {
	taken, err := db.Value[bool](tx,
		`SELECT EXISTS (SELECT 1 FROM entries WHERE user_id = ? AND id = ?)`, next.Owner, next.ID)
	if err != nil {
		return err
	}
	if taken {
		message := i18n.M("entry.id_taken", input.Excerpt(next.ID))
		return &fault.Error{Kind: fault.Conflict, Field: "gruppe", Message: message}
	}
	if err := resize(tx, old.Owner, -1); err != nil {
		return err
	}
	return resize(tx, next.Owner, 1)
}

func store(tx *db.Tx, e Entry) (seq db.ID, _ error) {
	return tx.Insert(`INSERT OR REPLACE INTO entries
		(seq, user_id, id, kind, title, due, lead, every, unit, first, step, done, done_by)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		e.Seq, e.Owner, e.ID, string(e.Kind), e.Title, string(e.Due), e.Lead,
		e.Repeat.Every, string(e.Repeat.Unit), string(e.first), string(e.step), e.Done, e.DoneBy)
}
