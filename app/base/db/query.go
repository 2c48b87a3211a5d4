package db

import (
	"context"
	"database/sql"
	"errors"

	"zaehlwerk/app/base/fault"
)

// Querier reads: a [DB] from its pool, a [Tx] with its own changes in view.
type Querier interface {
	statement(query string) (*sql.Stmt, error)
	database() *DB
}

func (d *DB) database() *DB  { return d }
func (tx *Tx) database() *DB { return tx.db }

func (d *DB) statement(query string) (*sql.Stmt, error)  { return d.reads.get(query) }
func (tx *Tx) statement(query string) (*sql.Stmt, error) { return tx.db.writes.get(query) }

// Fields lists where the columns of a row go, in their order.
type Fields[T any] func(*T) []any

// Each calls visit for every row, for results too long to hold. visit must not query.
func Each[T any](q Querier, fields Fields[T], visit func(T) error, query string, args ...any) error {
	var row, blank T
	return scanEach(q, query, args, fields(&row), func() error {
		scanned := row
		row = blank
		return visit(scanned)
	})
}

// scanEach scans each row into targets and calls visit. It has no type parameter, so the binary holds it only once.
func scanEach(q Querier, query string, args, targets []any, visit func() error) (err error) {
	failed := q.database().noteRead
	stmt, err := q.statement(query)
	if err != nil {
		return failed(err)
	}
	rows, err := stmt.Query(bind(args)...)
	if err != nil {
		return failed(err)
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return failed(err)
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return failed(rows.Err())
}

// All returns every row.
func All[T any](q Querier, fields Fields[T], query string, args ...any) ([]T, error) {
	var all []T
	err := Each(q, fields, func(row T) error {
		all = append(all, row)
		return nil
	}, query, args...)
	return all, err
}

// Find returns the first row and whether there was one.
func Find[T any](q Querier, fields Fields[T], query string, args ...any) (row T, found bool, err error) {
	all, err := All(q, fields, query, args...)
	if err != nil || len(all) == 0 {
		return row, false, err
	}
	return all[0], true, nil
}

// One returns the first row, or [fault.ErrNotFound].
func One[T any](q Querier, fields Fields[T], query string, args ...any) (T, error) {
	return First(All(q, fields, query, args...))
}

// First is [One] for rows that are already loaded.
func First[T any](rows []T, err error) (row T, _ error) {
	switch {
	case err != nil:
		return row, err
	case len(rows) == 0:
		return row, fault.ErrNotFound
	}
	return rows[0], nil
}

// Column is the [Fields] of a query with a single column.
func Column[T any](value *T) []any { return []any{scanner(value)} }

// Value returns the single column of the first row, or [fault.ErrNotFound].
func Value[T any](q Querier, query string, args ...any) (T, error) {
	return One(q, Column[T], query, args...)
}

// Prune repeats a DELETE, whose last parameter must be the LIMIT of its rows,
// until none is left or ctx ends. Other writes get their turn between the batches.
func (d *DB) Prune(ctx context.Context, query string, args ...any) error {
	const batch = 500
	args = append(args, batch)
	for ctx.Err() == nil {
		n, err := WriteAndReturn(d, func(tx *Tx) (int, error) { return tx.Count(query, args...) })
		if err != nil || n < batch {
			return err
		}
	}
	return ctx.Err()
}
