package entry

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
)

// Describe implements [counter.Backend].
func (s *Service) Describe(at counter.SourceRef, ids []int64) (counter.Description, error) {
	today, err := s.counters.Today(s.db, at.Owner, s.db.Now())
	if err != nil {
		return counter.Description{}, err
	}
	labels := map[int64]counter.Label{}
	err = db.Each(s.db, (*Entry).fields, func(e Entry) error {
		if e.Owner == at.Owner {
			labels[int64(e.Seq)] = counter.Label{
				Title: e.Title, Note: e.Note, Actions: e.actions(), Step: e.step, AnotherOpen: e.anotherIsOpen(today),
			}
		}
		return nil
	}, `SELECT `+columns+` FROM entries WHERE seq IN (SELECT value FROM json_each(?))`, db.JSON(&ids))
	return counter.Description{Labels: labels}, err
}

// Find implements [counter.Lists].
func (s *Service) Find(owner db.ID, search counter.Search) ([]int64, error) {
	matches, args := search.Condition("words")
	// One row with all ids is read several times as fast as a row for each.
	return db.One(s.db, func(ids *[]int64) []any { return []any{db.JSON(ids)} },
		`SELECT json_group_array(seq) FROM entries WHERE `+matches+` AND user_id = ?`, append(args, owner)...)
}

// actions does not let repeating mail be just read, since its next step would then be no mail.
func (e Entry) actions() (actions []counter.Action) {
	if e.Kind == Mail && !e.Repeats() {
		actions = append(actions, counter.MarkRead)
	}
	actions = append(actions, counter.MarkDone)
	if e.Due != "" {
		actions = append(actions, counter.Postpone)
	}
	return actions
}

// Do implements [counter.Backend].
func (s *Service) Do(_ context.Context, actor account.Actor, deed counter.Deed) error {
	_, err := s.change(actor, Ref{Seq: db.ID(deed.ItemID)}, deed, func(w write, e Entry) (Entry, error) {
		passed := deed.Step != "" && deed.Step < e.step
		switch {
		case deed.IsTick() && (e.Done || passed): // someone else was quicker
		case deed.Step != e.step:
			return e, counter.ErrGone
		case deed.Action == counter.Postpone:
			return e.postponed(deed.Due)
		case deed.Action == counter.MarkRead && e.Due != "": // the letter is read, and its deadline stays
			e.Kind = Deadline
		default:
			e = e.tickedOff(w.today)
		}
		return e, nil
	})
	return err
}

// Undo implements [counter.Backend]. It takes back what the deed changed, and keeps any other edit made since.
func (s *Service) Undo(_ context.Context, actor account.Actor, deed counter.Deed) error {
	var r reversal
	if err := json.Unmarshal([]byte(deed.Reversal), &r); err != nil {
		return fmt.Errorf("reading how to undo deed %s: %w", deed.ID, err)
	}
	_, err := s.change(actor, Ref{Seq: db.ID(deed.ItemID)}, deed.Undoing(), func(_ write, e Entry) (Entry, error) {
		now := e.state()
		isBack := revert(&now.Owner, r.Before.Owner, r.After.Owner) && revert(&now.Kind, r.Before.Kind, r.After.Kind) &&
			revert(&now.Dates, r.Before.Dates, r.After.Dates) && revert(&now.Done, r.Before.Done, r.After.Done)
		if !isBack || now.Kind == Deadline && now.Dates.Due == "" {
			return e, fault.New(fault.Conflict, "entry.moved_meanwhile")
		}
		return e.in(now), nil
	})
	return err
}

// revert sets back a value that a deed has changed. It fails if something else has changed it since.
func revert[T comparable](now *T, before, after T) bool {
	if *now == after {
		*now = before
	}
	return before == after || *now == before
}

// reversal is what a deed stores for its undo.
type reversal struct {
	Before state `json:"before"`
	After  state `json:"after"`
}

// state is all of an entry that a deed can change.
type state struct {
	Owner db.ID `json:"owner"`
	Kind  Kind  `json:"kind"`
	Done  bool  `json:"done"`
	Dates dates `json:"dates"`
}

// dates only make sense together, so they are undone as one.
type dates struct {
	Due    calendar.Day `json:"due,omitempty"`
	Repeat Repeat       `json:"repeat,omitzero"`
	First  calendar.Day `json:"first,omitempty"`
	Step   calendar.Day `json:"step,omitempty"`
}

func (e Entry) state() state {
	return state{e.Owner, e.Kind, e.Done, dates{e.Due, e.Repeat, e.first, e.step}}
}

func (e Entry) in(s state) Entry {
	e.Owner, e.Kind, e.Done, e.Due = s.Owner, s.Kind, s.Done, s.Dates.Due
	e.Repeat, e.first, e.step = s.Dates.Repeat, s.Dates.First, s.Dates.Step
	return e.withUsualLead()
}

// deed returns what the draft means to do: a tick if it asks for one, and else a deed without an action.
func (d Draft) deed() counter.Deed {
	if input.Or(d.Done, false) {
		return counter.Deed{Action: counter.MarkDone}
	}
	return counter.Deed{}
}

// recordDeeds stores what the change from old to next amounts to, and reports whether that is any deed.
// deed is what the caller meant to do. An edit leaves its action empty, unless it ticks the entry off.
func recordDeeds(tx *db.Tx, actor account.Actor, deed counter.Deed, old, next Entry) (isDeed bool, err error) {
	if old.Seq == 0 { // a new entry can only be ticked
		old = next
		old.Done = false
	}
	taken := old.Owner != next.Owner && old.Owner != actor.Owner.ID && deed.Action != counter.Undo
	if taken {
		moved := old
		moved.Owner = next.Owner
		if err := record(tx, actor, counter.Deed{Action: counter.Take, Due: old.Due}, old, moved); err != nil {
			return false, err
		}
	}
	old.Owner, old.Title = next.Owner, next.Title
	switch {
	case deed.Action == counter.Undo:
		return true, counter.Record(tx, actor, deed)
	case deed.IsTick() && !old.Done && next.Done:
		deed.Due = next.Due
	case deed.IsTick() && !old.Done && old.state() != next.state():
		deed.Due = old.Due
	case old.Due != next.Due:
		deed.Action, deed.Due, deed.Previous = counter.Postpone, next.Due, old.Due
	case old.Done && !next.Done:
		deed, err = reopening(tx, next)
	default:
		return taken, nil
	}
	if err != nil {
		return false, err
	}
	return true, record(tx, actor, deed, old, next)
}

// reopening returns the undo of the tick that closed an entry, even if that tick is no longer stored.
func reopening(q db.Querier, e Entry) (counter.Deed, error) {
	deeds, err := counter.DeedsOn(q, counter.List, int64(e.Seq))
	if i := slices.IndexFunc(deeds, counter.Deed.IsTick); i >= 0 {
		return deeds[i].Undoing(), nil
	}
	return counter.Deed{Action: counter.Undo, Due: e.Due}, err
}

func record(tx *db.Tx, actor account.Actor, deed counter.Deed, old, next Entry) error {
	text, err := json.Marshal(reversal{old.state(), next.state()})
	if err != nil {
		return err
	}
	deed.SourceRef, deed.ItemID = counter.SourceRef{Owner: old.Owner, Source: counter.List}, int64(next.Seq)
	deed.Step, deed.Title, deed.Reversal = old.step, old.Title, string(text)
	return counter.Record(tx, actor, deed)
}
