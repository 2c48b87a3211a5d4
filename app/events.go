package app

import (
	"zaehlwerk/app/alert"
	"zaehlwerk/app/event"
	"zaehlwerk/app/outbound"
)

// buildEvents makes event webhooks and the alerts that feed them.
func (a *App) buildEvents() error {
	reach := outbound.Public{AllowHTTP: a.Config.EventsAllowHTTP, Exempt: a.Config.EventsPrivate}
	a.Events = event.New(event.Parts{
		DB: a.DB, Vault: a.Vault, Accounts: a.Accounts, Reach: reach, Client: a.newClient(reach.Guard),
		Ladder: a.Config.EventLadder, Log: a.options.Log,
	}, a.dispatcher)
	a.Alerts = alert.New(a.DB, a.Accounts, a.Events)

	a.Counters.OnChange(a.Alerts.CountersChanged)
	a.Maintenance.OnResume(a.Events.Resumed)
	a.chores = append(a.chores, a.Events.Prune)
	a.closers = append(a.closers, a.Events.Close)
	return nil
}
