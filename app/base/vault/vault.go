// Package vault keeps secrets age-encrypted in the database, under an instance
// key that lives outside it. Every sealed value is a row of one table, so that
// a key change or a restore cannot miss one.
package vault

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"sync/atomic"

	"filippo.io/age"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/memory"
)

// The canary is a secret that every database has, to tell a wrong key at once.
const (
	canaryID   db.ID = 1
	canaryText       = "zaehlwerk"
)

var (
	// ErrLost answers for a secret whose key was given up.
	ErrLost = fault.New(fault.Conflict, "vault.lost")
	// ErrWrongKey says that the key does not belong to the database.
	ErrWrongKey = errors.New("the key does not open this database")
)

// Vault seals and opens secrets.
type Vault struct {
	db  *db.DB
	key atomic.Pointer[Key]
	// Opening costs more than the rest of a delivery, so plaintexts stay in
	// memory, where the key is anyway. Ids are random and never get another
	// plaintext, so no entry can go stale, not even across a restore.
	opened memory.Map[db.ID, string]
}

// New makes the vault of a database.
func New(database *db.DB, key Key) *Vault {
	v := &Vault{db: database}
	v.key.Store(&key)
	return v
}

// Key returns the instance key.
func (v *Vault) Key() Key { return *v.key.Load() }

// Check fails with [ErrWrongKey] unless the key belongs to the database.
// A new database adopts the key.
func (v *Vault) Check() error {
	sealed, found, err := db.Find(v.db, db.Column[[]byte], `SELECT sealed FROM secrets WHERE id = ?`, canaryID)
	if err != nil {
		return err
	}
	if !found {
		return v.db.Write(func(tx *db.Tx) error { return v.store(tx, canaryID, canaryText) })
	}
	if _, err := v.Key().open(sealed); err != nil {
		return ErrWrongKey
	}
	return nil
}

// Seal stores a secret and returns its id. Empty text needs no row: its id is zero.
func (v *Vault) Seal(tx *db.Tx, plaintext string) (db.ID, error) {
	if plaintext == "" {
		return 0, nil
	}
	id := canaryID + 1 + rand.N(math.MaxInt64-canaryID) //nolint:gosec // an id must be unique, not secret
	return id, v.store(tx, id, plaintext)
}

// Replace seals a secret in place of another.
func (v *Vault) Replace(tx *db.Tx, old db.ID, plaintext string) (db.ID, error) {
	if err := tx.Exec(`DELETE FROM secrets WHERE id = ?`, old); err != nil {
		return 0, err
	}
	return v.Seal(tx, plaintext)
}

func (v *Vault) store(tx *db.Tx, id db.ID, plaintext string) error {
	sealed, err := v.Key().seal(plaintext)
	if err != nil {
		return err
	}
	tx.AfterCommit(func() { v.opened.Store(id, plaintext) })
	return tx.Exec(`INSERT INTO secrets (id, sealed) VALUES (?, ?)`, id, sealed)
}

// Open returns a secret's plaintext, or [ErrLost].
func (v *Vault) Open(q db.Querier, id db.ID) (string, error) {
	if id == 0 {
		return "", nil
	}
	if plaintext, ok := v.opened.Load(id); ok {
		return plaintext, nil
	}
	sealed, _, err := db.Find(q, db.Column[[]byte], `SELECT sealed FROM secrets WHERE id = ?`, id)
	if err != nil {
		return "", err
	}
	plaintext, err := v.Key().open(sealed)
	if err != nil {
		return "", ErrLost
	}
	v.opened.Store(id, plaintext)
	return plaintext, nil
}

// Refresh opens all secrets ahead of their use and forgets the deleted ones.
func (v *Vault) Refresh(ctx context.Context) error {
	ids, err := db.All(v.db, db.Column[db.ID], `SELECT id FROM secrets WHERE sealed IS NOT NULL`)
	if err != nil {
		return err
	}
	v.opened.KeepOnly(ids)
	for _, id := range ids {
		if _, err := v.Open(v.db, id); ctx.Err() != nil || err != nil && !errors.Is(err, ErrLost) {
			return err
		}
	}
	return nil
}

func (k Key) seal(plaintext string) ([]byte, error) {
	var sealed bytes.Buffer
	w, err := age.Encrypt(&sealed, k[len(k)-1].Recipient())
	if err != nil {
		return nil, err
	}
	_, err = io.WriteString(w, plaintext)
	err = errors.Join(err, w.Close())
	return sealed.Bytes(), err
}

func (k Key) open(sealed []byte) (string, error) {
	identities := make([]age.Identity, len(k))
	for i, identity := range k {
		identities[i] = identity
	}
	r, err := age.Decrypt(bytes.NewReader(sealed), identities...)
	if err != nil {
		return "", err
	}
	plaintext, err := io.ReadAll(r)
	return string(plaintext), err
}
