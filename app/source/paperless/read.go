package paperless

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/source"
)

// thoroughEvery is how often the documents are listed and the names are asked
// anew in any case, which catches what no sign shows.
const thoroughEvery = time.Hour

// memo is what a source stores besides its items.
type memo struct {
	// Owner is the token's account, if only its documents count.
	Owner    ID   `json:"owner,omitempty"`
	SawInbox bool `json:"sawInbox,omitempty"`
	// TagNames are the last names of the chosen tags, to say which one is gone.
	TagNames map[ID]string `json:"tagNames,omitempty"`
}

func parseMemo(text string) (m memo) {
	_ = json.Unmarshal([]byte(text), &m) // a new source has none
	return m
}

// snapshot is what stays in memory of the open documents. Pages read it, so a read changes only a copy.
type snapshot struct {
	filter filter
	signs  signs
	memo   memo
	// documents are in the order of their ids.
	documents []document
	beyond    counter.Numbers
	// partial is true if there are more open documents than are held.
	partial bool
	// doubtful is true if a document has changed in a way that only a listing can take in.
	doubtful bool
	// mayEdit and mayEditFields say what the account and the version allow.
	mayEdit, mayEditFields bool
	version                version
	// lastEdit is the time, by Paperless's clock, up to which all edits are taken in.
	lastEdit time.Time

	day         calendar.Day
	listed      time.Time
	names       names
	suggestions suggestions
}

// find returns where a document is among the held ones, or where it would be.
func (last *snapshot) find(id ID) (i int, isHeld bool) {
	return slices.BinarySearchFunc(last.documents, id, func(d document, id ID) int { return cmp.Compare(d.id, id) })
}

// Read takes in what has changed since the last read. It lists the open documents only if that is not enough.
func (s *Settings) Read(ctx context.Context, j source.Job) (source.Reading, error) {
	last, isRead := j.Memory.(*snapshot)
	if isRead && j.Scope != source.Everything {
		u := updater{snapshot: new(*last), client: s.client(j), fields: s.fields(), titles: s.Titles}
		switch err := u.update(ctx, j); {
		case err == nil:
			return s.reading(u.snapshot)
		case !errors.Is(err, errOutdated):
			return source.Reading{}, err
		}
	}
	next := &snapshot{memo: parseMemo(j.Memo), day: j.Today, listed: time.Now(), names: names{asked: time.Now()}}
	if isRead {
		next.suggestions = last.suggestions
	}
	if isRead && time.Since(last.names.asked) < thoroughEvery {
		next.names = last.names
	}
	if err := s.list(ctx, j, next); err != nil {
		return source.Reading{}, err
	}
	next.forgetClosed()
	return s.reading(next)
}

// list fills a new snapshot. The archive's sign comes first, so that the next read notices a change meanwhile.
func (s *Settings) list(ctx context.Context, j source.Job, next *snapshot) error {
	c := s.client(j)
	archive, err := c.ask(ctx, nil)
	if err != nil {
		return err
	}
	next.version, next.lastEdit = archive.version, archive.lastEdit
	next.signs.archive = sign{
		query: url.Values{}, matches: archive.count, has: func(document) bool { return true }, closedToo: true,
	}
	next.filter = filter{
		mailTags: s.MailTags.ids(), toDoTags: s.ToDoTags.ids(), deadlineTags: s.DeadlineTags.ids(),
		doneTags: s.DoneTags.ids(), dueField: s.DueField.ID, doneField: s.DoneField.ID,
	}
	if next.filter.usesFields() {
		if err := c.checkFieldQueries(ctx, next.version); err != nil {
			return err
		}
	}
	if err := s.checkAccount(ctx, j, next); err != nil {
		return err
	}
	if err := s.checkTags(ctx, c, next); err != nil {
		return err
	}
	if err := next.signs.watchDates(ctx, c, next.filter, next.day, s.Lead); err != nil {
		return err
	}
	if err := s.collect(ctx, c, next); err != nil {
		return err
	}
	if err := s.checkInbox(j, next); err != nil {
		return err
	}
	if s.Titles {
		next.names.addCorrespondents(ctx, c, next.documents)
	}
	return nil
}

func (s *Settings) checkAccount(ctx context.Context, j source.Job, next *snapshot) error {
	if j.Saving { // the token may be another
		next.memo.Owner = 0
	}
	if s.Ticking || s.OnlyOwn && next.memo.Owner == 0 {
		account, err := s.client(j).account(ctx)
		if err != nil {
			return err
		}
		next.memo.Owner = cmp.Or(next.memo.Owner, account.ID)
		next.mayEdit = s.Ticking && !account.ReadOnly()
		next.mayEditFields = next.mayEdit && !next.version.below(2, 14)
	}
	if !s.OnlyOwn {
		return nil
	}
	if next.memo.Owner == 0 {
		return fault.Field("nurEigene", "paperless.account_forbidden")
	}
	next.filter.owner = next.memo.Owner
	return nil
}

// fields is what is asked of each document: no more than the settings need.
func (s *Settings) fields() string {
	fields := "id,tags,added,modified"
	if s.DueField.ID != 0 || s.DoneField.ID != 0 {
		fields += ",custom_fields"
	}
	if s.Titles {
		fields += ",title,correspondent"
	}
	if s.OnlyOwn {
		fields += ",owner"
	}
	if s.Ticking {
		fields += ",user_can_change"
	}
	return fields
}

func (s *Settings) collect(ctx context.Context, c client, next *snapshot) error {
	open := collector{client: c, filter: next.filter, fields: s.fields(), begun: next.listed}
	if err := open.collect(ctx, next.day, s.Lead); err != nil {
		return err
	}
	byID := func(a, b document) int { return cmp.Compare(a.id, b.id) }
	next.documents = slices.SortedFunc(maps.Values(open.held), byID)
	next.beyond, next.partial = open.beyond, open.partial
	next.signs.watchListed(next.filter, &open)
	return nil
}

func (s *Settings) reading(from *snapshot) (source.Reading, error) {
	memo, err := json.Marshal(from.memo)
	found := source.Reading{Memo: string(memo), Memory: from, Unexamined: len(s.unread(from)) > 0}
	found.Address, found.Numbers = s.URL, from.beyond
	found.Items = make([]counter.Item, len(from.documents))
	for i, d := range from.documents {
		found.Items[i] = counter.Item{
			ID: int64(d.id), Stamp: d.added, Mail: d.mail, ToDo: d.toDo, Due: d.due, Lead: s.Lead,
		}
	}
	for _, limit := range s.limits(from.filter) {
		found.Note = found.Note.Then(limit)
	}
	if from.partial {
		found.Note = found.Note.Then(i18n.M("paperless.partial"))
	}
	return found, err
}
