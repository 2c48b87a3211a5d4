package app

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
)

// restartEvery paces the tries to start work that a restore has left stopped.
const restartEvery = 10 * time.Second

// startWork starts the background work. The caller holds a.working.
func (a *App) startWork() error {
	if a.DB.Damage() == nil {
		if err := a.startUsualWork(); !db.IsDamage(err) {
			return err
		}
	}
	a.awaitRestore(a.DB.Damage())
	return nil
}

// startUsualWork starts source reads, delivery and housekeeping.
func (a *App) startUsualWork() error {
	a.Accounts.EndRescue()
	a.logFailure("note the settings", a.Backups.NoteSettings())
	a.logFailure("remove temporary files", a.Backups.Sweep()) // before a backup holds the folder
	stale, err := a.Backups.NumbersAreStale()
	if err != nil {
		return fmt.Errorf("look for a restore: %w", err)
	}
	if err := a.Webhooks.EndNotedDevices(); err != nil {
		return fmt.Errorf("end the devices that were signed out: %w", err)
	}
	stopSources, err := a.Sources.Start()
	if err != nil {
		return fmt.Errorf("start the sources: %w", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	if stale {
		running.Go(func() { a.deliverAfterReads(ctx, &running) })
	} else {
		a.startDelivery(ctx, &running)
	}
	running.Go(func() { a.keepHouse(ctx) })
	a.stopWork = func() {
		a.stopWork = nil
		cancel()
		stopSources()
		running.Wait()
		a.logFailure("save the keys' last use", a.Accounts.SaveKeyUse())
	}
	return nil
}

// startDelivery starts all that sends, until ctx ends.
func (a *App) startDelivery(ctx context.Context, running *sync.WaitGroup) {
	leaveBrokers := a.Webhooks.ConnectBrokers()
	stop := a.dispatcher.Start()
	running.Go(func() {
		<-ctx.Done()
		stop()
		leaveBrokers() // only now, as the last attempts need their connections
	})
}

// deliverAfterReads keeps a restored backup's numbers from going out.
func (a *App) deliverAfterReads(ctx context.Context, running *sync.WaitGroup) {
	a.Sources.AwaitFirstReads(ctx)
	if ctx.Err() != nil {
		return
	}
	a.logFailure("note that the sources were read", a.Backups.SourcesWereRead())
	a.startDelivery(ctx, running)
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
	defer a.resumeWork()
	return fn()
}

// resumeWork is startWork for a server that is up: it tries until it succeeds,
// and the health route tells meanwhile. The caller holds a.working.
func (a *App) resumeWork() {
	err := a.startWork()
	if err == nil {
		a.haltedSince.Store(nil)
		return
	}
	if a.haltedSince.Load() == nil {
		a.haltedSince.Store(new(a.DB.Now()))
		a.options.Log.Error("work could not start again, and will be tried until it does", "error", err)
	}
	wanted := true
	retry := time.AfterFunc(restartEvery, func() {
		a.working.Lock()
		defer a.working.Unlock()
		if wanted {
			a.resumeWork()
		}
	})
	a.stopWork = func() {
		a.stopWork, wanted = nil, false
		retry.Stop()
	}
}

// stalled returns since when delivery stands still, or the zero time.
func (a *App) stalled() time.Time {
	if since := a.haltedSince.Load(); since != nil {
		return *since
	}
	return a.dispatcher.Stalled()
}

// chore runs once an hour, if the clock is set. step names it in the log.
type chore struct {
	step string
	run  func(ctx context.Context, now time.Time) error
}

func (a *App) hourly(step string, run func(context.Context, time.Time) error) {
	a.chores = append(a.chores, chore{step, run})
}

func (a *App) keepHouse(ctx context.Context) {
	hourly := time.NewTicker(time.Hour)
	defer hourly.Stop()
	for {
		a.logFailure("open the secrets", a.Vault.Refresh(ctx))
		a.logFailure("save the keys' last use", a.Accounts.SaveKeyUse())
		for _, chore := range a.chores {
			now := a.DB.Now()
			if calendar.Plausible(now) && ctx.Err() == nil {
				a.logFailure(chore.step, chore.run(ctx, now))
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-hourly.C:
		}
	}
}

func (a *App) logFailure(step string, err error) {
	if err != nil && !errors.Is(err, context.Canceled) && !db.IsDamage(err) { // damage has a line of its own
		a.options.Log.Error("housekeeping failed", "step", step, "error", err)
	}
}
