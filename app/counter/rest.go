package counter

import (
	"slices"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/account"
)

// An item can rest until a day. Until then it counts in no number, and its date stays as it is.
// A rest is ours alone: no backend hears of it, and a new report of the item keeps it.

// keeping returns the item with the rest that it had. The rest ends if the date has moved before it.
// A repeat's also ends with any new date, so that it does not reach into the next step.
func (i Item) keeping(old Item) Item {
	i.Rest = ""
	if i.Stamp == old.Stamp && (i.Due == "" || i.Due >= old.Rest) && (!i.Repeats || i.Due == old.Due) {
		i.Rest = old.Rest
	}
	return i
}

// resting returns the item with another rest, or with none if that day has come or lies past its date.
func (i Item) resting(until, today calendar.Day) Item {
	i.Rest = ""
	if until > today && (i.Due == "" || i.Due >= until) {
		i.Rest = until
	}
	return i
}

// rests has the day until which an item rests, by the id of each source.
type rests map[string]calendar.Day

// rests is nil if the item has none.
func (c copies) rests() (found rests) {
	for _, held := range c {
		if held.Rest == "" {
			continue
		}
		if found == nil {
			found = rests{}
		}
		found[held.Source] = held.Rest
	}
	return found
}

// restsUntil returns the day on which the item counts again, or none if it does not rest in all its sources.
func (c copies) restsUntil(today calendar.Day) calendar.Day {
	until := c[0].Rest
	for _, held := range c {
		until = min(until, held.Rest)
	}
	if until <= today {
		return ""
	}
	return until
}

// restEnded returns the day on which the item came back, if it rested on one day and is back on a later one.
func (c copies) restEnded(then, today calendar.Day) calendar.Day {
	if len(c) == 0 || c.restsUntil(today) != "" {
		return ""
	}
	return c.restsUntil(then)
}

// mayRest reports whether there is a day that the row could rest until.
func (r Row) mayRest(today calendar.Day) bool { return r.Earliest == "" || r.Earliest > today }

// rest carries out a deed that sets a rest, or with no day ends it.
func (s *Service) rest(actor account.Actor, row Row, today calendar.Day, deed Deed) error {
	switch {
	case deed.Step != row.Step:
		return ErrGone
	case deed.Due == "":
	case !row.mayRest(today):
		return fault.Field(string(Rest), "item.rest_due")
	case deed.Due <= today:
		return fault.Field(string(Rest), "item.rest_past")
	case row.Earliest != "" && deed.Due > row.Earliest:
		return fault.Field(string(Rest), "item.rest_too_long")
	}
	deed.Previous, deed.Title = row.Rest, row.Title
	return s.db.Write(func(tx *db.Tx) error {
		v, c, err := s.heldFor(tx, actor.Owner, deed)
		if err != nil {
			return err
		}
		c = slices.DeleteFunc(c, func(held itemCopy) bool { return max(held.Rest, v.today) == max(deed.Due, v.today) })
		if len(c) == 0 {
			return nil
		}
		deed.rests = rests{}
		for _, held := range c {
			deed.rests[held.Source] = held.Rest
		}
		if err := Record(tx, actor, deed); err != nil {
			return err
		}
		return s.amend(tx, c, func(held itemCopy) Item { return held.resting(deed.Due, v.today) })
	})
}

// undoRest brings back the rests that a deed replaced, unless the item has another by now.
func (s *Service) undoRest(actor account.Actor, v view, deed Deed) error {
	row, err := s.find(v, deed.RowID())
	if err != nil {
		return err
	}
	return s.db.Write(func(tx *db.Tx) error {
		v, c, err := s.heldFor(tx, actor.Owner, deed)
		if err != nil {
			return err
		}
		c = slices.DeleteFunc(c, func(held itemCopy) bool {
			_, wasChanged := deed.rests[held.Source]
			return !wasChanged
		})
		hasAnother := func(held itemCopy) bool { return held.Rest > v.today && held.Rest != deed.Due }
		if slices.ContainsFunc(c, hasAnother) || row.Step != deed.Step {
			return fault.New(fault.Conflict, "item.rest_changed")
		}
		if err := Record(tx, actor, deed.Undoing()); err != nil {
			return err
		}
		return s.amend(tx, c, func(held itemCopy) Item { return held.resting(deed.rests[held.Source], v.today) })
	})
}

// heldFor returns a deed's item in each source that holds it for the viewer.
func (s *Service) heldFor(tx *db.Tx, viewer account.User, deed Deed) (view, copies, error) {
	v, err := s.shownTo(tx, viewer, tx.Now)
	if err != nil {
		return v, nil, err
	}
	c, err := v.find(tx, deed.Source, deed.ItemID)
	return v, c, err
}

// bringRestsBack follows the undo of a tick or a new date, for everyone whose
// rest that had ended. before is the item as it was just before the undo.
func (s *Service) bringRestsBack(viewer account.User, deed Deed, before copies) error {
	if len(deed.rests) == 0 {
		return nil
	}
	return s.db.Write(func(tx *db.Tx) error {
		v, err := s.shownTo(tx, viewer, tx.Now)
		if err != nil {
			return err
		}
		c, err := v.changedBy(tx, deed)
		if err != nil {
			return err
		}
		c = slices.DeleteFunc(c, func(held itemCopy) bool {
			rested := held.resting(deed.rests[held.Source], v.today)
			// A rest that would have outlasted the deed was ended by a person, and so stays ended.
			endedByHand := slices.ContainsFunc(before, func(earlier itemCopy) bool {
				return earlier.Source == held.Source && earlier.keeping(rested).Rest != ""
			})
			return held.Rest > v.today || rested.Rest == "" || endedByHand
		})
		return s.amend(tx, c, func(held itemCopy) Item { return held.resting(deed.rests[held.Source], v.today) })
	})
}

// changedBy returns the copies that a deed has changed. An entry may have moved to another of the view's lists since.
func (v view) changedBy(q db.Querier, deed Deed) (copies, error) {
	if deed.Source != List {
		return everyCopy(q, deed.SourceRef, deed.ItemID)
	}
	return copiesIn(q, v.only(storedSource.isList).sources, deed.ItemID)
}
