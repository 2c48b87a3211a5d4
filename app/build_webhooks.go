package app

import (
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/webhook"
)

func (a *App) buildWebhooks(client *outbound.Client) {
	cfg := a.Config
	a.Webhooks = webhook.New(webhook.Parts{
		DB: a.DB, Vault: a.Vault, Notices: a.Notices, Targets: a.Targets, Client: client, Log: a.options.Log,
		Rules: webhook.Rules{Wait: cfg.Wait, Spacing: cfg.Spacing, Ladder: cfg.Ladder, ReviveInterval: cfg.ReviveInterval},
		Grace: cfg.Grace, Zone: a.Accounts.Zone,
	}, a.dispatcher)
	a.Counters.OnChange(a.Webhooks.CountersChanged)
	a.Targets.OnChange(a.Webhooks.TargetsChanged)
	a.Targets.OnDecline(a.Webhooks.TargetDeclined)
	a.Accounts.OnLeave(a.Webhooks.MemberLeft)
	a.Notices.Watch(notice.Webhooks, a.Webhooks.Trouble)
	a.chores = append(a.chores, a.Webhooks.Prune)
}
