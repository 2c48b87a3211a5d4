package counter

import (
	"context"
	"slices"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/account"
)

// ErrGone answers for an item that is no longer open, or is someone else's.
var ErrGone = fault.New(fault.NotFound, "item.gone")

// Request is one action on an item, as it was sent. A nil field was left out.
type Request struct {
	Read  *bool   `json:"gelesen,omitempty" jsonschema:"true takes it out of the new mail; false undoes that"`
	Done  *bool   `json:"erledigt,omitempty" jsonschema:"true ticks it off; false undoes that within 10 minutes"`
	Until *string `json:"faellig,omitempty" jsonschema:"the date to postpone it to: 2027-02-15 or 15.2.2027"`
}

// Change does what a request asks to the row with that ID.
func (s *Service) Change(ctx context.Context, actor account.Actor, id string, r Request) error {
	switch {
	case r.Read != nil && r.Done == nil && r.Until == nil:
		return s.tick(ctx, actor, id, MarkRead, *r.Read)
	case r.Done != nil && r.Read == nil && r.Until == nil:
		return s.tick(ctx, actor, id, MarkDone, *r.Done)
	case r.Until != nil && r.Read == nil && r.Done == nil:
		until, err := calendar.ParseDay(string(Postpone), *r.Until)
		if err != nil {
			return err
		}
		if until == "" {
			return fault.Field(string(Postpone), "input.missing")
		}
		return s.act(ctx, actor, id, Deed{Action: Postpone, Until: until})
	}
	return fault.New(fault.Invalid, "item.one_action")
}

func (s *Service) tick(ctx context.Context, actor account.Actor, id string, action Action, on bool) error {
	if on {
		return s.act(ctx, actor, id, Deed{Action: action})
	}
	return s.Undo(ctx, actor, id, action)
}

func (s *Service) act(ctx context.Context, actor account.Actor, id string, deed Deed) error {
	id = input.Trim(id)
	release, err := s.recent.hold(ctx, id)
	if err != nil {
		return err
	}
	defer release()
	l, err := s.listingFor(actor.Owner)
	if err != nil {
		return err
	}
	row, err := s.find(l, id)
	if err != nil && !fault.Is(err, fault.NotFound) {
		return err
	}
	if !row.Offers(deed.Action) {
		_, justDone := s.recent.find(l.visible, id, deed.Action)
		if justDone && deed.Action != Postpone {
			return nil // a second tap, or a second person's
		}
		if err != nil {
			return err
		}
		return fault.Field(string(deed.Action), "item.not_offered")
	}
	_, _, deed.Step = parseID(id)
	// A phone that loses its connection must not leave the deed half done and without its undo.
	undo, err := s.keeperOf(row.Origin).Act(context.WithoutCancel(ctx), actor, row.Origin, row.ItemID, deed)
	if undo != nil {
		row.Deed = deed
		s.recent.add(recentDeed{id: id, row: row, undo: undo, shownTo: actor.Hand()})
	}
	return err
}

// Undo takes back an action on the row with that ID, if it was done in the last ten minutes.
func (s *Service) Undo(ctx context.Context, actor account.Actor, id string, action Action) error {
	id = input.Trim(id)
	release, err := s.recent.hold(ctx, id)
	if err != nil {
		return err
	}
	defer release()
	l, err := s.listingFor(actor.Owner)
	if err != nil {
		return err
	}
	deed, found := s.recent.find(l.visible, id, action)
	if !found {
		return s.nothingToUndo(l, id)
	}
	if err := deed.undo(context.WithoutCancel(ctx), actor); err != nil {
		return err
	}
	s.recent.remove(id, action)
	return nil
}

// nothingToUndo says that it is too late, but only of what the listing may know.
func (s *Service) nothingToUndo(l listing, text string) error {
	source, id, _ := parseID(text)
	for _, share := range l.visible.shares {
		if share.Source != source {
			continue
		}
		description, err := s.describe(share.Origin, []int64{id})
		if err != nil {
			return err
		}
		if source != List || len(description.Labels) > 0 {
			return fault.New(fault.Conflict, "item.nothing_to_undo")
		}
	}
	return ErrGone
}

// Row returns one of a viewer's rows by its ID.
func (s *Service) Row(viewer account.User, id string) (Row, error) {
	l, err := s.listingFor(viewer)
	if err != nil {
		return Row{}, err
	}
	row, err := s.find(l, id)
	if err == nil && row.ID() != id {
		return Row{}, ErrGone
	}
	return row, err
}

// find returns the row of an item as the source in its ID has it, whatever step it has reached.
func (s *Service) find(l listing, text string) (Row, error) {
	source, id, _ := parseID(text)
	if id == 0 {
		return s.findPlain(l, text)
	}
	var rows []Row
	err := l.visible.eachThing(s.db, id, func(t thing) {
		i := slices.IndexFunc(t, func(seen sighting) bool { return seen.Source == source })
		if i >= 0 {
			t[0], t[i] = t[i], t[0]
			rows = append(rows, t.row(l.today))
		}
	})
	if err != nil {
		return Row{}, err
	}
	if len(rows) == 0 {
		return Row{}, ErrGone
	}
	err = s.label(rows)
	return rows[0], err
}

func (s *Service) findPlain(l listing, id string) (Row, error) {
	rows, err := l.plainRows(s.db)
	if err != nil {
		return Row{}, err
	}
	i := slices.IndexFunc(rows, func(row Row) bool { return row.ID() == id })
	if i >= 0 {
		return rows[i], nil
	}
	return Row{}, ErrGone
}
