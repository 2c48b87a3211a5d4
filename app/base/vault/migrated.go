package vault

import "zaehlwerk/app/base/db"

// SealMigrated seals what a migration has left in the clear, and clears the files of its bytes.
func (v *Vault) SealMigrated() error {
	type leftover struct {
		id   db.ID
		text string
	}
	leftovers, err := db.All(v.db, func(l *leftover) []any { return []any{&l.id, &l.text} },
		`SELECT secret_id, text FROM unsealed`)
	if err != nil || len(leftovers) == 0 {
		return err
	}
	return v.db.Write(func(tx *db.Tx) error {
		for _, l := range leftovers {
			if err := v.store(tx, l.id, l.text); err != nil {
				return err
			}
		}
		if err := tx.Exec(`DELETE FROM unsealed`); err != nil {
			return err
		}
		return tx.Scrub()
	})
}
