// Package backup keeps an instance alive beyond its machine: it creates,
// verifies and restores backups, changes the instance key, and writes exports.
//
// A backup is a tar, encrypted with age, of a manifest, the instance key and
// the database. [Service.Create] writes one. [Unpack] checks one aside, and
// [Service.Restore] then puts it in place in one transaction. Whatever fails
// before that transaction has changed nothing.
//
// One is stored each night: a daily one to the key on the recovery sheet or,
// until that is set up, an automatic one to the instance key.
//
// Every step that leaves something on disk is logged at the debug level. The
// tests cut the power, and fill the disk, after each of those lines.
package backup

import (
	"log/slog"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/memory"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/config"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/dispatch"
)

// Dependencies are what the service works with.
type Dependencies struct {
	Config   config.Config
	Version  string
	DB       *db.DB
	Vault    *vault.Vault
	Accounts *account.Service
	Notices  *notice.Service
	Log      *slog.Logger
	// Suspend runs a function while no background work does.
	Suspend func(func() error) error
	// ResumeWebhooks readies the counter webhooks of a database that is being
	// restored. With resend, each sends the current numbers.
	ResumeWebhooks func(tx *db.Tx, resend bool) error
}

// Service works on one instance.
type Service struct {
	Dependencies
	schedule *schedule
	lane     *dispatch.Lane
	staged   stage
	sheets   memory.Held[string, Sheet] // by session
}

// New makes the service. The dispatcher runs its nightly backup.
func New(deps Dependencies, dispatcher *dispatch.Dispatcher) *Service {
	s := &Service{Dependencies: deps}
	s.schedule = &schedule{Service: s}
	s.lane = dispatcher.Add("backup", s.schedule)
	return s
}
