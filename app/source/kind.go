package source

import (
	"context"
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/outbound"
)

// Kind is a kind of source.
type Kind struct {
	// Name is the value of "art".
	Name string
	// New returns blank settings. Those of an outside kind are a [Reader].
	New func() Settings
	// OneAtATime has the reads of one place wait for each other, to spare a small server.
	OneAtATime bool
	// Confirmable has the keys of the faults that go away when the owner confirms the new state.
	Confirmable []string
}

// Settings point to a kind's struct for package field. Its first field names
// the place, and a sealed one is a token that goes to that place alone.
type Settings interface {
	// Locate checks and tidies the settings, and returns the place that needs approval. It touches nothing.
	Locate() (place string, err error)
}

// Reader is the settings of an outside kind. They embed [Sleeper].
type Reader interface {
	Settings
	// Read counts. It fails with a fault that names the cause.
	Read(context.Context, Job) (Reading, error)
	sleep() calendar.Span
}

// Completer is a [Reader] whose settings are completed, before they are saved, with what only the source knows.
type Completer interface {
	Complete(context.Context, Job) error
}

// Describer is a [Reader] that can name its items from the memory of its last read, which may be nil.
type Describer interface {
	Describe(memory any, ids []int64) counter.Description
}

// Examiner is a [Reader] with slow work that must not delay its numbers. After a reading that is
// Unexamined, it is called between the reads for one small step at a time, until there is no more.
type Examiner interface {
	// Examine returns what is to replace [Job.Memory].
	Examine(context.Context, Job) (memory any, more bool, err error)
}

// Recaller is a [Describer] that can fetch the labels of items that are no longer open.
type Recaller interface {
	Recall(ctx context.Context, j Job, ids []int64) (map[int64]counter.Label, error)
}

// Changer is a [Reader] that can change its items.
type Changer interface {
	// Do returns what Undo will need, which is stored; see [counter.Deed]. That is empty if nothing
	// was changed. If only a part was done, it comes with an error.
	Do(ctx context.Context, j Job, deed counter.Deed) (reversal string, err error)
	Undo(ctx context.Context, j Job, deed counter.Deed) error
}

// Sleeper has the field that all outside kinds share.
type Sleeper struct {
	Sleep calendar.Span `json:"schlaeft" field:"null,folded" jsonschema:"a daily span in which it is not polled"`
}

const sleepField = "schlaeft"

func (s Sleeper) sleep() calendar.Span { return s.Sleep } //nolint:unused // the kinds embed it, to be a Reader

// Scope says how much a read has to look at. A kind may always look at more.
type Scope int

// The scopes.
const (
	// Everything is for a read that cannot build on the last: after a start, a save or a failure, and on request.
	Everything Scope = iota
	// Routine is for a read that nothing but the interval has caused.
	Routine
	// Announced is for the changes that pokes have announced.
	Announced
	// AfterPokes is for one more read after the last poke, since a server may poke before it has stored the change.
	AfterPokes
	// ChangedItems is for [Job.Changed] alone. A person is waiting for it.
	ChangedItems
)

// Job is what a read may use and know.
type Job struct {
	Client *outbound.Client
	// Approved is the approval that covers the source's place.
	Approved string
	// Now is the wall clock. Today is the owner's day, and empty while the clock is not set.
	Now   time.Time
	Today calendar.Day

	// Numbers, Memo and Memory are from the last good read at this place.
	Numbers counter.Numbers
	Memo    string
	Memory  any

	// Saving is true while a draft is tried, whose settings and token may differ from the last read's.
	Saving bool
	// Confirmed is true if the owner vouches for whatever is found now.
	Confirmed bool
	// Scope is how much has to be looked at. Changed are items that were just changed from here, whatever the scope.
	Scope   Scope
	Changed []int64

	// Endings are those that anybody's folder sources select.
	Endings []string

	// Instance is what this server sends in [InstanceHeader].
	Instance string
	// OwnParts are the ids, as in [PartsHeader], of the accounts whose numbers the reading will be added to.
	OwnParts []string
}

// Reading is what a read found.
type Reading struct {
	// Report is handed to package counter. A kind leaves out whose it is, and why it was read.
	counter.Report
	// followsDeed is true if somebody has just changed an item from here.
	followsDeed bool
	// Memo is stored for the next read, so a change of it costs a write.
	Memo string
	// Memory is kept for the next read until a restart or an edit. Others read it, so it must not be changed.
	Memory any
	// Unexamined is true if an [Examiner] has work to do.
	Unexamined bool
	// Note is for the source's card.
	Note i18n.Message
	// Watch lists folders whose events count as a poke.
	Watch []string
	// Stale and Parts are what another server sent in [StaleHeader] and [PartsHeader].
	Stale time.Time
	Parts []string
}

// kindNamed finds any kind by its stored name.
func (s *Service) kindNamed(name string) Kind {
	if i := slices.IndexFunc(s.Kinds, func(k Kind) bool { return k.Name == name }); i >= 0 {
		return s.Kinds[i]
	}
	return pushedKind
}

// Blank returns a new outside source, whose settings are the defaults of the kind.
func (s *Service) Blank(rawKind string) (Source, error) {
	var names []string
	for _, kind := range s.Kinds {
		names = append(names, kind.Name)
	}
	name, err := input.Choice("art", rawKind, slices.Sorted(slices.Values(names))...)
	if err != nil {
		return Source{}, err
	}
	return Source{Kind: name, Settings: field.Defaults(s.kindNamed(name).New())}, nil
}

// Fields lists the fields of all kinds, those that they share last.
func (s *Service) Fields() field.List {
	var all []any
	for _, kind := range s.Kinds {
		all = append(all, kind.New())
	}
	own := field.Of(all...).Where(func(f field.Field) bool { return f.Name != sleepField })
	return slices.Concat(own, field.Of(new(Sleeper)), PushFields)
}
