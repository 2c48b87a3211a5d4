package app

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/durable"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/config"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/backup"
)

// Stopped is a data folder that no server runs on. It does what must work even
// when the instance cannot start.
type Stopped struct {
	cfg     config.Config
	options Options
}

// WhileStopped keeps servers off the data folder while fn runs. It refuses if one is on it.
func WhileStopped(cfg config.Config, options Options, fn func(Stopped) error) error {
	unlock, err := Lock(cfg)
	if fault.Is(err, fault.Conflict) {
		return fault.New(fault.Conflict, "backup.server_running", cfg.Data)
	} else if err != nil {
		return err
	}
	return errors.Join(fn(Stopped{cfg, options.orReal()}), unlock())
}

// errUnusable stands for any reason why an instance's files cannot be opened.
var errUnusable = errors.New("the instance cannot start")

// with builds the app for fn. open is how its data is opened.
func (s Stopped) with(open, fn func(*App) error) error {
	a := &App{Config: s.cfg, options: s.options}
	err := open(a)
	if err == nil {
		a.build()
		err = fn(a)
	}
	return errors.Join(err, a.Close())
}

// ChangeKey changes the instance key. With lost, a key that is missing or
// wrong is given up along with its secrets, whose number it returns.
func (s Stopped) ChangeKey(lost bool) (givenUp int, err error) {
	open := (*App).openAndMigrate
	if lost {
		open = s.openWithAnyKey
	}
	err = s.with(open, func(a *App) error {
		err := a.Vault.Check()
		if err == nil { // if it was thought lost, it was not
			return a.Backups.ChangeKey(audit.CommandLine)
		}
		if !errors.Is(err, vault.ErrWrongKey) {
			return err
		}
		if err := a.Backups.GiveUpSecrets(audit.CommandLine); err != nil {
			return err
		}
		givenUp, err = a.Backups.LostSecrets()
		return err
	})
	return givenUp, err
}

func (s Stopped) openWithAnyKey(a *App) error {
	version, err := a.openDatabase()
	if err != nil {
		return err
	}
	key, err := s.anyKey()
	if err != nil {
		return err
	}
	a.Vault = vault.New(a.DB, key)
	if err := a.migrate(version); err != nil {
		return err
	}
	return a.Vault.SealMigrated()
}

// anyKey returns the key in the key file, whichever it is: the file may be
// another's, or read-only. If it holds none, it is set aside and gets a new one.
func (s Stopped) anyKey() (vault.Key, error) {
	key, err := vault.ReadKey(s.cfg.KeyFile)
	switch {
	case fault.Is(err, fault.Invalid):
		if err := os.Rename(s.cfg.KeyFile, s.cfg.KeyFile+".unreadable"); err != nil {
			return nil, err
		}
	case !fault.Is(err, fault.NotFound):
		return key, explainUnwritable(s.cfg, err)
	}
	key, err = vault.NewKey()
	if err != nil {
		return nil, err
	}
	return key, explainUnwritable(s.cfg, key.Save(s.cfg.KeyFile))
}

// Unpack is [backup.Unpack], with a preview that compares the backup with what is here.
func (s Stopped) Unpack(ctx context.Context, r io.Reader, secret backup.Secret) (*backup.Unpacked, error) {
	unpacked, err := backup.Unpack(ctx, s.cfg, r, secret)
	if err != nil {
		return nil, err
	}
	if err := s.readOld(unpacked.Compare); err != nil {
		s.options.Log.Warn("the preview cannot compare the backup with the database here", "error", err)
	}
	return unpacked, nil
}

