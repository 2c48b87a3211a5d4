package vault

import (
	"errors"
	"slices"

	"zaehlwerk/app/base/db"
)

// Reseal seals every secret to the newest identity of key, and the canary
// anew. A secret that the vault cannot open is given up as lost.
//
// From here on the vault seals to that identity, even if tx fails. Its file
// must therefore hold both keys before, and until tx is on disk.
func (v *Vault) Reseal(tx *db.Tx, key Key) error {
	both := slices.Concat(v.Key(), key)
	v.key.Store(&both)
	tx.AfterCommit(func() { v.key.Store(&key) })
	ids, err := db.All(tx, db.Column[db.ID], `SELECT id FROM secrets WHERE sealed IS NOT NULL AND id != ?`, canaryID)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if err := v.reseal(tx, id); err != nil {
			return err
		}
	}
	if err := tx.Exec(`DELETE FROM secrets WHERE id = ?`, canaryID); err != nil {
		return err
	}
	return v.store(tx, canaryID, canaryText)
}

// reseal also leaves the plaintext in memory, so that no reader needs the old key afterwards.
func (v *Vault) reseal(tx *db.Tx, id db.ID) error {
	plaintext, err := v.Open(tx, id)
	if errors.Is(err, ErrLost) {
		return tx.Exec(`UPDATE secrets SET sealed = NULL WHERE id = ?`, id)
	} else if err != nil {
		return err
	}
	sealed, err := v.Key().seal(plaintext)
	if err != nil {
		return err
	}
	return tx.Exec(`UPDATE secrets SET sealed = ? WHERE id = ?`, sealed, id)
}

// Lost counts the secrets that were given up and not replaced since.
func Lost(q db.Querier) (int, error) {
	return db.Value[int](q, `SELECT count(*) FROM secrets WHERE sealed IS NULL`)
}
