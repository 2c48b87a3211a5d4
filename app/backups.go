package app

import "zaehlwerk/backup"

// buildBackups makes backup, restore, key change and export.
func (a *App) buildBackups() error {
	a.Backups = backup.New(backup.Parts{DB: a.DB})
	return nil
}
