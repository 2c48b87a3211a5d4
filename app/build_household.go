package app

import (
	"context"
	"time"

	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/maintenance"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/household/provider"
	"zaehlwerk/app/server/site"
	"zaehlwerk/app/transport/dispatch"
	"zaehlwerk/app/transport/mail"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/webhook/receiver"
)

// buildHousehold makes what all other parts lean on.
func (a *App) buildHousehold() {
	cfg, log := a.Config, a.options.Log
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
