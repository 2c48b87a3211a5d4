package app

import (
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/source"
	"zaehlwerk/app/transport/outbound"
)

func (a *App) buildSources(client *outbound.Client) {
	cfg := a.Config
	a.Sources = source.New(source.Parts{
		DB: a.DB, Vault: a.Vault, Accounts: a.Accounts, Notices: a.Notices, Counters: a.Counters,
		Approvals: a.Places, Client: client, Log: a.options.Log, Instance: a.Site.Instance,
		Wait: cfg.Wait, Interval: cfg.PollInterval, Grace: cfg.Grace, WatchFolders: !a.options.NoFolderEvents,
	})
	a.Accounts.OnZoneChange(a.Sources.ZoneChanged)
	a.Places.OnChange(a.Sources.ApprovalsChanged)
	a.Maintenance.OnResume(a.Sources.ReadAll)
	a.Notices.Watch(notice.Sources, a.Sources.Trouble)
}
