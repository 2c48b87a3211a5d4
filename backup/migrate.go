package backup

import (
	"crypto/rand"
	"path/filepath"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/config"
)

// MigrateInstance does for the [InstanceFile] what the migrations do for the database, and runs just before them.
func MigrateInstance(cfg config.Config, old db.Querier) (err error) {
	own := loadInstance(cfg.Data)
	if own.ID == "" {
		// Format 1 had no such file, but its audit log tells which backups it wrote.
		// The lines before the last restore may be another instance's.
		own.ID = rand.Text()
		own.Written, err = db.All(old, db.Column[string], `SELECT subject FROM audit_log
			WHERE action = ? AND subject != '' AND id > (SELECT coalesce(max(id), 0) FROM audit_log WHERE action = ?)
			ORDER BY id`, string(actionCreated), string(actionRestored))
	}
	if err == nil && own.Folder == "" && len(own.Written) > 0 && cfg.Flags.BackupDir != "" {
		// Nor did it note where they went. That folder must be there from now on.
		own.Folder, err = filepath.Abs(cfg.BackupDir)
	}
	if err != nil {
		return err
	}
	return own.save(cfg.Data)
}
