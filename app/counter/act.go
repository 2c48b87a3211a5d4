package counter

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/account"
)

// ErrGone answers for an item that is no longer open, or is someone else's.
var ErrGone = fault.New(fault.NotFound, "item.gone")

// ErrOvertaken refuses to replace a deadline that the person has not seen.
var ErrOvertaken = fault.New(fault.Conflict, "deadline.overtaken")

// Request is one action on an item, as it was sent. A nil field was left out.
type Request struct {
	Read  *bool   `json:"gelesen,omitempty" jsonschema:"true takes it out of the new mail; false undoes that"`
	Done  *bool   `json:"erledigt,omitempty" jsonschema:"true ticks it off; false undoes that"`
	Until *string `json:"faellig,omitempty" jsonschema:"its new date: 2027-02-15 or 15.2.2027"`
	Rest  *string `json:"erinnern,omitempty" jsonschema:"the day until which it counts in no number; null ends that"`
	Undo  *bool   `json:"rueckgaengig,omitempty" jsonschema:"true undoes the latest thing that was done to it"`
}

// Change does what a request asks to the row with that ID.
func (s *Service) Change(ctx context.Context, actor account.Actor, id string, r Request) error {
	switch r {
	case Request{}:
	case Request{Read: r.Read}:
		return s.doOrUndo(ctx, actor, id, MarkRead, *r.Read)
	case Request{Done: r.Done}:
		return s.doOrUndo(ctx, actor, id, MarkDone, *r.Done)
	case Request{Until: r.Until}:
		until, err := calendar.ParseDay(string(Postpone), *r.Until)
		if err != nil {
			return err
		}
		if until == "" {
			return fault.Field(string(Postpone), "input.missing")
		}
		return s.do(ctx, actor, id, Deed{Action: Postpone, Due: until})
	case Request{Rest: r.Rest}:
		until, err := calendar.ParseDay(string(Rest), *r.Rest)
		if err != nil {
			return err
		}
		return s.do(ctx, actor, id, Deed{Action: Rest, Due: until})
	case Request{Undo: r.Undo}:
		if *r.Undo {
			return s.Undo(ctx, actor, id, "")
		}
	}
	return fault.New(fault.Invalid, "item.one_action")
}

func (s *Service) doOrUndo(ctx context.Context, actor account.Actor, id string, action Action, do bool) error {
	if do {
		return s.do(ctx, actor, id, Deed{Action: action})
	}
	return s.Undo(ctx, actor, id, action)
}

// Tick is the circle on the pages: the row with that ID is dealt with, so it is marked both read and done.
func (s *Service) Tick(ctx context.Context, actor account.Actor, id string) error {
	return s.do(ctx, actor, id, Deed{Action: MarkDone, AlsoRead: true})
}

// SetDeadline gives the row with that ID a new date in place of the one that a page has shown, which may be none.
// It fails if somebody has set another meanwhile.
func (s *Service) SetDeadline(ctx context.Context, actor account.Actor, id string, shown, due calendar.Day) error {
	return s.do(ctx, actor, id, Deed{Action: Postpone, Due: due, shown: &shown})
}

func (s *Service) do(ctx context.Context, actor account.Actor, id string, deed Deed) error {
	id = input.Trim(id)
	v, release, err := s.lockItem(ctx, actor.Owner, id)
	if err != nil {
		return err
	}
	defer release()
	row, err := s.find(v, id)
	if err != nil && !fault.Is(err, fault.NotFound) {
		return err
	}
	if deed.AlsoRead {
		deed.Action = cmp.Or(row.Tick(), MarkDone)
	}
	restsAnItem := deed.Action == Rest && row.ItemID != 0 // if that is not offered, s.rest says why
	if !row.Offers(deed.Action) && !restsAnItem {
		return s.refuse(v, id, deed, cmp.Or[error](err, fault.Field(string(deed.Action), "item.not_offered")))
	}
	if deed.shown != nil && row.Due != *deed.shown && row.Due != deed.Due {
		return ErrOvertaken
	}
	_, _, deed.Step = parseID(id)
	deed.SourceRef, deed.ItemID, deed.address = row.SourceRef, row.ItemID, v.source(row.Source).address
	if deed.IsTick() {
		deed.Due = row.Due
	} else {
		deed.Previous = row.Due
	}
	if actor.OnPages {
		deed.seen = row.seen()
	}
	if deed.Action == Rest {
		return s.rest(actor, row, v.today, deed)
	}
	// A phone that loses its connection must not leave the deed half done and without its undo.
	return s.carryOut(v, deed, func(b Backend) error { return b.Do(context.WithoutCancel(ctx), actor, deed) })
}

