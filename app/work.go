package app

import (
	"context"
	"errors"
	"sync"
	"time"

	"zaehlwerk/app/base/calendar"
)

// startWork starts delivery, source reads and housekeeping. The caller holds a.working.
func (a *App) startWork() error {
	a.logFailure(a.Backups.NoteSettings())
	stopSources, err := a.Sources.Start()
	if err != nil {
		return err
	}
	stopDispatcher := a.dispatcher.Start()
	ctx, cancel := context.WithCancel(context.Background())
	var housekeeping sync.WaitGroup
	housekeeping.Go(func() { a.keepHouse(ctx) })
	a.stopWork = func() {
		a.stopWork = nil
		cancel()
		housekeeping.Go(stopSources)
		stopDispatcher()
		housekeeping.Wait()
		a.logFailure(a.Accounts.SaveKeyUse())
	}
	return nil
}

// Suspend runs fn while no background work does. The work then starts afresh
// from the database, as after a restart.
func (a *App) Suspend(fn func() error) error {
	a.working.Lock()
	defer a.working.Unlock()
	if a.stopWork == nil {
		return fn()
	}
	a.stopWork()
	return errors.Join(fn(), a.startWork())
}

func (a *App) keepHouse(ctx context.Context) {
	hourly := time.NewTicker(time.Hour)
	defer hourly.Stop()
	for {
		a.logFailure(a.Vault.Refresh(ctx))
		a.logFailure(a.Accounts.SaveKeyUse())
		for _, chore := range a.chores {
			if now := a.DB.Now(); calendar.Plausible(now) && ctx.Err() == nil {
				a.logFailure(chore(ctx, now))
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-hourly.C:
		}
	}
}

func (a *App) logFailure(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		a.options.Log.Error("housekeeping failed", "error", err)
	}
}
