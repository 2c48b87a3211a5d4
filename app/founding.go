package app

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"zaehlwerk/app/base/durable"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/config"
	"zaehlwerk/backup"
)

// foundingMark lies in the data folder while its key and database are made. A
// crash in between leaves what would otherwise look like a lost database.
func foundingMark(cfg config.Config) string { return filepath.Join(cfg.Data, "founding") }

func markFounding(cfg config.Config) error {
	return durable.Write(foundingMark(cfg), func(io.Writer) error { return nil })
}

// LacksDatabase reports whether the database file is missing or has no bytes.
func LacksDatabase(cfg config.Config) bool {
	info, err := os.Stat(cfg.Database())
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0
}

// RefuseIfUsed fails if a data folder that lacks its database must have had
// one, because the key has been in use. A key that an admin provides for a
// first start has not.
func RefuseIfUsed(cfg config.Config) error {
	if !exists(cfg.KeyFile) || exists(foundingMark(cfg)) {
		return nil
	}
	if exists(cfg.Database()) || exists(filepath.Join(cfg.Data, backup.InstanceFile)) || vault.WasSaved(cfg.KeyFile) {
		return fault.New(fault.Conflict, "start.database_lost", cfg.Database(), cfg.KeyFile, cfg.BackupDir)
	}
	return nil
}

// beginFounding readies a data folder for its first database.
func beginFounding(cfg config.Config) error {
	if err := RefuseIfUsed(cfg); err != nil {
		return err
	}
	if !exists(foundingMark(cfg)) {
		if err := markFounding(cfg); err != nil {
			return explainUnwritable(cfg, err)
		}
	}
	// The backups of an instance that was here before are not the new one's to prune.
	if err := os.RemoveAll(filepath.Join(cfg.Data, backup.InstanceFile)); err != nil {
		return explainUnwritable(cfg, err)
	}
	if exists(cfg.KeyFile) {
		return nil
	}
	// The key comes first, so that no crash leaves a database without one.
	key, err := vault.NewKey()
	if err != nil {
		return err
	}
	return explainUnwritable(cfg, key.Save(cfg.KeyFile))
}

// finishFounding notes that the data folder has a database.
func finishFounding(cfg config.Config) error {
	if err := os.RemoveAll(foundingMark(cfg)); err != nil {
		return err
	}
	return backup.Register(cfg.Data)
}
