// Package server lists the services that its handlers call: those of api, web, display and feed.
package server

import (
	"log/slog"

	"zaehlwerk/app/alert"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/entry"
	"zaehlwerk/app/event"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/maintenance"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/household/provider"
	"zaehlwerk/app/reminder"
	"zaehlwerk/app/server/site"
	"zaehlwerk/app/source"
	"zaehlwerk/app/transport/mail"
	"zaehlwerk/app/webhook"
	"zaehlwerk/backup"
)

// Services hold every rule of the product, and what all handlers need beside them.
type Services struct {
	DB      *db.DB
	Site    *site.Site
	Log     *slog.Logger
	Version string

	Accounts    *account.Service
	Provider    *provider.Service
	Audit       *audit.Log
	Maintenance *maintenance.Mode
	Notices     *notice.Service
	Outbox      *mail.Outbox
	Counters    *counter.Service
	Entries     *entry.Service
	Places      *approval.List // where sources may be
	Sources     *source.Service
	Targets     *approval.List // where counter webhooks may lead
	Reminders   *reminder.Service
	Webhooks    *webhook.Service
	Events      *event.Service
	Alerts      *alert.Service
	Backups     *backup.Service
}
