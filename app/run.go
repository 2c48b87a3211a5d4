package app

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/net/netutil"

	"zaehlwerk/app/base/i18n"
)

// shutdownLimit leaves time to close the database within 6 s of a signal.
const shutdownLimit = 5300 * time.Millisecond

// Run serves on the listener and does the background work until ctx ends.
func (a *App) Run(ctx context.Context, listener net.Listener) error {
	a.Site.Listen = listener.Addr().String()
	server := a.newServer()
	a.watchForDamage()
	a.working.Lock()
	err := a.announce()
	if err == nil {
		err = a.startWork()
	}
	a.working.Unlock()
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(netutil.LimitListener(listener, maxConnections)) }()
	select {
	case <-ctx.Done():
	case err = <-failed:
	}
	a.shutDown(server)
	return err
}

// shutDown lets requests and attempts in flight end, side by side.
func (a *App) shutDown(server *http.Server) {
	var stopping sync.WaitGroup
	stopping.Go(func() {
		a.working.Lock()
		defer a.working.Unlock()
		if a.stopWork != nil {
			a.stopWork()
		}
	})
	ctx, cancel := context.WithTimeout(context.Background(), shutdownLimit)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		_ = server.Close() // it only reports on the listener, which is closed
	}
	stopping.Wait()
	a.options.Log.Info("stopped")
}

func (a *App) announce() error {
	log := a.options.Log
	address, reachable := a.Site.Public("/")
	log.Info("Zählwerk is running", "version", a.options.Version, "listen", a.Site.Listen, "url", address)
	if disk := a.Backups.HeldDisk(); disk != "" {
		log.Warn(i18n.M("backup.disk_held", disk).In(i18n.English))
	}
	empty, err := a.Accounts.Empty()
	if a.DB.Damage() != nil {
		return nil
	}
	if err != nil || !empty {
		return err
	}
	link, _ := a.Site.Public(a.Accounts.NewSetupLink())
	log.Info("no account yet: open this one-time link to create the first admin or to restore a backup", "link", link)
	if !reachable {
		log.Info("from another device, put this machine's name into the link; " +
			"that takes ZAEHLWERK_LISTEN=:8420 or a proxy, and ZAEHLWERK_URL fixes the address")
	}
	return nil
}
