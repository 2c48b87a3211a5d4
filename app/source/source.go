// Package source reads a user's numbers from where they arise.
//
// Pushed numbers are written by a script. Every other kind is outside: it
// needs an admin's approval, is read when saved, polled, and read again after
// a poke. A read that fails keeps the last numbers.
package source

import (
	"cmp"
	"log/slog"
	"sync"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/outbound"
)

const (
	// MaxPerUser is how many sources a user may have, pushed ones included.
	MaxPerUser = 20
	// PokePage is where a source's poke token leads.
	PokePage = "/api/anstoss/"

	// The owner of a failing source is told after mailAfter: frozen numbers look just like good news.
	mailAfter = time.Hour
)

// Source is one of a user's sources.
type Source struct {
	ID     db.ID
	UserID db.ID
	Kind   string
	Name   string
	// Place is the origin or folder that needs approval.
	Place    string
	Settings Settings

	Numbers counter.Numbers
	// Read is when the numbers were last read or pushed.
	Read time.Time
	// Cause says why the last read failed, and FailingSince when the first of those did.
	Cause        i18n.Message
	FailingSince time.Time

	tokenID   db.ID
	pokeToken string
	revision  int
	memo      string
	ownerTold bool
}

const columns = `id, user_id, kind, name, place, settings, read_at, cause, failing_since,
	token_id, coalesce(poke_token, ''), revision, memo, owner_told`

func (s *Source) fields() []any {
	return []any{
		&s.ID, &s.UserID, &s.Kind, &s.Name, &s.Place, db.JSON(&s.Settings), db.Time(&s.Read), db.JSON(&s.Cause), db.Time(&s.FailingSince),
		&s.tokenID, &s.pokeToken, &s.revision, &s.memo, &s.ownerTold,
	}
}

// PokePath is the path that has the source read again. Pushed numbers have none.
func (s Source) PokePath() string {
	if s.pokeToken == "" {
		return ""
	}
	return PokePage + s.pokeToken
}

func (s Source) share(numbers counter.Numbers) counter.Share {
	return counter.Share{UserID: s.UserID, Source: s.ID.String(), Numbers: numbers}
}

// Parts are what the service works with.
type Parts struct {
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
	// Wait is the webhooks' wait, and Interval the time between reads without a poke.
	Wait, Interval time.Duration
	// Grace is how long a source may fail before it raises the "!".
	Grace time.Duration
	// WatchFolders turns on events from the file system.
	WatchFolders bool
}

// Service manages the sources and reads them.
type Service struct {
	Parts
	pollers pollers
	// lastRead keeps the times of reads that found nothing new, and so wrote nothing.
	lastRead sync.Map // db.ID → time.Time
	held     sync.Map // a user's db.ID → heldToken
}

// New makes the service. It polls nothing until [Service.Start].
func New(parts Parts) *Service { return &Service{Parts: parts} }

// Of returns a user's sources, oldest first.
func (s *Service) Of(user db.ID) ([]Source, error) { return s.list(`user_id = ? ORDER BY id`, user) }

// Get returns one of a user's sources.
func (s *Service) Get(user, id db.ID) (Source, error) {
	sources, err := s.list(`user_id = ? AND id = ?`, user, id)
	if err != nil || len(sources) == 0 {
		return Source{}, cmp.Or[error](err, fault.ErrNotFound)
	}
	return sources[0], nil
}

// Outside returns everyone's outside sources as an admin may see them: without
// their numbers and their poke addresses.
func (s *Service) Outside() ([]Source, error) {
	sources, err := s.list(`kind != ? ORDER BY id`, Pushed)
	for i := range sources {
		sources[i].Numbers, sources[i].pokeToken = counter.Numbers{}, ""
	}
	return sources, err
}

func (s *Service) list(condition string, args ...any) ([]Source, error) {
	sources, err := db.All(s.DB, (*Source).fields, `SELECT `+columns+` FROM sources WHERE `+condition, args...)
	if err != nil {
		return nil, err
	}
	for i := range sources {
		source := &sources[i]
		if read, ok := s.lastRead.Load(source.ID); ok {
			source.Read = read.(time.Time)
		}
		if source.Numbers, err = counter.ShareOf(s.DB, source.UserID, source.ID.String()); err != nil {
			return nil, err
		}
	}
	return sources, nil
}

// Trouble counts an account's sources that have failed for long enough to raise the "!".
func (s *Service) Trouble(q db.Querier, owner db.ID) (notice.Trouble, error) {
	return db.One(q, (*notice.Trouble).Fields, `SELECT count(*), min(failing_since) + ?1 FROM sources
		WHERE failing_since + ?1 <= ?2 AND (?3 IS NULL OR user_id = ?3)`, s.Grace.Microseconds(), s.DB.Now(), owner)
}

func load(q db.Querier, id db.ID) (Source, error) {
	return db.One(q, (*Source).fields, `SELECT `+columns+` FROM sources WHERE id = ?`, id)
}
