package db

import (
	"context"
	"errors"

	"modernc.org/sqlite"
)

// Replace gives the database the contents of source, in one transaction.
// Readers see the old contents or the new. SQLite prepares the kept statements
// again by itself.
//
// No id is handed out twice: source first takes over the id counters, so that
// an address from before cannot come to mean something else.
func (d *DB) Replace(source *DB) error {
	d.writing.Lock()
	defer d.writing.Unlock()
	if err := source.Write(func(tx *Tx) error { return raiseSequences(tx, d) }); err != nil {
		return err
	}
	err := d.conn.Raw(func(conn any) error {
		restore, err := conn.(restorer).NewRestore(address(source.path, ""))
		if err != nil {
			return err
		}
		const allPages = -1
		_, err = restore.Step(allPages)
		return errors.Join(err, restore.Finish())
	})
	// This gives back the log's room. If it fails, the log still holds what was committed.
	_, _ = d.conn.ExecContext(context.Background(), `PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}

type restorer interface {
	NewRestore(source string) (*sqlite.Backup, error)
}

func raiseSequences(tx *Tx, from Querier) error {
	type sequence struct {
		table string
		last  int64
	}
	return Each(from, func(s *sequence) []any { return []any{&s.table, &s.last} }, func(s sequence) error {
		n, err := tx.Count(`UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?`, s.last, s.table)
		if err != nil || n > 0 {
			return err
		}
		return tx.Exec(`INSERT INTO sqlite_sequence (name, seq) VALUES (?, ?)`, s.table, s.last)
	}, `SELECT name, seq FROM sqlite_sequence`)
}
