// Package db opens the SQLite database, migrates it and runs transactions.
//
// All writes go through [DB.Write] to one connection, and writes that arrive
// together share one commit. Reads use a small pool, or the [Tx] they belong
// to. Each domain package keeps its own SQL. No query uses SQL's "now": every
// time comes from [Tx.Now] or [DB.Now].
package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	_ "modernc.org/sqlite" // the driver

	"zaehlwerk/app/base/memory"
)

const (
	readers = 3
	pragmas = "_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=foreign_keys(1)" +
		"&_pragma=synchronous(FULL)&_pragma=journal_size_limit(16777216)&_pragma=secure_delete(ON)"
	// Temporary tables stay in memory, since a scratch image has no /tmp.
	writerPragmas = pragmas + "&_pragma=temp_store(MEMORY)"
	readerPragmas = writerPragmas + "&_pragma=query_only(1)&_pragma=cache_size(-512)"
)

// DB is an open database.
type DB struct {
	path  string
	clock func() time.Time

	readPool *sql.DB
	reads    statements

	writePool *sql.DB
	writing   sync.Mutex // held by whoever uses conn
	conn      *sql.Conn  // nil if the file is too damaged to be opened
	writes    statements
	refusal   error      // see Freeze
	copied    []*os.File // see CopyFiles
	queue     chan *write
	closing   chan struct{}
	closed    chan struct{}

	jumps   jumpWatch
	changes broadcast

	trouble, damage atomic.Pointer[Trouble]
	onDamage        atomic.Pointer[func()]
}

// Open opens or creates the database file. It does not migrate it.
// clock is the wall clock. A damaged file opens too, so that it can be replaced.
func Open(path string, clock func() time.Time) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// SQLite would create the file readable by all. An existing file is left
	// unopened, as closing it would drop this process's locks on it.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_ = file.Close() // nothing was written
	} else if !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	d := &DB{
		path: path, clock: clock,
		queue: make(chan *write), closing: make(chan struct{}), closed: make(chan struct{}),
	}
	d.writePool, err = sql.Open("sqlite", address(path, writerPragmas))
	if err != nil {
		return nil, err
	}
	if err := d.noteRead(d.connect()); err != nil && !IsDamage(err) {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), d.writePool.Close())
	}
	d.readPool, err = sql.Open("sqlite", address(path, readerPragmas))
	if err != nil {
		return nil, errors.Join(err, d.closeWriter())
	}
	d.readPool.SetMaxOpenConns(readers)
	d.readPool.SetMaxIdleConns(readers)
	d.reads.prepare = d.readPool.PrepareContext
	d.jumps.anchor(d.Now())
	go d.runWriter()
	return d, nil
}

func (d *DB) connect() error {
	conn, err := d.writePool.Conn(context.Background())
	if err == nil {
		d.conn, d.writes.prepare = conn, conn.PrepareContext
	}
	return err
}

func address(path, query string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path), RawQuery: query}).String()
}

// Close waits for the running commit and closes the file.
func (d *DB) Close() error {
	close(d.closing)
	<-d.closed
	err := errors.Join(d.reads.close(), d.readPool.Close(), d.closeWriter())
	for _, file := range d.copied {
		err = errors.Join(err, file.Close())
	}
	return err
}

func (d *DB) closeWriter() error {
	if d.conn == nil {
		return d.writePool.Close()
	}
	return errors.Join(d.writes.close(), d.conn.Close(), d.writePool.Close())
}

// Path returns the file's absolute path.
func (d *DB) Path() string { return d.path }

// Now reads the wall clock, at the precision that the database stores.
func (d *DB) Now() time.Time { return d.clock().Truncate(time.Microsecond) }

// statements keeps each query prepared, since parsing costs more than running.
type statements struct {
	prepare func(context.Context, string) (*sql.Stmt, error)
	cache   memory.Map[string, *sql.Stmt]
}

func (s *statements) get(query string) (*sql.Stmt, error) {
	if cached, ok := s.cache.Load(query); ok {
		return cached, nil
	}
	stmt, err := s.prepare(context.Background(), query)
	if err != nil {
		return nil, err
	}
	if first, raced := s.cache.LoadOrStore(query, stmt); raced {
		return first, stmt.Close()
	}
	return stmt, nil
}

func (s *statements) close() (err error) {
	for _, stmt := range s.cache.Snapshot() {
		err = errors.Join(err, stmt.Close())
	}
	s.cache.Clear()
	return err
}
