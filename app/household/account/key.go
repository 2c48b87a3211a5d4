package account

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/audit"
)

const (
	keyPrefix = "dms_"
	maxKeys   = 100

	actionKeyCreated audit.Action = "schluessel.angelegt"
	actionKeyRevoked audit.Action = "schluessel.widerrufen"
)

var (
	errBadKey         = fault.New(fault.Unauthenticated, "account.bad_key")
	errTooManyBadKeys = fault.New(fault.TooOften, "account.too_many_bad_keys")
)

// Key is an API key. Only a hash of its token is stored.
type Key struct {
	ID            db.ID
	Name          string
	Level         Level
	Created, Used time.Time
}

// Caller is who stands behind a valid key.
type Caller struct {
	Actor
	// Level is the key's, lowered to what its owner's role allows today.
	Level Level
}

// Allows reports whether the caller may do what takes the level need.
func (c Caller) Allows(need Level) bool { return c.Level.includes(need) }

// CreateKey returns the token of a new key. Without a name, its level is its name.
func (s *Service) CreateKey(actor string, owner User, rawName, rawLevel string) (string, error) {
	level, err := input.Choice("recht", rawLevel, allLevels...)
	if err != nil {
		return "", err
	}
	if !slices.Contains(owner.Levels(), level) {
		return "", fault.Field("recht", "account.admin_level", string(level))
	}
	name, err := input.Optional("name", rawName, input.MaxName)
	if err != nil {
		return "", err
	}
	name = cmp.Or(name, string(level))
	token := keyPrefix + newToken()
	return token, s.db.Write(func(tx *db.Tx) error {
		count, err := db.Value[int](tx, `SELECT count(*) FROM api_keys WHERE user_id = ?`, owner.ID)
		if err != nil {
			return err
		}
		if count >= maxKeys {
			return fault.New(fault.Conflict, "account.key_limit", strconv.Itoa(maxKeys))
		}
		if err := tx.Exec(`INSERT INTO api_keys (user_id, name, level, token_hash, created_at) VALUES (?, ?, ?, ?, ?)`,
			owner.ID, name, string(level), hashToken(token), tx.Now); err != nil {
			return err
		}
		return audit.Record(tx, actor, actionKeyCreated, owner.Name+": "+name+" ("+string(level)+")")
	})
}

// Keys returns a user's keys, oldest first.
func (s *Service) Keys(owner db.ID) ([]Key, error) {
	keys, err := db.All(s.db, func(k *Key) []any { return []any{&k.ID, &k.Name, &k.Level, db.Time(&k.Created), db.Time(&k.Used)} },
		`SELECT id, name, level, created_at, used_at FROM api_keys WHERE user_id = ? ORDER BY id`, owner)
	for i := range keys {
		if used, ok := s.keyUse.Load(keys[i].ID); ok {
			keys[i].Used = used.(time.Time)
		}
	}
	return keys, err
}

// RevokeKey ends one of a user's keys.
func (s *Service) RevokeKey(actor Actor, id db.ID) error {
	return s.db.Write(func(tx *db.Tx) error {
		name, err := db.Value[string](tx, `DELETE FROM api_keys WHERE id = ? AND user_id = ? RETURNING name`, id, actor.Owner.ID)
		if err != nil {
			return err
		}
		return audit.Record(tx, actor.Person.Name, actionKeyRevoked, actor.Owner.Name+": "+name)
	})
}

// Authenticate returns who calls with a token. Only bad tokens are slowed.
func (s *Service) Authenticate(from netip.Addr, token string) (Caller, error) {
	type keyed struct {
		Caller
		key db.ID
	}
	c, found, err := db.Find(s.db, func(r *keyed) []any { return append(r.Person.fields(), &r.Level, &r.key) },
		`SELECT `+userColumns+`, level, api_keys.id FROM api_keys JOIN users ON users.id = user_id WHERE token_hash = ?`,
		hashToken(token))
	switch {
	case err != nil:
		return Caller{}, err
	case !found && !s.badKeys.Allow(from):
		return Caller{}, errTooManyBadKeys
	case !found:
		return Caller{}, errBadKey
	case !c.Person.Admin && c.Level == LevelEvents:
		return Caller{}, fault.New(fault.Forbidden, "error.admins_only")
	case !c.Person.Admin && c.Level == LevelWorkbench:
		c.Level = LevelWrite
	}
	c.Person.Admin = c.Level == LevelWorkbench
	c.Owner = c.Person
	s.keyUse.Store(c.key, s.db.Now())
	return c.Caller, nil
}

// SaveKeyUse writes the times of last use, which wait in memory so that a
// client that polls does not wear out an SD card.
func (s *Service) SaveKeyUse() error {
	return s.db.Write(func(tx *db.Tx) error {
		for id, used := range s.keyUse.Range {
			if err := tx.Exec(`UPDATE api_keys SET used_at = ? WHERE id = ?`, used, id); err != nil {
				return err
			}
			tx.AfterCommit(func() { s.keyUse.CompareAndDelete(id, used) })
		}
		return nil
	})
}
