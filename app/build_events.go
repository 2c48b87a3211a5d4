package app

import (
	"zaehlwerk/app/event"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/outbound"
)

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
