package app

import (
	"zaehlwerk/app/alert"
	"zaehlwerk/app/household/notice"
)

func (a *App) buildAlerts() {
	a.Alerts = alert.New(a.DB, a.Notices, a.Events, a.dispatcher)
	a.Notices.Recheck(notice.AlertReached, alert.StillReached)
	a.Counters.OnChange(a.Alerts.CountersChanged)
}
