package app

import (
	"context"
	"time"

	"zaehlwerk/app/household/notice"
	"zaehlwerk/backup"
)

// buildBackups makes backup, restore, key change and export.
func (a *App) buildBackups() {
	a.Backups = backup.New(backup.Dependencies{
		Config: a.Config, Version: a.options.Version, DB: a.DB, Vault: a.Vault, Log: a.options.Log,
		Accounts: a.Accounts, Notices: a.Notices,
		Suspend: a.Suspend, ResumeWebhooks: a.Webhooks.Restored,
	}, a.dispatcher)
	a.Notices.WatchInstance(notice.Backup, a.Backups.Trouble)
	a.hourly("remove temporary files", func(context.Context, time.Time) error { return a.Backups.Sweep() })
	a.hourly("finish a key change", func(ctx context.Context, _ time.Time) error {
		return a.Backups.FinishKeyChange(ctx)
	})
	a.hourly("prune the safety copies", func(_ context.Context, now time.Time) error {
		a.Backups.PruneSafetyCopies(now)
		return nil
	})
	a.closers = append(a.closers, a.Backups.Close)
}
