package db

import (
	"context"
	"errors"
	"os"

	"modernc.org/sqlite"

	"zaehlwerk/app/base/durable"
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
	if err := raiseSequences(source, d); err != nil {
		return err
	}
	replace := d.replacePages
	if d.conn == nil {
		replace = d.replaceFile
	}
	if err := replace(source); err != nil {
		return err
	}
	d.damage.Store(nil)
	d.changes.send()
	return nil
}

func (d *DB) replacePages(source *DB) error {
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

// replaceFile is for a file that SQLite cannot open, and that no connection therefore holds.
func (d *DB) replaceFile(source *DB) error {
	fresh := source.path + ".compact"
	if err := source.Snapshot(context.Background(), fresh); err != nil {
		return err
	}
	// The old log must go first, or SQLite would apply it to the new file.
	if err := errors.Join(os.RemoveAll(d.path+"-wal"), os.RemoveAll(d.path+"-shm")); err != nil {
		return err
	}
	if err := durable.Copy(fresh, d.path); err != nil {
		return err
	}
	return d.connect()
}

type restorer interface {
	NewRestore(source string) (*sqlite.Backup, error)
}

func raiseSequences(in, from *DB) error {
	type sequence struct {
		table string
		last  int64
	}
	sequences, err := All(from, func(s *sequence) []any { return []any{&s.table, &s.last} },
		`SELECT name, seq FROM sqlite_sequence`)
	if err != nil && !IsDamage(err) { // counters that are lost must not stop the restore
		return err
	}
	return in.Write(func(tx *Tx) error {
		for _, s := range sequences {
			n, err := tx.Count(`UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?`, s.last, s.table)
			if err == nil && n == 0 {
				err = tx.Exec(`INSERT INTO sqlite_sequence (name, seq) VALUES (?, ?)`, s.table, s.last)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
