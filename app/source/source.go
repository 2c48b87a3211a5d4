// Package source reads an account's numbers from where they arise.
//
// Pushed numbers are written by a script. Every other [Kind] is outside: it
// needs an admin's approval, is read when saved, polled, and read again after
// a poke. A read that fails keeps the last numbers, and after a while they
// are stale.
package source

import (
	"log/slog"
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/memory"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/outbound"
)

// MaxPerUser is how many sources an account may have, pushed ones included.
const MaxPerUser = 20

// Source is one of an account's sources.
type Source struct {
	ID     db.ID
	UserID db.ID
	Kind   string
	Name   string
	// Place is the origin or folder that needs approval.
	Place    string
	Approval approval.State
	// Settings lack the token. TokenBy is the person who entered it.
	Settings Settings
	TokenBy  db.ID

	// Read is when the numbers were last read or pushed.
	Read time.Time
	// Cause says why the last read failed, and FailingSince when the first of those did.
	Cause        i18n.Message
	FailingSince time.Time

	// These are only set for showing, by [Service.Of] and [Service.Get].
	Numbers counter.Numbers
	// Stale is since when the numbers are, or zero.
	Stale time.Time
	// Note says what else there is to know of the last good read.
	Note i18n.Message
	// NextRead is when an outside source that fails is tried again.
	NextRead time.Time
	// Confirmable is true if confirming the new state would end the failure.
	Confirmable bool

	storedSettings string
	tokenID        db.ID
	pokeToken      string
	revision       int
	memo           string
	ownerTold      bool
	reportedStale  time.Time
	reportedParts  []string
}

const columns = `id, user_id, kind, name, place, settings, token_by, read_at, cause, failing_since,
	token_id, coalesce(poke_token, ''), revision, memo, owner_told, reported_stale, reported_parts, approval`

// notFailing, in an UPDATE, ends a source's failure.
const notFailing = `cause = NULL, failing_since = NULL, owner_told = false`

func (s *Source) fields() []any {
	return []any{
		&s.ID, &s.UserID, &s.Kind, &s.Name, &s.Place, &s.storedSettings, &s.TokenBy,
		db.Time(&s.Read), db.JSON(&s.Cause), db.Time(&s.FailingSince),
		&s.tokenID, &s.pokeToken, &s.revision, &s.memo, &s.ownerTold,
		db.Time(&s.reportedStale), db.JSON(&s.reportedParts), &s.Approval,
	}
}

// IsOutside reports whether the source is read. Pushed numbers are not.
func (s Source) IsOutside() bool { return s.Kind != Pushed }

// Sleep is the daily span in which the source is not polled.
func (s Source) Sleep() calendar.Span {
	if reader, isOutside := s.Settings.(Reader); isOutside {
		return reader.sleep()
	}
	return calendar.Span{}
}

func (s Source) ref() counter.SourceRef {
	return counter.SourceRef{Owner: s.UserID, Source: s.ID.String()}
}

// Dependencies are what the service works with.
type Dependencies struct {
	// Kinds are the outside kinds.
	Kinds     []Kind
	DB        *db.DB
	Vault     *vault.Vault
	Accounts  *account.Service
	Notices   *notice.Service
	Counters  *counter.Service
	Approvals *approval.List
	Client    *outbound.Client
	Log       *slog.Logger
	// Instance is what this server sends in InstanceHeader, to refuse it as its own source.
	Instance string
	// Wait is the time from a poke to its read, and Interval that between reads without a poke.
	Wait, Interval time.Duration
	// Grace is how long a source may fail before it is stale.
	Grace time.Duration
	// NextSummary, unless nil, returns when an account's sources next go into a daily summary, or the zero time.
	NextSummary func(owner db.ID, now time.Time) (time.Time, error)
	// NewWatcher, unless nil, turns on events from the file system. changed does not block.
	NewWatcher func(changed func()) (Watcher, error)
}

