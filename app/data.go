package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/config"
	"zaehlwerk/backup"
)

// lockPatience outlasts a command that holds the folder to migrate it.
const lockPatience = time.Second

// Lock takes the data folder for this process alone, and creates it if need be.
// While a server runs on it, Lock fails with a fault of kind Conflict.
func Lock(cfg config.Config) (unlock func() error, err error) {
	if err := os.MkdirAll(cfg.Data, 0o700); err != nil {
		return nil, explainUnwritable(cfg, err)
	}
	lock := flock.New(filepath.Join(cfg.Data, "lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.Conflict, "start.running", cfg.Data)
	}
	if err != nil {
		return nil, explainUnwritable(cfg, err)
	}
	return lock.Unlock, nil
}

// openData opens database and key. Only the holder of the lock creates or migrates them.
func (a *App) openData(exclusive bool) error {
	if !exclusive {
		return a.attachData()
	}
	unlock, err := Lock(a.Config)
	if err != nil {
		return err
	}
	a.closers = append(a.closers, unlock)
	return a.openAndMigrate()
}

// attachData takes the lock only if the data must be created or migrated, and only for that.
func (a *App) attachData() error {
	current, err := a.openCurrent()
	if err != nil || current {
		return err
	}
	unlock, err := Lock(a.Config)
	if err == nil {
		return errors.Join(a.openAndMigrate(), unlock())
	}
	if !fault.Is(err, fault.Conflict) {
		return err
	}
	current, err = a.openCurrent() // a server may just have been starting
	if err != nil || current {
		return err
	}
	return fault.New(fault.Conflict, "start.older_server", a.Config.Data)
}

// openCurrent opens the data if it exists and needs no migration.
func (a *App) openCurrent() (bool, error) {
	if LacksDatabase(a.Config) {
		return false, nil
	}
	version, err := a.openDatabase()
	if db.IsDamage(err) {
		return false, err // it stays open
	}
	if err != nil || version < db.LatestVersion() {
		return false, errors.Join(err, a.Close())
	}
	return true, a.openVault()
}

func (a *App) openAndMigrate() error {
	if LacksDatabase(a.Config) { // SQLite would make one, and drop the lost one's log
		if err := beginFounding(a.Config); err != nil {
			return err
		}
	}
	version, err := a.openDatabase()
	if err != nil {
		return err
	}
	if version == 0 {
		err = beginFounding(a.Config)
	} else {
		err = a.openVault() // a wrong key must stop the start before anything is changed
	}
	if err != nil {
		return err
	}
	if err := a.migrate(version); err != nil {
		return err
	}
	if err := a.openVault(); err != nil {
		return err
	}
	if err := a.Vault.SealMigrated(); err != nil {
		return err
	}
	return explainUnwritable(a.Config, finishFounding(a.Config))
}

// migrate brings the data folder from a version to the latest.
func (a *App) migrate(from int) error {
	if 0 < from && from < db.LatestVersion() {
		if err := backup.MigrateInstance(a.Config, a.DB); err != nil {
			return explainUnwritable(a.Config, err)
		}
	}
	return a.DB.Migrate()
}

// openDatabase opens and checks the database. A damaged one is left open, with an error that [db.IsDamage] knows.
func (a *App) openDatabase() (version int, err error) {
	const readWrite = 6
	if err := syscall.Access(a.Config.Database(), readWrite); err != nil && exists(a.Config.Database()) {
		return 0, explainUnwritable(a.Config, err) // SQLite would open it read-only and say nothing
	}
	a.DB, err = db.Open(a.Config.Database(), a.options.Clock)
	if err != nil {
		return 0, explainUnwritable(a.Config, err)
	}
	a.closers = append(a.closers, a.DB.Close)
	version, err = a.DB.Version()
	if err != nil {
		return version, err
	}
	return version, explainUnwritable(a.Config, a.DB.CheckIntegrity(context.Background()))
}

func (a *App) openVault() error {
	key, err := vault.ReadKey(a.Config.KeyFile)
	if err != nil {
		return explainUnwritable(a.Config, err)
	}
	a.Vault = vault.New(a.DB, key)
	err = a.Vault.Check()
	if errors.Is(err, vault.ErrWrongKey) {
		return fault.New(fault.Invalid, "start.key_wrong", a.Config.KeyFile)
	}
	return err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func explainUnwritable(cfg config.Config, err error) error {
	if errors.Is(err, syscall.ENOSPC) || db.IsFull(err) {
		return fault.New(fault.Unavailable, "start.disk_full", cfg.Data)
	}
	if errors.Is(err, syscall.EROFS) {
		return fault.New(fault.Forbidden, "start.read_only", cfg.Data)
	}
	if db.IsReadOnly(err) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) {
		owner := strconv.Itoa(os.Getuid()) + ":" + strconv.Itoa(os.Getgid())
		return fault.New(fault.Forbidden, "start.unwritable", cfg.Data, err.Error(), owner)
	}
	return err
}
