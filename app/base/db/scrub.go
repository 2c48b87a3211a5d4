package db

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

const scrubDue = "scrub_due"

// Scrub has the files written anew before the write returns, so that no byte of
// what it removed stays in them. SQLite zeroes a deleted row, but not the copies
// that the log and earlier moves between pages have left.
//
// That takes as long as copying the database, so it is for rare deletions. If it
// fails, the write holds and [DB.FinishScrub] makes up for it.
func (tx *Tx) Scrub() error {
	tx.AfterCommit(func() { _ = tx.db.FinishScrub() }) // it stays due
	return SetState(tx, scrubDue, true)
}

// FinishScrub does a scrub that is still due, as after a crash or on a full disk.
func (d *DB) FinishScrub() error {
	due, err := State[bool](d, scrubDue)
	if err != nil || !due {
		return err
	}
	d.writing.Lock()
	defer d.writing.Unlock()
	if err := d.refuse(); err != nil {
		return err
	}
	if err := d.vacuum(); err != nil {
		return fmt.Errorf("rewrite the database: %w", err)
	}
	if err := d.emptyLog(); err != nil {
		return fmt.Errorf("empty the database's log: %w", err)
	}
	_, err = d.conn.ExecContext(context.Background(), `DELETE FROM state WHERE name = ?`, scrubDue)
	return err
}

// vacuum makes its copy beside the database: memory would not hold a large one.
func (d *DB) vacuum() error {
	folder := strings.ReplaceAll(filepath.Dir(d.path), "'", "''")
	_, err := d.conn.ExecContext(context.Background(),
		`PRAGMA temp_store_directory = '`+folder+`'; PRAGMA temp_store = FILE; VACUUM`)
	_, resetErr := d.conn.ExecContext(context.Background(), `PRAGMA temp_store = MEMORY`)
	return errors.Join(err, resetErr)
}

func (d *DB) emptyLog() error {
	var busy bool
	var frames, moved int
	row := d.conn.QueryRowContext(context.Background(), `PRAGMA wal_checkpoint(TRUNCATE)`)
	if err := row.Scan(&busy, &frames, &moved); err != nil {
		return err
	}
	if busy {
		return errors.New("a backup or an export still reads it")
	}
	return nil
}
