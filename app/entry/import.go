package entry

import (
	"cmp"

	"github.com/google/uuid"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/table"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
)

// Import is what a table holds for a list.
type Import struct {
	// New are the entries that it adds. Known are the rows that it leaves out, since their title and date are there.
	New, Known []Entry
	// DateHeading is that of the column which gave the dates, and Sheet the one that was read of several.
	DateHeading, Sheet string
}

// Overdue returns how many of the new entries are overdue on a day.
func (i Import) Overdue(today calendar.Day) (n int) {
	for _, e := range i.New {
		n += int(e.Counts(today).Overdue)
	}
	return n
}

// PreviewImport returns what [Service.Import] would do, and stores nothing.
func (s *Service) PreviewImport(actor account.Actor, data []byte, group string) (Import, error) {
	found, err := s.readTable(actor, data)
	if err != nil {
		return Import{}, err
	}
	found, _, err = found.against(s.db, actor.Owner, group)
	return found, err
}

// Import adds the rows of a table to a group's list, or without one to the actor's own. It adds all or none.
func (s *Service) Import(actor account.Actor, data []byte, group string) (Import, error) {
	found, err := s.readTable(actor, data)
	if err != nil {
		return Import{}, err
	}
	return db.WriteAndReturn(s.db, func(tx *db.Tx) (Import, error) {
		found, list, err := found.against(tx, actor.Owner, group)
		if err != nil || len(found.New) == 0 {
			return found, err
		}
		if err := resize(tx, list, len(found.New)); err != nil {
			return Import{}, err
		}
		var open []counter.Item
		for i := range found.New {
			if found.New[i], err = storeImported(tx, actor, found.New[i]); err != nil {
				return Import{}, err
			}
			if e := found.New[i]; !e.Done {
				open = append(open, e.item())
			}
		}
		return found, s.counters.ListAll(tx, list, open)
	})
}

// storeImported records a tick for a row that is done, since the pages find done entries by their deeds.
func storeImported(tx *db.Tx, actor account.Actor, e Entry) (_ Entry, err error) {
	e.ID = cmp.Or(e.ID, uuid.NewString())
	if e.Done {
		e.DoneBy = actor.Person.Name
	}
	if e.Seq, err = store(tx, e); err == nil && e.Done {
		_, err = recordDeeds(tx, actor, counter.Deed{Action: counter.MarkDone}, Entry{}, e)
	}
	return e, err
}

// readTable returns all rows as new. It runs before the write begins, so that no other write waits for it.
func (s *Service) readTable(actor account.Actor, data []byte) (Import, error) {
	today, err := s.counters.Today(s.db, actor.Owner.ID, s.db.Now())
	if err != nil {
		return Import{}, err
	}
	t, err := table.Read(data, table.Search{
		File: "eintraege.csv", Suits: func(rows []table.Row) bool { return headingRow(rows) >= 0 },
	})
	if err != nil {
		return Import{}, err
	}
	l := layoutOf(t, today)
	entries, err := l.entries()
	return Import{New: entries, DateHeading: l.cell(l.head, dateRole), Sheet: t.Sheet}, err
}

// likeness is what makes two entries the same for an import.
type likeness struct {
	title string
	due   calendar.Day
}

// against sorts the rows into new and known ones, and returns the list that the new ones are for.
func (i Import) against(q db.Querier, owner account.User, group string) (_ Import, list db.ID, _ error) {
	l, err := listsOf(q, owner)
	if err != nil {
		return i, 0, err
	}
	if list, err = l.named(group); err != nil {
		return i, 0, err
	}
	if list != owner.ID { // what one member has in private is still new to the others
		l = lists{list}
	}
	stored, takenIDs := map[likeness]bool{}, map[string]bool{}
	err = db.Each(q, (*Entry).fields, func(e Entry) error {
		takenIDs[e.ID] = true
		// An entry that has been ticked on or postponed is still known by the date that it came with.
		title := input.Fold(e.Title)
		stored[likeness{title, e.Due}] = true
		if e.sent.due != "" {
			stored[likeness{title, e.sent.due}] = true
		}
		return nil
	}, `SELECT `+columns+` FROM entries WHERE user_id IN (SELECT value FROM json_each(?))`, db.JSON(&l))

	rows := i.New
	i.New = nil
	// Within the table, a row that is done must not hide its open twin.
	added := map[bool]map[likeness]bool{false: {}, true: {}}
	for _, e := range rows {
		like := likeness{input.Fold(e.Title), e.Due}
		if stored[like] || added[e.Done][like] {
			i.Known = append(i.Known, e)
			continue
		}
		// An export's id is kept where it is free, so that a script finds its entry again.
		if _, err := input.Verbatim("id", e.ID, maxTitle); err != nil || takenIDs[e.ID] {
			e.ID = ""
		} else if uuid.Validate(e.ID) != nil {
			e.namer = owner.ID
		}
		e.Owner, e.sent = list, dating{e.Due, e.Repeat}
		added[e.Done][like], takenIDs[e.ID] = true, true
		i.New = append(i.New, e)
	}
	return i, list, err
}
