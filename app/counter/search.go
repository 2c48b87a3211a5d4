package counter

import (
	"context"
	"errors"
	"slices"
	"strings"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/account"
)

// Search is the words that somebody looks for. The zero value is no search.
type Search string

// maxWords is how many words a search takes. Further ones are left out.
const maxWords = 20

// NewSearch takes the words as they were typed.
func NewSearch(typed string) Search {
	words := strings.Fields(input.Searchable(typed))
	return Search(strings.Join(words[:min(len(words), maxWords)], " "))
}

// matches reports whether the text has each of the words.
func (s Search) matches(text string) bool {
	text = input.Searchable(text)
	isMissing := func(word string) bool { return !strings.Contains(text, word) }
	return !slices.ContainsFunc(strings.Fields(string(s)), isMissing)
}

// Condition is the search in SQL, for a column that holds the result of [input.Searchable].
func (s Search) Condition(column string) (condition string, args []any) {
	condition = `TRUE`
	for word := range strings.FieldsSeq(string(s)) {
		condition, args = condition+` AND instr(`+column+`, ?)`, append(args, word)
	}
	return condition, args
}

func (l Label) text() string { return l.Title + " " + l.From + " " + l.Note }

// matching returns the ids of a source's items that match. A list is searched whole. For an outside
// source, among says which items to look at, and only the titles that memory holds are searched.
func (s *Service) matching(at SourceRef, search Search, among func(SourceRef) ([]int64, error)) (ids []int64, _ error) {
	if at.Source == List {
		return s.lists.Find(at.Owner, search)
	}
	candidates, err := among(at)
	if err != nil {
		return nil, err
	}
	description, err := s.describe(at, candidates)
	for id, label := range description.Labels {
		if search.matches(label.text()) {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// matches has the sorted ids of the items that a search has found in each source.
type matches map[SourceRef][]int64

func (m matches) has(at SourceRef, id int64) bool {
	_, found := slices.BinarySearch(m[at], id)
	return found
}

// searchItems searches the open items of a view.
func (s *Service) searchItems(v view, search Search) (_ matches, err error) {
	found := matches{}
	for _, source := range v.sources {
		found[source.SourceRef], err = s.matching(source.SourceRef, search, s.openItems)
		if err != nil {
			return nil, err
		}
		slices.Sort(found[source.SourceRef])
	}
	return found, nil
}

// searchDeeds returns the SQL for an owner's deeds that match, by the title that they kept or by their item.
func (s *Service) searchDeeds(v view, owner db.ID, search Search) (condition string, args []any, _ error) {
	condition, args = search.Condition("words")
	for _, source := range v.sources {
		if source.Owner != owner || !source.hasItems() {
			continue
		}
		found, err := s.matching(source.SourceRef, search, s.itemsWithDeeds)
		if err != nil {
			return "", nil, err
		}
		condition += ` OR source = ? AND address = ? AND item IN (SELECT value FROM json_each(?))`
		args = append(args, source.Source, source.address, db.JSON(&found))
	}
	return condition, args, nil
}

func (s *Service) openItems(at SourceRef) ([]int64, error) {
	return db.All(s.db, db.Column[int64], `SELECT id FROM items WHERE user_id = ? AND source = ?`, at.Owner, at.Source)
}

func (s *Service) itemsWithDeeds(at SourceRef) ([]int64, error) {
	return db.All(s.db, db.Column[int64],
		`SELECT DISTINCT item FROM deeds WHERE user_id = ? AND source = ?`, at.Owner, at.Source)
}

// RecallAllTitles fetches the titles of all documents that something was done to, so that a search finds those
// that were finished before the last start. Each is asked for once. If ctx ends, the next call goes on from there.
func (s *Service) RecallAllTitles(ctx context.Context, viewer account.User) error {
	v, err := s.shownTo(s.db, viewer, s.db.Now())
	if err != nil {
		return err
	}
	var failures error
	for _, source := range v.sources {
		if source.isList() || !source.hasItems() {
			continue
		}
		ids, err := s.itemsWithDeeds(source.SourceRef)
		if err != nil {
			return err
		}
		failures = errors.Join(failures, s.outside.Recall(ctx, source.SourceRef, ids))
	}
	return failures
}
