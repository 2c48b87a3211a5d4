package app

import (
	"context"
	"time"

	"zaehlwerk/app/alert"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/entry"
	"zaehlwerk/app/event"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/maintenance"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/household/provider"
	"zaehlwerk/app/reminder"
	"zaehlwerk/app/server/site"
	"zaehlwerk/app/source"
	"zaehlwerk/app/source/dms"
	"zaehlwerk/app/source/folder"
	"zaehlwerk/app/source/paperless"
	"zaehlwerk/app/transport/dispatch"
	"zaehlwerk/app/transport/mail"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/webhook"
	"zaehlwerk/app/webhook/receiver"
	"zaehlwerk/backup"
)

// build makes the parts, in the order in which a number passes them. Each step
// also says whom its part listens to: no part knows who listens to it.
func (a *App) build() {
	a.buildHousehold()
	client := a.newClient(a.Config.Home.Guard)
	a.buildProvider(client)
	a.buildCounters()
	a.buildSources(client)
	a.buildReminders()
	a.buildWebhooks(client)
	a.buildEvents()
	a.buildAlerts()
	a.buildBackups()
}

func (a *App) newClient(guard outbound.Guard) *outbound.Client {
	client := outbound.NewClient(a.options.Network, guard, a.Config.Roots, a.options.Clock)
	a.closers = append(a.closers, func() error {
		client.Close()
		return nil
	})
	return client
}

// buildHousehold makes what all other parts lean on.
func (a *App) buildHousehold() {
	cfg, log := a.Config, a.options.Log
	a.Log, a.Version = log, a.options.Version
	a.Site = site.New(cfg.URL, cfg.Listen, cfg.TrustedProxies)
	a.Audit = audit.New(a.DB)
	a.Maintenance = maintenance.New(a.DB)
	a.dispatcher = dispatch.New(a.DB, log, maintenance.Refuse)
	a.Outbox = mail.NewOutbox(cfg.Mail, a.Vault, a.dispatcher, a.Site.Link, log)
	a.Accounts = account.New(a.DB, a.Outbox, cfg.Zone)
	a.Notices = notice.New(a.Outbox)
	a.Notices.WatchInstance(notice.Mail, notice.MailTrouble)
	a.Accounts.OnTiesCut(a.Notices.TellOfLeaving)
	a.buildApprovals()
	a.Maintenance.OnResume(a.dispatcher.Wake)
	a.hourly("prune sessions and links", a.Accounts.Prune)
	a.hourly("prune the audit log", a.Audit.Prune)
	a.hourly("scrub deleted data", func(context.Context, time.Time) error { return a.DB.FinishScrub() })
}

func (a *App) buildApprovals() {
	deps := approval.Dependencies{DB: a.DB, Home: a.Config.Home, Notices: a.Notices}
	a.Places = approval.Sources(deps)
	a.Targets = approval.Targets(deps, receiver.NeedsNaming())
	a.Notices.WatchInstance(notice.SourceRequests, a.Places.Unanswered)
	a.Notices.WatchInstance(notice.TargetRequests, a.Targets.Unanswered)
	a.Accounts.OnLeave(a.Places.MemberLeft)
	a.Accounts.OnLeave(a.Targets.MemberLeft)
}

func (a *App) buildProvider(client *outbound.Client) {
	home, _ := a.Site.Public("") // with a provider, the settings insist on a public address
	a.Provider = provider.New(a.Config.Provider, provider.Dependencies{
		Accounts: a.Accounts, Client: client, Home: home, Clock: a.options.Clock, Log: a.options.Log,
	})
}

// buildCounters makes the sums and the built-in list.
func (a *App) buildCounters() {
	a.Counters = counter.New(a.DB, a.Accounts, a.dispatcher)
	a.Entries = entry.New(a.DB, a.Counters)
	a.Counters.UseLists(a.Entries)
	a.Accounts.OnZoneChange(a.Counters.Recount)
	a.Accounts.OnPartsChange(a.Counters.Recount)
	a.hourly("prune the numbers' history", a.Counters.Prune)
	a.hourly("prune what people did", a.Counters.PruneDeeds)
}

// sourceKinds are the outside kinds of source, in the order in which the pages offer them.
var sourceKinds = []source.Kind{paperless.Kind, folder.Kind, dms.Kind}

