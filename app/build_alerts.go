package app

import (
	"zaehlwerk/app/alert"
)

func (a *App) buildAlerts() {
	a.Alerts = alert.New(a.DB, a.Notices, a.Events)
	a.Counters.OnChange(a.Alerts.CountersChanged)
}
