package entry

import (
	"slices"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
)

// write is one transaction on the lists that an actor works on.
type write struct {
	tx    *db.Tx
	actor account.Actor
	lists lists
	today calendar.Day
}

func (s *Service) begin(tx *db.Tx, actor account.Actor) (w write, err error) {
	w = write{tx: tx, actor: actor}
	if w.lists, err = listsOf(tx, actor.Owner); err != nil {
		return w, err
	}
	w.today, err = s.counters.Today(tx, actor.Owner.ID, tx.Now)
	return w, err
}

// Patch changes the given fields of an entry.
func (s *Service) Patch(actor account.Actor, ref Ref, draft Draft) (Entry, error) {
	return s.change(actor, ref, draft.deed(), func(w write, old Entry) (Entry, error) {
		next, err := w.edited(old, draft)
		if err != nil {
			return next, err
		}
		return next, draft.Seen.Check(old.Version(), next.Version())
	})
}

// Delete removes an entry.
func (s *Service) Delete(actor account.Actor, ref Ref) error {
	return s.db.Write(func(tx *db.Tx) error {
		l, err := listsOf(tx, actor.Owner)
		if err != nil {
			return err
		}
		old, err := l.findToReplace(tx, ref, actor.Owner.ID, "")
		if err == nil {
			_, err = s.replace(tx, actor, counter.Deed{}, old, Entry{})
		}
		return err
	})
}

// change replaces an entry with what edit makes of it.
func (s *Service) change(
	actor account.Actor, ref Ref, deed counter.Deed, edit func(write, Entry) (Entry, error),
) (Entry, error) {
	return db.WriteAndReturn(s.db, func(tx *db.Tx) (Entry, error) {
		w, err := s.begin(tx, actor)
		if err != nil {
			return Entry{}, err
		}
		old, err := w.lists.find(tx, ref)
		if err != nil {
			return Entry{}, err
		}
		next, err := edit(w, old)
		if err != nil {
			return Entry{}, err
		}
		return s.replace(tx, actor, deed, old, next)
	})
}

// edited returns an entry with all of a draft laid over it.
func (w write) edited(old Entry, draft Draft) (Entry, error) {
	e, err := draft.over(old, w.today)
	if err != nil {
		return old, err
	}
	if draft.Group != nil {
		if e.Owner, err = w.lists.named(*draft.Group); err != nil {
			return old, err
		}
	}
	switch {
	case draft.Done == nil:
		// Whoever gives a done entry a new date or a repeat wants to be reminded again.
		comesAgain := e.Due != "" && e.Due != old.Due || e.Repeats() && e.Repeat != old.Repeat
		e.Done = e.Done && !comesAgain
	case *draft.Done && !e.Done:
		if late, err := w.justTickedByAnother(e); late || err != nil {
			return e, err
		}
		e = e.tickedOff(w.today)
	default:
		e.Done = *draft.Done
	}
	return e, nil
}

// justTickedByAnother reports whether a tick on a repeat most likely means the step that
// someone else has just ticked. An entry's own id does not say which step was seen.
func (w write) justTickedByAnother(e Entry) (bool, error) {
	if !e.Repeats() {
		return false, nil
	}
	deeds, err := counter.DeedsOn(w.tx, counter.List, int64(e.Seq))
	i := slices.IndexFunc(deeds, counter.Deed.IsTick)
	return i >= 0 && deeds[i].Step != "" && deeds[i].Step < e.step &&
		deeds[i].Who != w.actor.Person.Name && w.tx.Now.Sub(deeds[i].At) < counter.JustNow, err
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

// move checks that an entry fits on its new list, and updates the sizes of both lists.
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
	return tx.Insert(`INSERT OR REPLACE INTO entries (`+columns+`, words)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		e.Seq, e.Owner, e.ID, string(e.Kind), e.Title, e.Note, string(e.Due), e.Lead, e.LeadGiven,
		e.Repeat.Every, string(e.Repeat.Unit), string(e.first), string(e.step), e.Done, e.DoneBy,
		string(e.sent.due), e.sent.repeat.Every, string(e.sent.repeat.Unit), e.namer,
		input.Searchable(e.Title+" "+e.Note))
}
