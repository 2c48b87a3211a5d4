package entry

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
)

// dating is a date and a repeat as they were sent, before any tick or postponement.
type dating struct {
	due    calendar.Day
	repeat Repeat
}

// Create adds an entry under a new id.
func (s *Service) Create(actor account.Actor, draft Draft) (Entry, error) {
	entry, _, err := s.put(actor, Ref{ID: uuid.NewString()}, 0, draft)
	return entry, err
}

// Put creates or replaces the entry with the caller's own id. A program that mirrors
// a list may send the same again at any time: what people have done to the entry stays.
func (s *Service) Put(actor account.Actor, ref Ref, draft Draft) (entry Entry, created bool, err error) {
	ref.ID, err = input.Verbatim("id", ref.ID, maxTitle)
	if err != nil {
		return Entry{}, false, err
	}
	return s.put(actor, ref, actor.Owner.ID, draft)
}

func (s *Service) put(actor account.Actor, ref Ref, namer db.ID, draft Draft) (entry Entry, created bool, err error) {
	entry, err = db.WriteAndReturn(s.db, func(tx *db.Tx) (Entry, error) {
		w, err := s.begin(tx, actor)
		if err != nil {
			return Entry{}, err
		}
		if draft, err = draft.spelledOut(w.today); err != nil {
			return Entry{}, err
		}
		home, err := w.lists.named(input.Or(draft.Group, ref.Group))
		if err != nil {
			return Entry{}, err
		}
		old, err := w.lists.findToReplace(tx, ref, home, input.Or(draft.Title, ""))
		created = fault.Is(err, fault.NotFound)
		if err != nil && !created {
			return Entry{}, err
		}
		next, err := w.replaced(cmp.Or(old, Entry{Owner: home, ID: ref.ID}), draft)
		if err != nil {
			return Entry{}, err
		}
		if next.namer == 0 || old.Owner == namer {
			next.namer = namer
		}
		return s.replace(tx, actor, draft.deed(), old, next)
	})
	return entry, created, err
}

// replaced returns an entry as a PUT leaves it. The note, the lead time, the repeat
// and the group stay if they are left out, since a program may not know of them.
func (w write) replaced(old Entry, d Draft) (_ Entry, err error) {
	var sent dating
	if sent.due, err = calendar.ParseDay("faellig", input.Or(d.Due, "")); err != nil {
		return old, err
	}
	if sent.repeat, err = input.Or(d.Repeat, old.sent.repeat).checked(); err != nil {
		return old, err
	}
	if !d.KindByDate {
		d.Kind = new(input.Or(d.Kind, ""))
	}
	d.Title, d.Due = new(input.Or(d.Title, "")), new(string(sent.due))

	dated := sent.due != "" && old.Due != ""
	tickedSince := old.Done || old.step > sent.due
	endsRepeat := sent.repeat == Repeat{} && old.sent.repeat != Repeat{}
	switch {
	// The program repeats itself, so the ticks and postponements that people have made since then stay.
	case dated && sent.due == old.sent.due && !endsRepeat && (d.Done == nil || *d.Done && tickedSince):
		d.Due = nil
		if sent.repeat == old.sent.repeat {
			d.Repeat = nil
		}
		if !old.Done {
			d.Done = nil
		}
	case dated && sent.due == old.Due: // the program has read the date back, and so knows nothing new
	default:
		d.Done = new(input.Or(d.Done, false))
	}
	next, err := w.edited(old, d)
	if err == nil && d.Due == nil && old.Kind == Deadline && next.Kind == Mail {
		next.Kind, err = w.kindOfMail(old)
	}
	next.sent = sent
	return next, err
}

// kindOfMail keeps a letter that somebody has read from being new mail again.
func (w write) kindOfMail(e Entry) (Kind, error) {
	deeds, err := counter.DeedsOn(w.tx, counter.List, int64(e.Seq))
	if slices.ContainsFunc(deeds, func(deed counter.Deed) bool { return deed.Action == counter.MarkRead }) {
		return Deadline, nil
	}
	return Mail, err
}

// findToReplace finds the entry that a PUT or a DELETE means. Two members' programs may both
// number their entries from 1, so a shared entry is meant only if the request names its
// group, as its home, or comes from whoever gave it that id.
func (l lists) findToReplace(q db.Querier, ref Ref, home db.ID, title string) (Entry, error) {
	if ref.ID == "" || ref.Group != "" {
		return l.find(q, ref)
	}
	caller := l[0]
	for _, list := range slices.Concat(lists{caller, home}, l[1:]) {
		e, err := lists{list}.find(q, ref)
		if fault.Is(err, fault.NotFound) {
			continue
		}
		// Anyone may mean an id that Zählwerk made. Earlier releases did not note who
		// chose a shared entry's id, so there the same title stands in for that.
		anyones := e.namer == 0 && (uuid.Validate(e.ID) == nil || input.Fold(e.Title) == input.Fold(title))
		if err != nil || list == caller || list == home || e.namer == caller || anyones {
			return e, err
		}
	}
	return Entry{}, fault.ErrNotFound
}
