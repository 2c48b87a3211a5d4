package account

import "zaehlwerk/app/db"

// Restored ends the sessions and password links of a database that is being
// restored. They may have been ended or used since the backup.
func Restored(tx *db.Tx) error {
	if err := tx.Exec(`DELETE FROM sessions`); err != nil {
		return err
	}
	return tx.Exec(`DELETE FROM password_links`)
}