// carryOut has a backend do or undo a deed. Another of the viewer's sources may hold the same item, but cannot
// be read at present. It would go on counting what was just dealt with, so its copy is changed in the same way.
func (s *Service) carryOut(v view, deed Deed, work func(Backend) error) error {
	if deed.Source == List {
		return work(s.lists)
	}
	before, err := findItem(s.db, deed.SourceRef, deed.ItemID)
	if err != nil {
		return err
	}
	if err := work(s.outside); err != nil {
		return err
	}
	var unread []storedSource
	for _, other := range v.beside(deed.Source) {
		description, err := s.describe(other.SourceRef, nil)
		if err != nil {
			return err
		}
		if description.Unsure {
			unread = append(unread, other)
		}
	}
	if len(unread) == 0 {
		return nil
	}
	return s.db.Write(func(tx *db.Tx) error {
		after, err := findItem(tx, deed.SourceRef, deed.ItemID)
		if err != nil {
			return err
		}
		stale, err := copiesIn(tx, unread, deed.ItemID)
		if err != nil {
			return err
		}
		return s.amend(tx, stale, func(held itemCopy) Item { return held.following(before, after) })
	})
}

// refuse returns the refusal, unless the same tick was made just now: by a second tap, or by a second person.
func (s *Service) refuse(v view, id string, deed Deed, refusal error) error {
	earlier, found, err := s.latestDeed(v, id, func(earlier Deed) bool {
		return earlier.IsTick() && (earlier.Action == deed.Action || deed.AlsoRead)
	})
	if err != nil || found && s.db.Now().Sub(earlier.At) <= JustNow {
		return err
	}
	return refusal
}

// Undo takes back the latest deed on the row with that ID, or with an action the latest deed of that kind.
func (s *Service) Undo(ctx context.Context, actor account.Actor, id string, action Action) error {
	id = input.Trim(id)
	v, release, err := s.lockItem(ctx, actor.Owner, id)
	if err != nil {
		return err
	}
	defer release()
	if action == "" {
		if id, err = s.withoutUntouchedStep(v, id); err != nil {
			return err
		}
	}
	deed, found, err := s.latestDeed(v, id, func(deed Deed) bool { return action == "" || deed.Action == action })
	if err != nil {
		return err
	}
	if !found {
		return s.nothingToUndo(v, id)
	}
	if deed.Action == Rest {
		return s.undoRest(actor, v, deed)
	}
	before, err := v.changedBy(s.db, deed)
	if err != nil {
		return err
	}
	err = s.carryOut(v, deed, func(b Backend) error { return b.Undo(context.WithoutCancel(ctx), actor, deed) })
	if err != nil {
		return err
	}
	return s.bringRestsBack(actor.Owner, deed, before)
}

// withoutUntouchedStep drops the step from the ID of an open row that nothing was ever done to.
// That is the ID which the list shows after a repeat was ticked, and its undo must find that tick.
func (s *Service) withoutUntouchedStep(v view, text string) (string, error) {
	sourceID, id, step := parseID(text)
	if row, err := s.find(v, text); err != nil || step == "" || row.Step != step {
		return text, nil //nolint:nilerr // the undo itself says what is wrong
	}
	touched, err := db.Value[bool](s.db,
		`SELECT EXISTS (SELECT 1 FROM deeds WHERE item = ? AND source = ? AND step = ?)`, id, sourceID, string(step))
	if err != nil || touched {
		return text, err
	}
	return strings.TrimSuffix(text, "-"+string(step)), nil
}