// readOld lets fn read a migrated copy of the database, if there is one. That
// needs no key, and leaves files that may be the last of their kind as they are.
func (s Stopped) readOld(fn func(db.Querier) error) error {
	if LacksDatabase(s.cfg) {
		return nil
	}
	folder, err := os.MkdirTemp(s.cfg.Data, backup.TemporaryPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // the server sweeps it up otherwise
	if err := copyFiles(folder, s.cfg.Database(), s.cfg.Database()+"-wal"); err != nil {
		return err
	}
	old, err := db.Open(filepath.Join(folder, filepath.Base(s.cfg.Database())), s.options.Clock)
	if err != nil {
		return err
	}
	defer old.Close() //nolint:errcheck // it is discarded
	err = old.Migrate()
	if err != nil && !fault.Is(err, fault.Conflict) { // a newer one may still answer
		return err
	}
	return fn(old)
}

// Restore puts an unpacked backup in place, and returns where the old data is
// kept. That is a safety copy, or a folder with the files as they were if they
// are damaged, from a newer version or without their key.
func (s Stopped) Restore(ctx context.Context, unpacked *backup.Unpacked, how backup.Choices) (kept string, err error) {
	restore := func(a *App) (err error) {
		kept, err = a.Backups.Restore(ctx, audit.CommandLine, unpacked, how)
		return err
	}
	err = s.with(openIfUsable, restore)
	if !errors.Is(err, errUnusable) {
		return kept, err
	}
	// The backup goes into a new instance beside the old, whose database then takes the old one's name.
	beside := s
	beside.cfg.Data, err = os.MkdirTemp(s.cfg.Data, backup.TemporaryPrefix)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(beside.cfg.Data) //nolint:errcheck // the server sweeps it up otherwise
	if _, err := s.anyKey(); err != nil {
		return "", err
	}
	if err := beside.with(s.foundSuccessor, restore); err != nil {
		return "", err
	}
	return s.swapDatabase(beside.cfg.Database())
}

// foundSuccessor makes an empty instance with what a restore keeps of the old
// one, as far as that can still be read.
func (s Stopped) foundSuccessor(a *App) error {
	if err := markFounding(a.Config); err != nil { // its key has been in use, and is meant to be
		return err
	}
	if err := a.openAndMigrate(); err != nil {
		return err
	}
	err := s.readOld(func(old db.Querier) error {
		return a.DB.Write(func(tx *db.Tx) error { return backup.CarryOver(old, tx, s.options.Log) })
	})
	if err != nil {
		s.options.Log.Warn("the old database cannot be read, so API keys that were revoked in it return", "error", err)
	}
	return nil
}

func openIfUsable(a *App) error {
	if LacksDatabase(a.Config) {
		return errUnusable
	}
	err := a.openAndMigrate()
	newer, keyless := fault.Is(err, fault.Conflict), fault.Is(err, fault.NotFound) || fault.Is(err, fault.Invalid)
	if newer || keyless || db.IsDamage(err) {
		return errUnusable
	}
	return err
}

// swapDatabase copies the old database aside and renames the new one over it.
// The old one's log must go first, or SQLite would apply it to the new.
func (s Stopped) swapDatabase(restored string) (kept string, err error) {
	if exists(restored + "-wal") {
		return "", fault.New(fault.Unavailable, "error.disk_full") // closing could not move the log into the file
	}
	old := s.cfg.Database()
	if exists(old) {
		s.options.Log.Debug("restore: keeping the old files")
		kept, err = backup.KeepFiles(s.cfg, s.options.Clock(), func(folder string) error {
			return copyFiles(folder, old, old+"-wal")
		})
		if err != nil {
			return "", err
		}
	}
	s.options.Log.Debug("restore: renaming the database")
	if err := errors.Join(os.RemoveAll(old+"-wal"), os.RemoveAll(old+"-shm")); err != nil {
		return "", err
	}
	if err := durable.Rename(restored, old); err != nil {
		return "", err
	}
	s.options.Log.Debug("restore: renamed")
	return kept, nil
}

// copyFiles copies those of the files that exist into a folder.
func copyFiles(folder string, paths ...string) error {
	for _, path := range paths {
		if !exists(path) {
			continue
		}
		if err := durable.Copy(path, filepath.Join(folder, filepath.Base(path))); err != nil {
			return err
		}
	}
	return nil
}
