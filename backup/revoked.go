package backup

import (
	"zaehlwerk/app/base/db"
)

// apiKey is an API key in a backup.
type apiKey struct {
	hash    []byte
	label   string // "owner: name"
	level   string
	created int64
}

func (k apiKey) String() string { return k.label + " (" + k.level + ")" }

func apiKeys(q db.Querier) ([]apiKey, error) {
	return db.All(q, func(k *apiKey) []any { return []any{&k.hash, &k.label, &k.level, &k.created} },
		`SELECT token_hash, users.name || ': ' || k.name, level, k.created_at
		FROM api_keys k JOIN users ON users.id = user_id ORDER BY folded_name, k.id`)
}

// revokedIn reports whether the key was revoked in a database.
func (k apiKey) revokedIn(q db.Querier) (bool, error) {
	return db.Value[bool](q, `SELECT NOT EXISTS (SELECT 1 FROM api_keys WHERE token_hash = ?1) AND (
		EXISTS (SELECT 1 FROM revoked_keys WHERE token_hash = ?1) OR
		EXISTS (SELECT 1 FROM revoked_keys WHERE token_hash IS NULL AND label = ?2 AND revoked_at >= ?3))`,
		k.hash, k.label, k.created)
}

// carryOverRevocations removes the keys that were revoked here from a database
// that is being restored, and gives it the list of them for the next restore.
func carryOverRevocations(here db.Querier, restored *db.Tx) error {
	keys, err := apiKeys(restored)
	if err != nil {
		return err
	}
	for _, key := range keys {
		revoked, err := key.revokedIn(here)
		if err == nil && revoked {
			err = restored.Exec(`DELETE FROM api_keys WHERE token_hash = ?`, key.hash)
		}
		if err != nil {
			return err
		}
	}
	type revocation struct {
		hash  []byte
		label *string
		at    *int64
	}
	fields := func(r *revocation) []any { return []any{&r.hash, &r.label, &r.at} }
	return db.Each(here, fields, func(r revocation) error {
		return restored.Exec(`INSERT OR IGNORE INTO revoked_keys SELECT nullif(?1, x''), ?2, ?3
			WHERE ?2 IS NULL OR NOT EXISTS (SELECT 1 FROM revoked_keys WHERE label = ?2 AND revoked_at = ?3)`,
			r.hash, r.label, r.at)
	}, `SELECT token_hash, label, revoked_at FROM revoked_keys`)
}
