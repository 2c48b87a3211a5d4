package counter

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/input"
)

// Search is the words that somebody looks for. The zero value is no search.
type Search string

// NewSearch takes the words as they were typed.
func NewSearch(typed string) Search {
	words := strings.Fields(foldForSearch(input.Fold(typed)))
	return Search(strings.Join(slices.Compact(slices.Sorted(slices.Values(words))), " "))
}

var umlauts = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ß", "ss")

func foldForSearch(text string) string {
	return umlauts.Replace(strings.ToLower(norm.NFC.String(text)))
}

// Matches reports whether the text has each of the words, in any letter case, and with "ue" and "ü" alike.
func (s Search) Matches(text string) bool {
	text = foldForSearch(text)
	for word := range strings.FieldsSeq(string(s)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

func (l Label) text() string { return l.Title + " " + l.From + " " + l.Note }

// matching returns the sorted ids of a source's items that match. A list is searched
// whole. Of an outside source only the given items are, as far as memory has their titles.
func (s *Service) matching(at Origin, among []int64, search Search) (ids []int64, _ error) {
	if at.Source == List {
		return s.lists.Find(at.Owner, search)
	}
	description, err := s.describe(at, among)
	for id, label := range description.Labels {
		if search.Matches(label.text()) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids, err
}

// matches has the sorted ids of the items that a search has found in each source.
type matches map[Origin][]int64

func (m matches) has(at Origin, id int64) bool {
	_, found := slices.BinarySearch(m[at], id)
	return found
}

// searchItems searches the open items of a view.
func (s *Service) searchItems(v view, search Search) (_ matches, err error) {
	found := matches{}
	for _, source := range v.sources {
		var open []int64
		if !source.isList() {
			open, err = db.All(s.db, db.Column[int64],
				`SELECT id FROM items WHERE user_id = ? AND source = ?`, source.Owner, source.Source)
			if err != nil {
				return nil, err
			}
		}
		found[source.Origin], err = s.matching(source.Origin, open, search)
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// searchDeeds returns the ids of an owner's deeds that match, by the title that they kept or by their item.
func (s *Service) searchDeeds(v view, owner db.ID, search Search) (ids []db.ID, _ error) {
	deeds, err := db.All(s.db, func(d *Deed) []any { return []any{&d.ID, &d.Source, &d.address, &d.ItemID, &d.Title} },
		`SELECT id, source, address, item, title FROM deeds WHERE user_id = ?`, owner)
	if err != nil {
		return nil, err
	}
	for i := range deeds {
		deeds[i].Owner = owner
	}
	found := matches{}
	for at, among := range v.itemsOf(deeds) {
		found[at], err = s.matching(at, among, search)
		if err != nil {
			return nil, err
		}
	}
	for _, deed := range deeds {
		if found.has(deed.Origin, deed.ItemID) && v.reaches(deed) || search.Matches(deed.Title) {
			ids = append(ids, deed.ID)
		}
	}
	return ids, nil
}
