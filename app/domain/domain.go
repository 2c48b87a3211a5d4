// Package domain lists the services that pages, API and command line call.
package domain

import (
	"zaehlwerk/app/account"
	"zaehlwerk/app/alert"
	"zaehlwerk/app/approval"
	"zaehlwerk/app/audit"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/entry"
	"zaehlwerk/app/event"
	"zaehlwerk/app/mail"
	"zaehlwerk/app/maintenance"
	"zaehlwerk/app/source"
	"zaehlwerk/app/webhook"
	"zaehlwerk/backup"
)

// Services hold every rule of the product.
type Services struct {
	Accounts    *account.Service
	Audit       *audit.Log
	Maintenance *maintenance.Mode
	Outbox      *mail.Outbox
	Counters    *counter.Service
	Entries     *entry.Service
	Places      *approval.List // where sources may be
	Sources     *source.Service
	Targets     *approval.List // where counter webhooks may lead
	Webhooks    *webhook.Service
	Events      *event.Service
	Alerts      *alert.Service
	Backups     *backup.Service
}
