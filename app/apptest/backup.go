package apptest

import "filippo.io/age"

// SetUpDailyBackup has an admin bring a key of their own, and show that they hold it.
func (w *World) SetUpDailyBackup(admin string, key *age.X25519Identity, keep string) {
	w.T.Helper()
	w.Check(w.App.Backups.NewSheet(admin, key.Recipient().String(), keep))
	w.Check(w.App.Backups.ConfirmSheet(admin, admin, key.String()))
}
