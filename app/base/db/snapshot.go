package db

import (
	"context"
	"database/sql"
	"errors"
	"os"
)

// Snapshot writes a consistent, compact copy to a new file, while writes go on.
func (d *DB) Snapshot(ctx context.Context, path string) error {
	if err := os.WriteFile(path, nil, 0o600); err != nil { // SQLite would create it readable by all
		return err
	}
	// A connection of its own keeps the readers free, and those may not write a copy.
	pool, err := sql.Open("sqlite", address(d.path, writerPragmas))
	if err != nil {
		return err
	}
	_, err = pool.ExecContext(ctx, `VACUUM INTO ?`, address(path, ""))
	return errors.Join(d.noteRead(err), pool.Close())
}

// View lets fn read one state of the database, for as long as it takes. It
// holds up neither writers nor other readers.
func (d *DB) View(ctx context.Context, fn func(Querier) error) error {
	pool, err := sql.Open("sqlite", address(d.path, readerPragmas))
	if err != nil {
		return err
	}
	tx, err := pool.BeginTx(ctx, nil)
	if err != nil {
		return errors.Join(d.noteRead(err), pool.Close())
	}
	err = fn(&view{statements{prepare: tx.PrepareContext}, d})
	_ = tx.Rollback() // nothing was written; this closes the statements
	return errors.Join(err, pool.Close())
}

type view struct {
	statements
	db *DB
}

func (v *view) database() *DB { return v.db }

func (v *view) statement(query string) (*sql.Stmt, error) { return v.get(query) }