// Service manages the sources and reads them.
type Service struct {
	Dependencies
	pollers pollers
	slots   slots
	// lastRead keeps the times of reads that found nothing new, and so wrote nothing.
	lastRead memory.Map[db.ID, time.Time]
	// unstored has the sources whose last numbers could not be written.
	unstored memory.Map[db.ID, staleSource]
	held     memory.Tickets[db.ID, heldToken] // by person
}

// New makes the service. It polls nothing until [Service.Start].
func New(deps Dependencies) *Service { return &Service{Dependencies: deps} }

// Of returns an account's sources, oldest first.
func (s *Service) Of(owner db.ID) ([]Source, error) { return s.show(`user_id = ? ORDER BY id`, owner) }

// Get returns one of an account's sources.
func (s *Service) Get(owner, id db.ID) (Source, error) {
	return db.First(s.show(`user_id = ? AND id = ?`, owner, id))
}

// Outside returns everyone's outside sources as an admin may see them: without
// their numbers and their poke addresses.
func (s *Service) Outside() ([]Source, error) {
	sources, err := s.list(s.DB, `kind != ? ORDER BY id`, Pushed)
	for i := range sources {
		sources[i].pokeToken = ""
	}
	return sources, err
}

// Unreadable is [Service.Outside] for the sources whose last read failed.
func (s *Service) Unreadable() ([]Source, error) {
	sources, err := s.Outside()
	return slices.DeleteFunc(sources, func(source Source) bool { return source.Cause.IsZero() }), err
}

func (s *Service) show(condition string, args ...any) ([]Source, error) {
	sources, err := s.list(s.DB, condition, args...)
	if err != nil {
		return nil, err
	}
	for i := range sources {
		if err := s.complete(&sources[i]); err != nil {
			return nil, err
		}
	}
	return sources, nil
}

func (s *Service) complete(source *Source) (err error) {
	switch {
	case source.Condition() == Unfinished:
		source.Note = i18n.M("request.choose")
		return nil
	case source.heldBack():
		source.Note = source.WhyUnapproved()
		return nil
	case source.Condition() == Unapproved: // the poller's cause does not say how a request stands
		source.Cause = source.WhyUnapproved()
	}
	source.Note = s.pollerOf(*source).remembered().note
	if source.IsOutside() && !source.Cause.IsZero() {
		s.pollers.with(source.ID, func(p *poller) { source.NextRead = s.DB.Now().Add(p.next()) })
	}
	source.Confirmable = slices.Contains(s.kindNamed(source.Kind).Confirmable, source.Cause.Key)
	source.Stale, err = s.staleSince(s.DB, *source)
	if err != nil {
		return err
	}
	outer, err := counter.FolderAround(s.DB, source.ref())
	if err != nil {
		return err
	}
	if outer == "" {
		source.Numbers, err = counter.NumbersOf(s.DB, source.UserID, source.ID.String())
		return err
	}
	around, err := s.load(s.DB, db.ParseID(outer))
	source.Note = i18n.M("source.counted_by_outer", around.Name)
	return err
}

func (s *Service) list(q db.Querier, condition string, args ...any) ([]Source, error) {
	sources, err := db.All(q, (*Source).fields, `SELECT `+columns+` FROM sources WHERE `+condition, args...)
	if err != nil {
		return nil, err
	}
	for i := range sources {
		source := &sources[i]
		source.Settings = s.kindNamed(source.Kind).New()
		if err := field.Load(source.Settings, source.storedSettings); err != nil {
			return nil, err
		}
		if read, ok := s.lastRead.Load(source.ID); ok {
			source.Read = read
		}
	}
	return sources, nil
}

func (s *Service) loadOwn(q db.Querier, owner, id db.ID) (Source, error) {
	return db.First(s.list(q, `user_id = ? AND id = ?`, owner, id))
}

func (s *Service) load(q db.Querier, id db.ID) (Source, error) {
	return db.First(s.list(q, `id = ?`, id))
}
