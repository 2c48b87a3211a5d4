package db

import (
	"errors"
	"strings"

	codes "modernc.org/sqlite/lib"
)

// errDamaged says that a file's contents contradict themselves.
var errDamaged = errors.New("the database is damaged")

// IsDamage reports whether err says that a file is not a sound database.
func IsDamage(err error) bool {
	return errors.Is(err, errDamaged) || resultCode(err) == codes.SQLITE_CORRUPT ||
		resultCode(err) == codes.SQLITE_NOTADB
}

// Schema returns the definition of each table, index, trigger and view, under
// a name such as "table users". It runs none of them, so it suits a file from outside.
func (d *DB) Schema() (map[string]string, error) {
	type object struct{ name, definition string }
	schema := map[string]string{}
	err := Each(d, func(o *object) []any { return []any{&o.name, &o.definition} }, func(o object) error {
		schema[o.name] = strings.Join(strings.Fields(o.definition), " ")
		return nil
	}, `SELECT type || ' ' || name, coalesce(sql, '') FROM sqlite_schema
		WHERE NOT (type = 'table' AND name IN ('sqlite_stat1', 'sqlite_stat4'))`) // what ANALYZE leaves
	if err != nil {
		return nil, err
	}
	schema["page size"], err = Value[string](d, `PRAGMA page_size`)
	return schema, err
}

// CheckIntegrity reads the whole file, and fails with an error that [IsDamage] knows unless it is sound.
func (d *DB) CheckIntegrity() error {
	verdict, err := Value[string](d, `PRAGMA integrity_check(1)`)
	if err != nil {
		return err
	}
	orphans, err := Value[bool](d, `SELECT EXISTS (SELECT 1 FROM pragma_foreign_key_check)`)
	if verdict != "ok" || orphans {
		return errDamaged
	}
	return err
}
