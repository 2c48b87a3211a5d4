// Package app builds Zählwerk from its parts and runs it. Tests start an [App]
// just as the command does.
//
// A number travels one way:
//
//	source ─┐             ┌─▶ webhook ─▶ receiver ─┐
//	        ├─▶ counter ──┤      ▲                 ├─▶ dispatch ─▶ outbound
//	entry ──┘             │   reminder             │
//	                      └─▶ alert ─▶ event ──────┘
//
// The arrows are data, not imports: [App.build] ties each part to its listeners.
package app

import (
	"cmp"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/config"
	"zaehlwerk/app/server"
	"zaehlwerk/app/transport/dispatch"
	"zaehlwerk/app/transport/outbound"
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
	server.Services
	Config config.Config
	Vault  *vault.Vault

	options    Options
	dispatcher *dispatch.Dispatcher
	chores     []chore
	// closers run in reverse at Close.
	closers []func() error

	working  sync.Mutex // held while the background work starts, stops or is suspended
	stopWork func()     // nil while it is stopped
	// haltedSince is set while the work should run and cannot be started.
	haltedSince atomic.Pointer[time.Time]
}

// Open readies the data folder and keeps it to itself, as a server must.
func Open(cfg config.Config, options Options) (*App, error) { return open(cfg, options, true) }

func open(cfg config.Config, options Options, exclusive bool) (*App, error) {
	a := &App{Config: cfg, options: options.orReal()}
	err := a.openData(exclusive)
	if db.IsDamage(err) {
		err = a.openDamaged()
	}
	if err != nil {
		return nil, errors.Join(err, a.Close())
	}
	a.build()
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

// Close releases the data folder. Run must have returned.
func (a *App) Close() (err error) {
	for _, closer := range slices.Backward(a.closers) {
		err = errors.Join(err, closer())
	}
	a.closers = nil
	return err
}
