package app

import (
	"zaehlwerk/app/reminder"
)

func (a *App) buildReminders() {
	a.Reminders = reminder.New(reminder.Dependencies{
		DB: a.DB, Accounts: a.Accounts, Counters: a.Counters, Notices: a.Notices, Outbox: a.Outbox,
	}, a.dispatcher)
}
