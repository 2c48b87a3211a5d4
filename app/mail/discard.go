package mail

import "zaehlwerk/app/db"

// Discard drops the mails that wait. Those in a backup are old news, and their
// links no longer work.
func Discard(tx *db.Tx) error { return tx.Exec(`DELETE FROM outbox`) }
