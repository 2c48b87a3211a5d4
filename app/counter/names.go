package counter

import (
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// RowPath is a link from outside to the row with that ID. It still holds once the row has moved.
func RowPath(id string) string { return "/posten/" + id + "/zeigen" }

// NamedRow is the row of an item that has a title.
type NamedRow struct {
	Key Key
	Row
}

// Named looks items up as a viewer's list shows them now, in its order. Those that it does not name are left out.
func (s *Service) Named(viewer account.User, keys []Key) ([]NamedRow, error) {
	v, err := s.shownTo(s.db, viewer, s.db.Now())
	if err != nil {
		return nil, err
	}
	var rows []Row
	var found []Key
	for _, key := range keys {
		server, id := key.split()
		if id == 0 || slices.Contains(found, key) {
			continue
		}
		there := v.only(func(source storedSource) bool { return source.server == server })
		err := there.eachItem(s.db, id, func(c copies) {
			rows, found = append(rows, c.row(v.today)), append(found, key)
		})
		if err != nil {
			return nil, err
		}
	}
	if err := s.label(rows, v.today); err != nil {
		return nil, err
	}
	var named []NamedRow
	for i, row := range rows {
		if row.Title != "" {
			named = append(named, NamedRow{found[i], row})
		}
	}
	slices.SortFunc(named, func(a, b NamedRow) int { return a.Position.compare(b.Position) })
	return named, nil
}

// Urgent is an item that an outlook counts. Rested says that its rest has ended.
type Urgent struct {
	Key    Key
	Rested bool
}

// Urgent returns up to limit of the items that [Service.Outlook] counts, in the list's order.
func (s *Service) Urgent(id db.ID, now time.Time, since Since, limit int) ([]Urgent, error) {
	var urgent []Urgent
	positions := map[Key]Position{}
	_, err := s.outlook(s.db, id, now, since, func(c copies, today calendar.Day, rested bool) {
		urgent, positions[c.key()] = append(urgent, Urgent{c.key(), rested}), c.row(today).Position
	})
	slices.SortFunc(urgent, func(a, b Urgent) int { return positions[a.Key].compare(positions[b.Key]) })
	return urgent[:min(len(urgent), limit)], err
}
