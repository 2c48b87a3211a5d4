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
	// MadeBy is the member who made a group's key, or zero.
	MadeBy db.ID
}

func (k *Key) fields() []any {
	return []any{&k.ID, &k.Name, &k.Level, db.Time(&k.Created), db.Time(&k.Used), &k.MadeBy}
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
// A group's key that a member makes lasts as long as they are one.
func (s *Service) CreateKey(actor string, owner User, rawName, rawLevel string) (string, error) {
	level, err := input.Choice("recht", rawLevel, allLevels...)
	if err != nil {
		return "", err
	}
	if owner.IsGroup && !slices.Contains(owner.Levels(), level) {
		return "", fault.Field("recht", "group.key_level")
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
		maker, err := keyMaker(tx, actor, owner)
		if err != nil {
			return err
		}
		if err := tx.Exec(`INSERT INTO api_keys (user_id, name, level, token_hash, created_at, made_by)
			VALUES (?, ?, ?, ?, ?, ?)`, owner.ID, name, string(level), hashToken(token), tx.Now, maker); err != nil {
			return err
		}
		if err := noteReplacement(tx, owner.ID, name, level); err != nil {
			return err
		}
		return audit.Record(tx, actor, actionKeyCreated, owner.Name+": "+name+" ("+string(level)+")")
	})
}

// keyMaker returns the member who makes a group's key. For any other key it is zero.
func keyMaker(q db.Querier, actor string, owner User) (db.ID, error) {
	if !owner.IsGroup || actor == audit.CommandLine {
		return 0, nil
	}
	return db.Value[db.ID](q, `SELECT id FROM users JOIN memberships ON member_id = id WHERE group_id = ? AND name = ?`,
		owner.ID, actor)
}

// Keys returns an account's keys, oldest first.
func (s *Service) Keys(owner db.ID) ([]Key, error) {
	keys, err := db.All(s.db, (*Key).fields,
		`SELECT id, name, level, created_at, used_at, made_by FROM api_keys WHERE user_id = ? ORDER BY id`, owner)
	for i := range keys {
		byAPI, _ := s.keyUse.Load(keys[i].ID)
		inAddress, _ := s.addressUse.Load(keys[i].ID)
		keys[i].Used = slices.MaxFunc([]time.Time{keys[i].Used, byAPI, inAddress}, time.Time.Compare)
	}
	return keys, err
}

// KeysOfLevel returns those of an account's keys that have exactly that level.
func (s *Service) KeysOfLevel(owner db.ID, level Level) ([]Key, error) {
	keys, err := s.Keys(owner)
	return slices.DeleteFunc(keys, func(key Key) bool { return key.Level != level }), err
}

// RevokeKey ends one of an account's keys.
func (s *Service) RevokeKey(actor Actor, id db.ID) error {
	return s.db.Write(func(tx *db.Tx) error {
		if err := revokeKey(tx, actor.Person.Name, actor.Owner, id); err != nil {
			return err
		}
		return s.keyRevoked.call(tx, id)
	})
}

func revokeKey(tx *db.Tx, actor string, owner User, id db.ID) error {
	name, err := db.Value[string](tx, `SELECT name FROM api_keys WHERE id = ? AND user_id = ?`, id, owner.ID)
	if err != nil {
		return err
	}
	if err := tx.Exec(`DELETE FROM api_keys WHERE id = ?`, id); err != nil {
		return err
	}
	return audit.Record(tx, actor, audit.KeyRevoked, owner.Name+": "+name)
}

// ownedKey is a key with its account.
type ownedKey struct {
	owner User
	Key
}

// findKey returns a token's key. Only bad tokens are slowed.
func (s *Service) findKey(from netip.Addr, token string) (ownedKey, error) {
	fields := func(k *ownedKey) []any { return append(k.owner.fields(), &k.ID, &k.Level, &k.MadeBy) }
	key, found, err := db.Find(s.db, fields,
		`SELECT `+userColumns+`, api_keys.id, level, made_by FROM api_keys JOIN users ON users.id = user_id
		WHERE token_hash = ?`, hashToken(token))
	switch {
	case err != nil || found:
		return key, err
	case !s.badKeys.Allow(from):
		return key, errTooManyBadKeys
	}
	return key, errBadKey
}

// Authenticate returns who calls with a token.
func (s *Service) Authenticate(from netip.Addr, token string) (Caller, error) {
	key, err := s.findKey(from, token)
	switch {
	case err != nil:
		return Caller{}, err
	case !key.owner.Admin && key.Level == LevelWorkbench:
		key.Level = LevelWrite
	case !slices.Contains(key.owner.Levels(), key.Level):
		return Caller{}, fault.New(fault.Forbidden, "error.admins_only")
	}
	c := Caller{Actor: key.owner.Acting(), Level: key.Level}
	c.Key = key.ID
	if key.MadeBy != 0 {
		c.Person, err = Get(s.db, key.MadeBy)
		if err != nil {
			return Caller{}, err
		}
	}
	c.Person.Admin = c.Level == LevelWorkbench
	c.Owner.Admin = c.Person.Admin
	s.keyUse.Store(key.ID, s.db.Now())
	return c, nil
}

// SaveKeyUse writes the times of last use, which wait in memory so that a
// client that polls does not wear out an SD card.
func (s *Service) SaveKeyUse() error {
	return s.db.Write(func(tx *db.Tx) error {
		for id, used := range s.keyUse.Snapshot() {
			if err := tx.Exec(`UPDATE api_keys SET used_at = ? WHERE id = ?`, used, id); err != nil {
				return err
			}
			tx.AfterCommit(func() { s.keyUse.DeleteIf(id, used.Equal) })
		}
		return nil
	})
}
