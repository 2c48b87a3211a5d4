package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	codes "modernc.org/sqlite/lib"

	"zaehlwerk/app/base/durable"
)

// errDamaged says that a file's contents contradict themselves.
var errDamaged = errors.New("the database is damaged")

// IsDamage reports whether err says that a file is not a sound database.
func IsDamage(err error) bool {
	return errors.Is(err, errDamaged) || resultCode(err) == codes.SQLITE_CORRUPT ||
		resultCode(err) == codes.SQLITE_NOTADB
}

// Damage returns nil until a check or any statement has found the file damaged.
// From then on every write is refused, as it would build on rows that may be
// wrong or missing. Reads go on as far as they can. Only [DB.Replace] ends that.
func (d *DB) Damage() *Trouble { return d.damage.Load() }

// OnDamage has fn called when damage is first found. fn must not block.
func (d *DB) OnDamage(fn func()) { d.onDamage.Store(&fn) }

func (d *DB) noteDamage(err error) error {
	if !errors.Is(err, errDamaged) {
		err = fmt.Errorf("%w: %w", errDamaged, err)
	}
	isFirst := d.damage.CompareAndSwap(nil, &Trouble{Since: d.Now(), Cause: Damaged, Detail: err})
	if listener := d.onDamage.Load(); isFirst && listener != nil {
		(*listener)()
	}
	return d.refuseIfDamaged()
}

func (d *DB) refuseIfDamaged() error {
	if damage := d.Damage(); damage != nil {
		return damage.refusal()
	}
	return nil
}

// CheckIntegrity reads the whole file, and fails with an error that [IsDamage]
// knows unless it is sound. Most damage raises no error in a query: its rows are simply missing.
func (d *DB) CheckIntegrity(ctx context.Context) error {
	if err := d.refuseIfDamaged(); err != nil {
		return err
	}
	// A connection of its own has no page in its cache that the file has lost since.
	pool, err := sql.Open("sqlite", address(d.path, writerPragmas+"&_pragma=query_only(1)"))
	if err != nil {
		return err
	}
	defer pool.Close() //nolint:errcheck // it has only read
	var verdict string
	err = pool.QueryRowContext(ctx, `SELECT CASE
		WHEN integrity_check != 'ok' THEN integrity_check
		ELSE coalesce((SELECT 'a row of ' || "table" || ' has lost its parent' FROM pragma_foreign_key_check), 'ok')
		END FROM pragma_integrity_check`).Scan(&verdict)
	if err == nil && verdict != "ok" {
		err = fmt.Errorf("%w: %s", errDamaged, verdict)
	}
	return d.noteRead(err)
}

// IsSound reports whether one table and its indexes are free of damage.
func (d *DB) IsSound(table string) bool {
	verdict, err := Value[string](d, `SELECT integrity_check FROM pragma_integrity_check(?)`, table)
	return err == nil && verdict == "ok"
}

// CopyFiles copies the database and its log into a folder, byte for byte, so that
// it works for a damaged one. Nothing may write meanwhile.
func (d *DB) CopyFiles(folder string) error {
	file, err := os.Open(d.path)
	if err != nil {
		return err
	}
	// Closing the file would drop this process's locks on it, so it stays open as long as the database.
	d.writing.Lock()
	d.copied = append(d.copied, file)
	d.writing.Unlock()
	target := filepath.Join(folder, filepath.Base(d.path))
	err = durable.Write(target, func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	})
	if err != nil {
		return err
	}
	if err := durable.Copy(d.path+"-wal", target+"-wal"); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