// latestDeed finds a deed in force on a row's item, through whichever of the view's sources it was done.
// An ID with a step finds only that step's deeds, so that a second tap cannot undo the month before.
func (s *Service) latestDeed(v view, text string, matches func(Deed) bool) (latest Deed, found bool, _ error) {
	sourceID, id, step := parseID(text)
	sourceIDs := []string{sourceID}
	for _, other := range v.beside(sourceID) {
		sourceIDs = append(sourceIDs, other.Source)
	}
	for _, through := range sourceIDs {
		deeds, err := DeedsOn(s.db, through, id)
		if err != nil {
			return Deed{}, false, err
		}
		for _, deed := range deeds {
			if deed.ID > latest.ID && v.reaches(deed) && (step == "" || deed.Step == step) && matches(deed) {
				latest = deed
			}
		}
	}
	return latest, latest.ID != 0, nil
}

// nothingToUndo says so, but only of an item that the view may know of.
func (s *Service) nothingToUndo(v view, text string) error {
	sourceID, id, _ := parseID(text)
	for _, source := range v.sources {
		if source.Source != sourceID {
			continue
		}
		description, err := s.describe(source.SourceRef, []int64{id})
		if err != nil {
			return err
		}
		if sourceID != List || len(description.Labels) > 0 {
			return fault.New(fault.Conflict, "item.nothing_to_undo")
		}
	}
	return ErrGone
}

// lockItem has one deed on an item wait for another, through whichever source it comes. So the
// second finds the first one stored. The view is the viewer's, as it is once the wait is over.
func (s *Service) lockItem(ctx context.Context, viewer account.User, text string) (view, func(), error) {
	sourceID, id, _ := parseID(text)
	mine := make(chan struct{})
	for {
		v, err := s.shownTo(s.db, viewer, s.db.Now())
		if err != nil {
			return v, nil, err
		}
		key := keyOf(v.source(sourceID).server, id)
		other, isBusy := s.busy.LoadOrStore(key, mine)
		if !isBusy {
			return v, func() { s.busy.Delete(key); close(mine) }, nil
		}
		select {
		case <-other:
		case <-ctx.Done():
			return v, nil, ctx.Err()
		}
	}
}

// Row returns one of a viewer's rows by its ID.
func (s *Service) Row(viewer account.User, id string) (Row, error) {
	row, err := s.Follow(viewer, id)
	if err == nil && row.ID() != id {
		return Row{}, ErrGone
	}
	return row, err
}

// Follow returns the row that a link from outside means. Unlike [Service.Row], it finds a repeat at any step.
func (s *Service) Follow(viewer account.User, id string) (Row, error) {
	v, err := s.shownTo(s.db, viewer, s.db.Now())
	if err != nil {
		return Row{}, err
	}
	return s.find(v, id)
}

// find returns the row of an item as the source in its ID has it, whatever step it has reached.
func (s *Service) find(v view, text string) (Row, error) {
	sourceID, id, _ := parseID(text)
	if id == 0 {
		return v.findPlain(s.db, text)
	}
	c, err := v.find(s.db, sourceID, id)
	if err != nil {
		return Row{}, err
	}
	rows := []Row{c.row(v.today)}
	err = s.label(rows, v.today)
	return rows[0], err
}

func (v view) findPlain(q db.Querier, id string) (Row, error) {
	rows, err := v.plainRows(q)
	if i := slices.IndexFunc(rows, func(row Row) bool { return row.ID() == id }); i >= 0 {
		return rows[i], err
	}
	return Row{}, cmp.Or[error](err, ErrGone)
}
