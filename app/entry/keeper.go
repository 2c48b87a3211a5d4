package entry

import (
	"context"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
)

// Describe implements [counter.Keeper].
func (s *Service) Describe(at counter.Origin, ids []int64) (counter.Description, error) {
	labels := map[int64]counter.Label{}
	err := db.Each(s.db, (*Entry).fields, func(e Entry) error {
		if e.Owner == at.Owner {
			labels[int64(e.Seq)] = counter.Label{Title: e.Title, Actions: e.actions(), Step: e.step}
		}
		return nil
	}, `SELECT `+columns+` FROM entries WHERE seq IN (SELECT value FROM json_each(?))`, db.JSON(&ids))
	return counter.Description{Labels: labels}, err
}

// actions does not let mail with a date be just read: that would end its deadline too.
func (e Entry) actions() []counter.Action {
	switch {
	case e.Due != "":
		return []counter.Action{counter.MarkDone, counter.Postpone}
	case e.Kind == Mail:
		return []counter.Action{counter.MarkRead, counter.MarkDone}
	}
	return []counter.Action{counter.MarkDone}
}

// Act implements [counter.Keeper].
func (s *Service) Act(
	_ context.Context, actor account.Actor, _ counter.Origin, id int64, deed counter.Deed,
) (counter.Undo, error) {
	var before Entry
	after, err := s.change(actor, Ref{Seq: db.ID(id)}, func(_ lists, e Entry) (Entry, error) {
		before = e
		passed := deed.Step != "" && deed.Step < e.step
		switch {
		case deed.Action != counter.Postpone && (e.Done || passed): // someone else was quicker
			return e, nil
		case deed.Step != e.step:
			return e, counter.ErrGone
		case deed.Action == counter.Postpone:
			e.Due = deed.Until
			return e, nil
		}
		return e.tickedOff(), nil
	})
	if err != nil || after == before {
		return nil, err
	}
	return func(_ context.Context, actor account.Actor) error { return s.undo(actor, before, after) }, nil
}

// undo takes back what a deed changed, and keeps any other edit made since.
func (s *Service) undo(actor account.Actor, before, after Entry) error {
	_, err := s.change(actor, Ref{Seq: after.Seq}, func(_ lists, e Entry) (Entry, error) {
		if after.Done {
			e.Done = false
			return e, nil
		}
		if e.Due != after.Due || e.Schedule != after.Schedule {
			return e, fault.New(fault.Conflict, "entry.moved_meanwhile")
		}
		e.Due, e.Schedule = before.Due, before.Schedule
		return e, nil
	})
	return err
}
