package db

import (
	"context"
	"database/sql/driver"
	"embed"
	"fmt"
	"io/fs"
	"strconv"

	"modernc.org/sqlite"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// The nth file brings the schema from version n-1 to n. A released file never changes.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

func migrations() []string {
	names, _ := fs.Glob(migrationFiles, "migrations/*.sql") // the pattern is valid
	return names
}

// LatestVersion is the schema version that this program works with.
func LatestVersion() int { return len(migrations()) }

// Version returns the file's schema version, 0 for a new one. It fails for a
// file that a newer program has written.
func (d *DB) Version() (int, error) {
	version, err := Value[int](d, `SELECT user_version FROM pragma_user_version`)
	if err == nil && version > LatestVersion() {
		err = fault.New(fault.Conflict, "start.newer_database", d.path, strconv.Itoa(version),
			strconv.Itoa(LatestVersion()))
	}
	return version, err
}

// Migrate brings the schema to the latest version.
func (d *DB) Migrate() error { return d.MigrateTo(LatestVersion()) }

// MigrateTo brings the schema up to a version, in one transaction.
func (d *DB) MigrateTo(target int) error {
	version, err := d.Version()
	if err != nil || version >= target {
		return err
	}
	return d.Write(func(tx *Tx) error {
		for _, name := range migrations()[version:target] {
			script, err := migrationFiles.ReadFile(name)
			if err != nil {
				return err
			}
			if _, err := d.conn.ExecContext(context.Background(), string(script)); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		_, err := d.conn.ExecContext(context.Background(), "PRAGMA user_version = "+strconv.Itoa(target))
		if err != nil || version == 0 {
			return err
		}
		return tx.Scrub() // of what the migrations dropped, and what earlier versions left
	})
}

// Migrations need to spell texts as a search does, which SQL alone cannot.
func init() { // the driver takes functions only before the first connection
	sqlite.MustRegisterDeterministicScalarFunction("searchable", 1,
		func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			text, _ := args[0].(string)
			return input.Searchable(text), nil
		})
}
