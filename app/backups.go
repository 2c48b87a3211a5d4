package app

import (
	"time"

	"zaehlwerk/backup"
)

// buildBackups makes backup, restore, key change and export.
func (a *App) buildBackups() error {
	a.Backups = backup.New(backup.Parts{
		Config: a.Config, Version: a.options.Version, DB: a.DB, Vault: a.Vault, Accounts: a.Accounts, Maintenance: a.Maintenance,
		Log: a.options.Log, Suspend: a.Suspend, ResumeWebhooks: a.Webhooks.Restored,
	}, a.dispatcher)
	a.chores = append(a.chores,
		func(time.Time) error { return a.Backups.Sweep() },
		func(time.Time) error { return a.Backups.FinishKeyChange() },
	)
	a.closers = append(a.closers, a.Backups.Close)
	return nil
}
