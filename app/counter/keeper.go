package counter

import (
	"context"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/account"
)

// Keeper knows what items are called, and can change them: the lists, or the sources.
// It is asked only for parts whose items the caller may see.
type Keeper interface {
	// Describe names some of an origin's items. It makes no request.
	Describe(at Origin, ids []int64) (Description, error)
	// Act changes an item, and returns once all that it changed is counted.
	// If only a part was done, it returns both an Undo and an error; if nothing was left to do, neither.
	Act(ctx context.Context, actor account.Actor, at Origin, id int64, deed Deed) (Undo, error)
}

// KeptBy names the keeper of the lists' items.
func (s *Service) KeptBy(lists Keeper) { s.list = lists }

// ReadBy names the keeper of the sources' items.
func (s *Service) ReadBy(sources Keeper) { s.sources = sources }

func (s *Service) keeperOf(at Origin) Keeper {
	if at.Source == List {
		return s.list
	}
	return s.sources
}

// describe knows nothing of a source that has just been deleted.
func (s *Service) describe(at Origin, ids []int64) (Description, error) {
	keeper := s.keeperOf(at)
	if keeper == nil {
		return Description{}, nil
	}
	description, err := keeper.Describe(at, ids)
	if fault.Is(err, fault.NotFound) {
		return Description{}, nil
	}
	return description, err
}

// Description is what a keeper knows beyond what it handed over for counting.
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
	Title, From, Link string
	Actions           []Action
	Suggestion        Suggestion
	// Step is the date that the schedule of a repeating item gives it.
	Step calendar.Day
}

// Action is something that can be done to an item, named as in JSON.
type Action string

// The actions.
const (
	MarkRead Action = "gelesen"
	MarkDone Action = "erledigt"
	Postpone Action = "faellig"
)

// Deed is an action with what it needs.
type Deed struct {
	Action Action
	// Until is the new date of Postpone.
	Until calendar.Day
	// Step is the step of a repeating item that the actor has seen.
	Step calendar.Day
}

// Undo takes a deed back exactly, and returns once that is counted.
type Undo func(ctx context.Context, actor account.Actor) error
