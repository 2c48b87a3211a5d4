package app

import (
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/source"
	"zaehlwerk/app/source/dms"
	"zaehlwerk/app/source/folder"
	"zaehlwerk/app/source/paperless"
	"zaehlwerk/app/transport/outbound"
)

// sourceKinds are the outside kinds of source, in the order in which the API lists their fields.
var sourceKinds = []source.Kind{folder.Kind, dms.Kind, paperless.Kind}

func (a *App) buildSources(client *outbound.Client) {
	cfg := a.Config
	parts := source.Parts{
		Kinds: sourceKinds, DB: a.DB, Vault: a.Vault, Accounts: a.Accounts, Notices: a.Notices, Counters: a.Counters,
		Approvals: a.Places, Client: client, Log: a.options.Log, Instance: a.Site.Instance,
		Wait: cfg.Wait, Interval: cfg.PollInterval, Grace: cfg.Grace,
	}
	if !a.options.NoFolderEvents {
		parts.NewWatcher = folder.Watch
	}
	a.Sources = source.New(parts)
	a.Counters.UseSources(a.Sources)
	a.Accounts.OnZoneChange(a.Sources.ZoneChanged)
	a.Accounts.TiedBy(a.Sources.Ties)
	a.Accounts.OnLeave(a.Sources.MemberLeft)
	a.Accounts.OnDelete(a.Sources.AccountDeleted)
	a.Places.Governs(a.Sources)
	a.Maintenance.OnResume(a.Sources.Resume)
	a.Notices.Watch(notice.Sources, a.Sources.Trouble)
}
