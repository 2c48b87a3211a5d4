package counter

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/account"
)

// An account's deeds are kept for two years, and no more than maxDeeds of them.
const (
	deedYears = 2
	maxDeeds  = 10_000
)

// JustNow is how long a deed keeps its row on the page, and how long doing it again is taken for a second tap.
// For as long, any change to its item is put down to the deed, since a server's workflows can take minutes.
const JustNow = 10 * time.Minute

// Action is something that can be done to an item, named as in JSON.
type Action string

// The actions.
const (
	MarkRead Action = "gelesen"
	MarkDone Action = "erledigt"
	Postpone Action = "faellig"
	Rest     Action = "erinnern"
	// Take moves a shared entry off its group's list.
	Take Action = "genommen"
	Undo Action = "rueckgaengig"
)

// Deed is something that a person did to an item, or is about to do.
type Deed struct {
	ID db.ID
	// SourceRef is where the item was at that moment.
	SourceRef
	ItemID int64
	// Step is the step of a repeating item that the person saw.
	Step   calendar.Day
	Action Action
	// AlsoRead asks that MarkDone takes the item out of the new mail, too. It is not stored.
	AlsoRead bool
	// Due is the date that was dealt with or set, and Previous the one that it replaced.
	Due, Previous calendar.Day
	// Title is stored for an entry. A document's comes from memory, as Link does.
	Title, Link string
	// Exists is true if the item is still there for the viewer, open or not. Note is then the one that it has by now.
	Exists bool
	Note   string
	// Reversal is the JSON with which the backend can undo the deed. It must hold no text from outside.
	// It is empty for a rest, which changes nothing there.
	Reversal string

	// At is zero for a tick that the first release stored. Who is a name.
	At  time.Time
	Who string
	// Undone is true once it was taken back. Undoable is true for the deed that an undo of its item would take back.
	Undone, Undoable bool
	// UndoneBy is the name of whoever took it back. Only [JoinUndos] sets it.
	UndoneBy string

	// address is the source's at that moment.
	address string
	// shown is the date that the person was shown and has agreed to replace, if they were asked. It is not stored.
	shown *calendar.Day
	// seen is the row that the person acted on, if they did so on the pages.
	seen *seenRow
	// rests are those that the item had just before.
	rests rests
}

// inForce is the SQL for a deed that is neither an undo nor undone.
const inForce = `NOT undone AND action != '` + string(Undo) + `'`

const deedColumns = `id, user_id, source, address, item, step, action, at, who, title, due, previous, reversal,
	undone, seen_as, rests, ` + inForce + ` AND NOT EXISTS (SELECT 1 FROM deeds later
		WHERE item = deeds.item AND source = deeds.source AND id > deeds.id AND ` + inForce + `)`

func (d *Deed) fields() []any {
	return []any{
		&d.ID, &d.Owner, &d.Source, &d.address, &d.ItemID, &d.Step, &d.Action, db.Time(&d.At), &d.Who, &d.Title,
		&d.Due, &d.Previous, &d.Reversal, &d.Undone, db.JSON(&d.seen), db.JSON(&d.rests), &d.Undoable,
	}
}

// RowID is the [Row.ID] that the item had.
func (d Deed) RowID() string {
	return Row{SourceRef: d.SourceRef, ItemID: d.ItemID, Label: Label{Step: d.Step}}.ID()
}

// IsTick reports whether the deed marked its item as read or done.
func (d Deed) IsTick() bool { return d.Action == MarkRead || d.Action == MarkDone }

// Undoing returns the deed that takes this one back.
func (d Deed) Undoing() Deed {
	if d.Action == Postpone || d.Action == Rest {
		d.Due, d.Previous = d.Previous, d.Due
	}
	d.Action, d.seen, d.rests = Undo, nil, nil
	return d
}

// Record stores a deed, before its change is counted. One that
// came from [Deed.Undoing] also marks the deed that it takes back.
func Record(tx *db.Tx, actor account.Actor, d Deed) error {
	if d.IsTick() || d.Action == Postpone { // these can end a rest
		all, err := everyCopy(tx, d.SourceRef, d.ItemID)
		if err != nil {
			return err
		}
		d.rests = all.rests()
	}
	if d.Action == Undo {
		if err := tx.Exec(`UPDATE deeds SET undone = true WHERE id = ?`, d.ID); err != nil {
			return err
		}
	}
	var seenBy db.ID
	if d.seen != nil {
		seenBy = actor.Hand()
	}
	if d.Source != List {
		d.Title = ""
	}
	return tx.Exec(`INSERT INTO deeds
		(user_id, source, address, item, step, action, at, who, title, due, previous, reversal, seen_by, seen_as,
			rests, words)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 'null'), nullif(?, 'null'), ?)`,
		d.Owner, d.Source, d.address, d.ItemID, string(d.Step), string(d.Action), tx.Now, actor.Person.Name, d.Title,
		string(d.Due), string(d.Previous), d.Reversal, seenBy, db.JSON(&d.seen), db.JSON(&d.rests),
		input.Searchable(d.Title))
}

// DeedsOn returns the deeds on one item that are still in force, the latest first. It does not ask who may see them.
func DeedsOn(q db.Querier, sourceID string, id int64) ([]Deed, error) {
	const enough = 20
	return db.All(q, (*Deed).fields, `SELECT `+deedColumns+` FROM deeds
		WHERE item = ? AND source = ? AND `+inForce+` ORDER BY id DESC LIMIT ?`, id, sourceID, enough)
}

