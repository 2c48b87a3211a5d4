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

// restEnded reports whether the item rested on one day and is back on a later one.
func (c copies) restEnded(then, today calendar.Day) bool {
	return c.restsUntil(then) != "" && c.restsUntil(today) == ""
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
		changed, err := s.setRest(tx, actor.Owner, deed, deed.Due)
		if err != nil || !changed {
			return err
		}
		return Record(tx, actor, deed)
	})
}

// undoRest brings back the rest that a deed replaced, unless the item has another by now.
func (s *Service) undoRest(actor account.Actor, v view, deed Deed) error {
	row, err := s.find(v, deed.RowID())
	if err != nil {
		return err
	}
	if row.Rest != "" && row.Rest != deed.Due || row.Step != deed.Step {
		return fault.New(fault.Conflict, "item.rest_changed")
	}
	return s.db.Write(func(tx *db.Tx) error {
		if _, err := s.setRest(tx, actor.Owner, deed, deed.Previous); err != nil {
			return err
		}
		return Record(tx, actor, deed.Undoing())
	})
}

// setRest lets a deed's item rest in each source that holds it for the viewer, but never past its date there.
func (s *Service) setRest(tx *db.Tx, viewer account.User, deed Deed, until calendar.Day) (changed bool, _ error) {
	v, err := s.shownTo(tx, viewer, tx.Now)
	if err != nil {
		return false, err
	}
	c, err := v.find(tx, deed.Source, deed.ItemID)
	if err != nil {
		return false, err
	}
	c = slices.DeleteFunc(c, func(held itemCopy) bool { return max(held.Rest, v.today) == max(until, v.today) })
	return len(c) > 0, s.amend(tx, c, func(item Item) Item {
		item.Rest = ""
		if until > v.today && (item.Due == "" || item.Due >= until) {
			item.Rest = until
		}
		return item
	})
}
