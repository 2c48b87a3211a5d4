package app

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"zaehlwerk/app/base/durable"
	"zaehlwerk/app/config"
	"zaehlwerk/backup"
)

// Attach opens the data folder for a command that writes, beside a running server
// or without one. No restore runs until the app is closed.
func Attach(cfg config.Config, options Options) (*App, error) {
	if LacksDatabase(cfg) {
		return open(cfg, options, false)
	}
	release, err := backup.HoldOffRestores(cfg.Data)
	if err != nil {
		return nil, explainUnwritable(cfg, err)
	}
	return attachUntil(cfg, options, release)
}

// AttachToRead is [Attach] for a backup or an export. SQLite cannot open a database
// in a read-only folder, so they then work on a copy of it.
func AttachToRead(cfg config.Config, options Options) (*App, error) {
	if durable.Writable(cfg.Data) && durable.Writable(cfg.Database()) {
		return open(cfg, options, false)
	}
	scratch, err := durable.Scratch()
	if err != nil {
		return nil, err
	}
	remove := func() error { return os.RemoveAll(scratch) }
	err = copyFiles(scratch, cfg.Database(), cfg.Database()+"-wal", filepath.Join(cfg.Data, backup.InstanceFile))
	if err != nil {
		return nil, errors.Join(explainUnwritable(cfg, err), remove())
	}
	cfg.Data = scratch
	return attachUntil(cfg, options, remove)
}

// attachUntil opens the app for a command, and has cleanUp run once it is closed.
func attachUntil(cfg config.Config, options Options, cleanUp func() error) (*App, error) {
	a, err := open(cfg, options, false)
	if err != nil {
		return nil, errors.Join(err, cleanUp())
	}
	a.closers = slices.Insert(a.closers, 0, cleanUp)
	return a, nil
}
