package app

import (
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/source"
	"zaehlwerk/app/source/dms"
	"zaehlwerk/app/source/folder"
	"zaehlwerk/app/source/paperless"
	"zaehlwerk/app/transport/outbound"
)

// sourceKinds are the outside kinds of source, in the order in which the pages offer them.
var sourceKinds = []source.Kind{paperless.Kind, folder.Kind, dms.Kind}

func (a *App) buildSources(client *outbound.Client) {
	cfg := a.Config
	deps := source.Dependencies{
		Kinds: sourceKinds, DB: a.DB, Vault: a.Vault, Accounts: a.Accounts, Notices: a.Notices, Counters: a.Counters,
		Approvals: a.Places, Client: client, Log: a.options.Log, Instance: a.Site.Instance,
		Wait: cfg.Wait, Interval: cfg.PollInterval, Grace: cfg.Grace, NextSummary: a.nextSummary,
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

// nextSummary returns the time of the next daily summary, by phone or by mail, of any account that owner counts for.
func (a *App) nextSummary(owner db.ID, now time.Time) (next time.Time, _ error) {
	viewers, err := account.CountedBy(a.DB, owner)
	if err != nil {
		return next, err
	}
	for _, viewer := range viewers {
		byPhone, err := a.Webhooks.SummaryTimes(viewer)
		if err != nil {
			return next, err
		}
		first, err := a.Reminders.NextSummary(viewer, byPhone, now)
		if err != nil {
			return next, err
		}
		next = calendar.Sooner(next, first)
	}
	return next, nil
}
