// Package app builds Zählwerk from its parts and runs it. Tests start an [App]
// just as the command does.
//
// A number travels one way:
//
//	source, entry ──▶ counter ──▶ webhook ──┐
//	                     │                  ├──▶ dispatch ──▶ outbound ──▶ receiver
//	                   alert ───▶ event ────┘
//
// The arrows are data, not imports: [App.build] ties each part to its listeners.
package app

import (
	"cmp"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"zaehlwerk/app/account"
	"zaehlwerk/app/alert"
	"zaehlwerk/app/approval"
	"zaehlwerk/app/audit"
	"zaehlwerk/app/config"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/db"
	"zaehlwerk/app/dispatch"
	"zaehlwerk/app/entry"
	"zaehlwerk/app/event"
	"zaehlwerk/app/mail"
	"zaehlwerk/app/maintenance"
	"zaehlwerk/app/outbound"
	"zaehlwerk/app/site"
	"zaehlwerk/app/source"
	"zaehlwerk/app/vault"
	"zaehlwerk/app/webhook"
	"zaehlwerk/app/webhook/receiver"
	"zaehlwerk/backup"
)

// Options are the app's ties to the world. The zero value is the real one.
type Options struct {
	Version string
	Log     *slog.Logger
	// Clock is the wall clock. Timers go by package time's monotonic one.
	Clock   func() time.Time
	Network outbound.Network
	// NoFolderEvents leaves folders to polling. A watcher would stop a fake clock.
	NoFolderEvents bool
}

// App is one instance on one data folder.
type App struct {
	Config config.Config
	DB     *db.DB
	Vault  *vault.Vault
	Site   *site.Site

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

	options    Options
	dispatcher *dispatch.Dispatcher
	// chores run once an hour, if the clock is set.
	chores []func(now time.Time) error
	// closers run in reverse at Close.
	closers []func() error

	working  sync.Mutex // held while the background work starts, stops or is suspended
	stopWork func()     // nil while it is stopped
}

// Open readies the data folder and keeps it to itself, as a server must.
func Open(cfg config.Config, options Options) (*App, error) { return open(cfg, options, true) }

// Attach opens the data folder for a command, beside a running server or without one.
func Attach(cfg config.Config, options Options) (*App, error) { return open(cfg, options, false) }

func open(cfg config.Config, options Options, exclusive bool) (*App, error) {
	a := &App{Config: cfg, options: options.orReal()}
	err := a.openData(exclusive)
	if err == nil {
		err = a.build()
	}
	if err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (o Options) orReal() Options {
	o.Version, o.Log = cmp.Or(o.Version, "dev"), cmp.Or(o.Log, slog.Default())
	if o.Clock == nil {
		o.Clock = time.Now
	}
	if o.Network.Dial == nil {
		o.Network = outbound.SystemNetwork()
	}
	return o
}

// build makes the parts, in the order in which a number passes them.
func (a *App) build() error {
	cfg, log := a.Config, a.options.Log
	a.Site = site.New(cfg.URL, cfg.Listen, cfg.TrustedProxies)
	a.Audit = audit.New(a.DB)
	a.Maintenance = maintenance.New(a.DB)
	a.dispatcher = dispatch.New(a.DB, log, maintenance.Refuse)
	a.Outbox = mail.NewOutbox(cfg.Mail, a.Vault, a.dispatcher, a.Site.Link, log)
	a.Accounts = account.New(a.DB, a.Outbox, cfg.Zone)
	client := a.newClient(cfg.Home.Guard)

	a.Counters = counter.New(a.DB, a.Accounts)
	a.Entries = entry.New(a.DB, a.Accounts, a.Counters, a.dispatcher)
	a.Places = approval.Sources(a.DB, cfg.Home)
	a.Sources = source.New(source.Parts{
		DB: a.DB, Vault: a.Vault, Accounts: a.Accounts, Counters: a.Counters, Approvals: a.Places, Client: client, Log: log,
		Instance: a.Site.Instance, Wait: cfg.Wait, Interval: cfg.PollInterval, WatchFolders: !a.options.NoFolderEvents,
	})
	a.Targets = approval.Targets(a.DB, cfg.Home, receiver.NeedsNaming())
	a.Webhooks = webhook.New(webhook.Parts{
		DB: a.DB, Vault: a.Vault, Accounts: a.Accounts, Targets: a.Targets, Client: client, Log: log,
		Rules: webhook.Rules{Wait: cfg.Wait, Spacing: cfg.Spacing, Ladder: cfg.Ladder},
	}, a.dispatcher)

	a.Accounts.OnZoneChange(a.Entries.ZoneChanged)
	a.Places.OnChange(a.Sources.ApprovalsChanged)
	a.Counters.OnChange(a.Webhooks.CountersChanged)
	a.Targets.OnChange(a.Webhooks.TargetsChanged)
	a.Maintenance.OnResume(a.dispatcher.Wake)
	a.Maintenance.OnResume(a.Sources.ReadAll)
	a.chores = append(a.chores, a.Accounts.Prune, a.Audit.Prune, a.Counters.Prune, a.Webhooks.Prune)
	if err := a.buildEvents(); err != nil {
		return err
	}
	return a.buildBackups()
}

func (a *App) newClient(guard outbound.Guard) *outbound.Client {
	client := outbound.NewClient(a.options.Network, guard, a.Config.Roots, a.options.Clock)
	a.closers = append(a.closers, func() error {
		client.Close()
		return nil
	})
	return client
}

// Close releases the data folder. Run must have returned.
func (a *App) Close() (err error) {
	for _, closer := range slices.Backward(a.closers) {
		err = errors.Join(err, closer())
	}
	a.closers = nil
	return err
}
