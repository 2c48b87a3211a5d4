package counter

import (
	"context"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/account"
)

// Backend is where items really live: in the built-in lists, or behind the outside sources. It knows
// what they are called, and can change them. It is asked only about sources that the caller may see.
type Backend interface {
	// Describe names some of a source's items. It makes no request.
	Describe(at SourceRef, ids []int64) (Description, error)
	// Do carries out a deed, and passes it to [Record] if it has changed anything. That
	// holds for a deed that fails half way, too. It returns once the change is counted.
	Do(ctx context.Context, actor account.Actor, deed Deed) error
	// Undo takes a stored deed back, and then passes [Deed.Undoing] to [Record].
	Undo(ctx context.Context, actor account.Actor, deed Deed) error
}

// Lists is the backend of the entries.
type Lists interface {
	Backend
	// Find returns the ids of a list's entries whose title and note match, open or done.
	Find(owner db.ID, search Search) ([]int64, error)
}

// Sources is the backend of all other items.
type Sources interface {
	Backend
	// Recall fetches the titles of items that are no longer open, so that Describe knows them from then on.
	Recall(ctx context.Context, at SourceRef, ids []int64) error
	// KeepTitles forgets the titles of all of a source's closed items but these.
	KeepTitles(at SourceRef, ids []int64)
}

// UseLists names the backend of the entries.
func (s *Service) UseLists(lists Lists) { s.lists = lists }

// UseSources names the backend of all other items.
func (s *Service) UseSources(outside Sources) { s.outside = outside }

// describe knows nothing of a source that has just been deleted.
func (s *Service) describe(at SourceRef, ids []int64) (Description, error) {
	var backend Backend = s.outside
	if at.Source == List {
		backend = s.lists
	}
	description, err := backend.Describe(at, ids)
	if fault.Is(err, fault.NotFound) {
		return Description{}, nil
	}
	return description, err
}

// Description is what a backend knows beyond what it handed over for counting.
type Description struct {
	// Name is the source's own.
	Name string
	// Labels has those of the items that it knows anything of.
	Labels map[int64]Label
	// Links lead to what is behind the plain counts, where there is such a page.
	Links map[Name]string
	// Unsure is true if the source is failing, or has not been read since the
	// start. Read is then the time of its last good read.
	Unsure bool
	Read   time.Time
}

// Label is what people see of an item. Any of it may be empty.
type Label struct {
	Title, From, Note, Link string
	Actions                 []Action
	Suggestion              Suggestion
	// Step is the date that the schedule of a repeating item gives it.
	Step calendar.Day
	// AnotherOpen is true if the day of the following step has come too, so that one tick will not be enough.
	AnotherOpen bool
}

// Suggestion is a deadline that was found in a letter's text. It counts in no number until somebody gives the item
// that date. The zero value is none.
type Suggestion struct {
	Due calendar.Day
	// Reason is the letter's own words. It is as private as a title.
	Reason string
	// Early is true if the date was counted from the letter's own date, so that the real deadline may be later.
	Early bool
}