func (a *App) buildSources(client *outbound.Client) {
	cfg := a.Config
	deps := source.Dependencies{
		Kinds: sourceKinds, DB: a.DB, Vault: a.Vault, Accounts: a.Accounts, Notices: a.Notices, Counters: a.Counters,
		Approvals: a.Places, Client: client, Log: a.options.Log, Instance: a.Site.Instance,
		Wait: cfg.Wait, Interval: cfg.PollInterval, Grace: cfg.Grace,
		NextSummary: func(owner db.ID, now time.Time) (time.Time, error) { // those two are built later
			return a.Reminders.NextSummary(owner, now, a.Webhooks.SummaryTimes)
		},
	}
	if !a.options.NoFolderEvents {
		deps.NewWatcher = folder.Watch
	}
	a.Sources = source.New(deps)
	a.Counters.UseSources(a.Sources)
	a.Accounts.OnZoneChange(a.Sources.ZoneChanged)
	a.Accounts.TiedBy(a.Sources.Ties)
	a.Accounts.OnLeave(a.Sources.MemberLeft)
	a.Accounts.OnDelete(a.Sources.AccountDeleted)
	a.Places.Governs(a.Sources)
	a.Maintenance.OnResume(a.Sources.Resume)
	a.Notices.Watch(notice.Sources, a.Sources.Trouble)
}

func (a *App) buildReminders() {
	a.Reminders = reminder.New(reminder.Dependencies{
		DB: a.DB, Accounts: a.Accounts, Counters: a.Counters, Notices: a.Notices, Outbox: a.Outbox,
	}, a.dispatcher)
}

func (a *App) buildWebhooks(client *outbound.Client) {
	cfg := a.Config
	a.Webhooks = webhook.New(webhook.Dependencies{
		DB: a.DB, Vault: a.Vault, Notices: a.Notices, Targets: a.Targets, Client: client, Log: a.options.Log,
		Rules: webhook.Rules{
			Wait: cfg.Wait, Spacing: cfg.Spacing, Ladder: cfg.Ladder, ReviveInterval: cfg.ReviveInterval,
		},
		Grace: cfg.Grace, StaleSince: a.Sources.StaleSince, Zone: a.Accounts.Zone,
		Reminders: a.Reminders, Link: a.publicLink, Data: cfg.Data,
	}, a.dispatcher)
	a.Counters.OnChange(a.Webhooks.CountersChanged)
	a.Notices.AlsoBy(a.Webhooks.Carry)
	a.Targets.Governs(a.Webhooks)
	a.Accounts.TiedBy(a.Webhooks.Ties)
	a.Accounts.OnLeave(a.Webhooks.MemberLeft)
	a.Accounts.OnSignOutEverywhere(a.Webhooks.SignedOutEverywhere)
	a.Accounts.OnRevoke(a.Webhooks.KeyRevoked)
	a.hourly("prune the endings of devices", a.Webhooks.PruneEndings)
	a.Notices.Watch(notice.Webhooks, a.Webhooks.Trouble)
	a.hourly("prune the webhooks' history", a.Webhooks.Prune)
}

// publicLink is empty without ZAEHLWERK_URL: a guessed address would lead a phone nowhere.
func (a *App) publicLink(path string) string {
	if a.Site.Origin() == "" {
		return ""
	}
	return a.Site.Origin() + a.Site.Path(path)
}

func (a *App) buildEvents() {
	reach := outbound.Public{AllowHTTP: a.Config.EventsAllowHTTP, Exempt: a.Config.EventsPrivate}
	a.Events = event.New(event.Dependencies{
		DB: a.DB, Vault: a.Vault, Notices: a.Notices, Reach: reach, Client: a.newClient(reach.Guard),
		Ladder: a.Config.EventLadder, Log: a.options.Log,
	}, a.dispatcher)
	a.Maintenance.OnResume(a.Events.Resumed)
	a.Notices.WatchInstance(notice.EventWebhooks, a.Events.Trouble)
	a.hourly("prune the events", a.Events.Prune)
	a.closers = append(a.closers, a.Events.Close)
}

func (a *App) buildAlerts() {
	a.Alerts = alert.New(a.DB, a.Notices, a.Events, a.dispatcher)
	a.Notices.Recheck(notice.AlertReached, alert.StillReached)
	a.Counters.OnChange(a.Alerts.CountersChanged)
}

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
