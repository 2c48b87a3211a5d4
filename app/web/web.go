// Package web serves the pages. Its handlers parse, call and render.
package web

import (
	"log/slog"
	"net/http"
	"time"

	"zaehlwerk/app/account"
	"zaehlwerk/app/alert"
	"zaehlwerk/app/approval"
	"zaehlwerk/app/audit"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/entry"
	"zaehlwerk/app/event"
	"zaehlwerk/app/mail"
	"zaehlwerk/app/maintenance"
	"zaehlwerk/app/site"
	"zaehlwerk/app/source"
	"zaehlwerk/app/webhook"
	"zaehlwerk/backup"
)

// Parts are what the pages call.
type Parts struct {
	Now     func() time.Time
	Site    *site.Site
	Log     *slog.Logger
	Version string

	Accounts    *account.Service
	Audit       *audit.Log
	Maintenance *maintenance.Mode
	Outbox      *mail.Outbox
	Counters    *counter.Service
	Entries     *entry.Service
	Places      *approval.List
	Sources     *source.Service
	Targets     *approval.List
	Webhooks    *webhook.Service
	Events      *event.Service
	Alerts      *alert.Service
	Backups     *backup.Service
}

// New makes the handler of all pages.
func New(Parts) http.Handler { return http.NotFoundHandler() }