// Deeds returns up to limit deeds on the items of an account and its groups, the latest first. They begin
// after the deed with the id cursor, unless that is zero. It makes no request; see [Service.RecallTitles].
func (s *Service) Deeds(viewer account.User, search Search, cursor db.ID, limit int) ([]Deed, error) {
	v, err := s.shownTo(s.db, viewer, s.db.Now())
	if err != nil {
		return nil, err
	}
	if cursor == 0 {
		cursor = math.MaxInt64
	}
	var deeds []Deed
	for _, owner := range v.owners {
		matches, args := `TRUE`, []any{}
		if search != "" {
			matches, args, err = s.searchDeeds(v, owner, search)
			if err != nil {
				return nil, err
			}
		}
		more, err := db.All(s.db, (*Deed).fields, `SELECT `+deedColumns+` FROM deeds INDEXED BY deeds_by_user
			WHERE (`+matches+`) AND user_id = ? AND id < ? ORDER BY id DESC LIMIT ?`,
			append(args, owner, cursor, limit)...)
		if err != nil {
			return nil, err
		}
		deeds = append(deeds, more...)
	}
	slices.SortFunc(deeds, func(a, b Deed) int { return int(b.ID - a.ID) })
	deeds = deeds[:min(len(deeds), limit)]
	return deeds, s.labelDeeds(v, viewer, deeds)
}

// JoinUndos makes one of each deed and its undo, where both are among some deeds that have the latest first.
// To a person, a tap that was taken back is one thing and not two.
func JoinUndos(deeds []Deed) (joined []Deed) {
	for _, deed := range slices.Backward(deeds) {
		i := slices.IndexFunc(joined, func(earlier Deed) bool {
			return earlier.Undone && earlier.UndoneBy == "" && earlier.RowID() == deed.RowID()
		})
		if deed.Action == Undo && i >= 0 {
			joined[i].UndoneBy = deed.Who
		} else {
			joined = slices.Insert(joined, 0, deed)
		}
	}
	return joined
}

// labelDeeds adds what the backends know of the items by now.
func (s *Service) labelDeeds(v view, viewer account.User, deeds []Deed) error {
	labels := map[SourceRef]map[int64]Label{}
	for at, ids := range v.itemsOf(deeds) {
		description, err := s.describe(at, ids)
		if err != nil {
			return err
		}
		labels[at] = description.Labels
	}
	for i, deed := range deeds {
		label, exists := labels[deed.SourceRef][deed.ItemID]
		exists = exists && v.reaches(deed)
		// An entry that was taken is on another list, and only whoever has that list can give it back.
		deeds[i].Undoable = deed.Undoable && (exists || deed.Action == Take && viewer.Name == deed.Who)
		if exists {
			deeds[i].Exists, deeds[i].Note = true, label.Note
		}
		if exists && deed.Source != List {
			deeds[i].Title, deeds[i].Link = label.Title, label.Link
		}
	}
	return nil
}

// RecallTitles fills in the titles that deeds on documents lack. That may take a request to each source.
// If it fails or ctx ends, the deeds have those titles that have come so far.
func (s *Service) RecallTitles(ctx context.Context, viewer account.User, deeds []Deed) error {
	v, err := s.shownTo(s.db, viewer, s.db.Now())
	if err != nil {
		return err
	}
	untitled := slices.DeleteFunc(slices.Clone(deeds), func(d Deed) bool { return d.Title != "" || d.Source == List })
	for at, ids := range v.itemsOf(untitled) {
		err = errors.Join(err, s.outside.Recall(ctx, at, ids))
	}
	return errors.Join(err, s.labelDeeds(v, viewer, deeds))
}

// reaches reports whether a deed's source is in the view, and still reads the server that it read then.
func (v view) reaches(deed Deed) bool {
	if deed.Source == List {
		return slices.Contains(v.owners, deed.Owner)
	}
	return slices.ContainsFunc(v.sources, func(source storedSource) bool {
		return source.SourceRef == deed.SourceRef && source.address == deed.address
	})
}

// itemsOf returns the ids of the deeds' items, for each source that the view reaches.
func (v view) itemsOf(deeds []Deed) map[SourceRef][]int64 {
	ids := map[SourceRef][]int64{}
	for _, deed := range deeds {
		if v.reaches(deed) {
			ids[deed.SourceRef] = append(ids[deed.SourceRef], deed.ItemID)
		}
	}
	return ids
}

// PruneDeeds drops the deeds that are too old or too many, and with them the titles that memory holds for them.
func (s *Service) PruneDeeds(ctx context.Context, now time.Time) error {
	err := s.db.Prune(ctx, `DELETE FROM deeds WHERE id IN (SELECT id FROM deeds WHERE at < ?
		UNION ALL SELECT deeds.id FROM users CROSS JOIN deeds ON user_id = users.id
			AND deeds.id <= (SELECT id FROM deeds WHERE user_id = users.id ORDER BY id DESC LIMIT 1 OFFSET ?)
		LIMIT ?)`, now.AddDate(-deedYears, 0, 0), maxDeeds)
	if err != nil {
		return err
	}
	sources, err := sourcesWhere(s.db, `server != ''`)
	for _, source := range sources {
		ids, err := s.itemsWithDeeds(source.SourceRef)
		if err != nil {
			return err
		}
		s.outside.KeepTitles(source.SourceRef, ids)
	}
	return err
}
