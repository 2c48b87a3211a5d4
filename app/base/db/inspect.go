package db

import "strings"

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
