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
	return db.Value[bool](q, `SELECT NOT EXISTS (SELECT 1 FROM api_keys WHERE token_hash = ?1)
		AND EXISTS (SELECT 1 FROM revoked_keys WHERE name IN (?1, ?2) AND revoked_at >= ?3)`,
		k.hash, []byte(k.label), k.created)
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
		name []byte
		at   int64
	}
	return db.Each(here, func(r *revocation) []any { return []any{&r.name, &r.at} }, func(r revocation) error {
		return restored.Exec(`INSERT INTO revoked_keys VALUES (?1, ?2)
			ON CONFLICT DO UPDATE SET revoked_at = max(revoked_at, ?2)`, r.name, r.at)
	}, `SELECT name, revoked_at FROM revoked_keys`)
}
