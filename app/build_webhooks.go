package app

import (
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/webhook"
)

func (a *App) buildWebhooks(client *outbound.Client) {
	cfg := a.Config
	a.Webhooks = webhook.New(webhook.Dependencies{
		DB: a.DB, Vault: a.Vault, Notices: a.Notices, Targets: a.Targets, Client: client, Log: a.options.Log,
		Rules: webhook.Rules{
			Wait: cfg.Wait, Spacing: cfg.Spacing, Ladder: cfg.Ladder, ReviveInterval: cfg.ReviveInterval,
		},
		Grace: cfg.Grace, StaleSince: a.Sources.StaleSince, Zone: a.Accounts.Zone,
		Reminders: a.Reminders, Link: a.publicLink,
	}, a.dispatcher)
	a.Counters.OnChange(a.Webhooks.CountersChanged)
	a.Counters.OnArrival(a.Webhooks.Arrived)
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
