package app

import (
	"context"
	"time"

	"zaehlwerk/app/alert"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/entry"
	"zaehlwerk/app/event"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/maintenance"
	"zaehlwerk/app/server/site"
	"zaehlwerk/app/source"
	"zaehlwerk/app/transport/dispatch"
	"zaehlwerk/app/transport/mail"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/webhook"
	"zaehlwerk/app/webhook/receiver"
	"zaehlwerk/backup"
)

// build makes the parts, in the order in which a number passes them.
func (a *App) build() {
	a.buildBase()
	a.buildCounters()
	a.buildEvents()
	a.buildBackups()
	a.tieListeners()
}

// buildBase makes what all other parts lean on.
func (a *App) buildBase() {
	cfg, log := a.Config, a.options.Log
	a.Site = site.New(cfg.URL, cfg.Listen, cfg.TrustedProxies)
	a.Audit = audit.New(a.DB)
	a.Maintenance = maintenance.New(a.DB)
	a.dispatcher = dispatch.New(a.DB, log, maintenance.Refuse)
	a.Outbox = mail.NewOutbox(cfg.Mail, a.Vault, a.dispatcher, a.Site.Link, log)
	a.Accounts = account.New(a.DB, a.Outbox, cfg.Zone)
	a.chores = append(a.chores, a.Accounts.Prune, a.Audit.Prune)
}

// buildCounters makes the way from the sources to the counter webhooks.
func (a *App) buildCounters() {
	cfg, log := a.Config, a.options.Log
	client := a.newClient(cfg.Home.Guard)
	a.Counters = counter.New(a.DB, a.Accounts)
	a.Entries = entry.New(a.DB, a.Accounts, a.Counters, a.dispatcher)
	a.Places = approval.Sources(a.DB, cfg.Home)
	a.Sources = source.New(source.Parts{
		DB: a.DB, Vault: a.Vault, Accounts: a.Accounts, Counters: a.Counters, Approvals: a.Places, Client: client, Log: log,
		Instance: a.Site.Instance, Wait: cfg.Wait, Interval: cfg.PollInterval, WatchFolders: !a.options.NoFolderEvents,
	})
	a.Targets = approval.Targets(a.DB, cfg.Home, receiver.NeedsNaming())
	a.Webhooks = webhook.New(webhook.Parts{
		DB: a.DB, Vault: a.Vault, Accounts: a.Accounts, Targets: a.Targets, Client: client, Log: log,
		Rules: webhook.Rules{Wait: cfg.Wait, Spacing: cfg.Spacing, Ladder: cfg.Ladder},
	}, a.dispatcher)
	a.chores = append(a.chores, a.Counters.Prune, a.Webhooks.Prune)
}

// buildEvents makes event webhooks and the alerts that feed them.
func (a *App) buildEvents() {
	reach := outbound.Public{AllowHTTP: a.Config.EventsAllowHTTP, Exempt: a.Config.EventsPrivate}
	a.Events = event.New(event.Parts{
		DB: a.DB, Vault: a.Vault, Accounts: a.Accounts, Reach: reach, Client: a.newClient(reach.Guard),
		Ladder: a.Config.EventLadder, Log: a.options.Log,
	}, a.dispatcher)
	a.Alerts = alert.New(a.DB, a.Accounts, a.Events)
	a.chores = append(a.chores, a.Events.Prune)
	a.closers = append(a.closers, a.Events.Close)
}

// buildBackups makes backup, restore, key change and export.
func (a *App) buildBackups() {
	a.Backups = backup.New(backup.Parts{
		Config: a.Config, Version: a.options.Version, DB: a.DB, Vault: a.Vault, Accounts: a.Accounts, Maintenance: a.Maintenance,
		Log: a.options.Log, Suspend: a.Suspend, ResumeWebhooks: a.Webhooks.Restored,
	}, a.dispatcher)
	a.chores = append(a.chores,
		func(context.Context, time.Time) error { return a.Backups.Sweep() },
		func(context.Context, time.Time) error { return a.Backups.FinishKeyChange() },
	)
	a.closers = append(a.closers, a.Backups.Close)
}

// tieListeners says who hears of what. No part knows who listens to it.
func (a *App) tieListeners() {
	a.Accounts.OnZoneChange(a.Entries.ZoneChanged)
	a.Accounts.OnZoneChange(a.Sources.ZoneChanged)
	a.Places.OnChange(a.Sources.ApprovalsChanged)
	a.Counters.OnChange(a.Webhooks.CountersChanged)
	a.Counters.OnChange(a.Alerts.CountersChanged)
	a.Targets.OnChange(a.Webhooks.TargetsChanged)
	a.Maintenance.OnResume(a.dispatcher.Wake)
	a.Maintenance.OnResume(a.Sources.ReadAll)
	a.Maintenance.OnResume(a.Events.Resumed)
}

func (a *App) newClient(guard outbound.Guard) *outbound.Client {
	client := outbound.NewClient(a.options.Network, guard, a.Config.Roots, a.options.Clock)
	a.closers = append(a.closers, func() error {
		client.Close()
		return nil
	})
	return client
}
