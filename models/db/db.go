// Package db is the shop's database, on SQLite or PostgreSQL. It knows the tables only as migrations.
//
// All writes take turns under one lock, also across processes. So each transaction sees everything
// that was committed before it, no two can deadlock, and order IDs commit in sequence. The price is
// that time under the lock limits the whole shop, which is why Batch exists.
package db

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/pressly/goose/v3"
	"gorm.io/gorm"
)

// ErrNotFound also stands for a record that exists but belongs to someone else.
var ErrNotFound = errors.New("not found")

// Options says where a database is.
type Options struct {
	Dir string // holds the SQLite file
	URL string // PostgreSQL instead, if set
	Log *slog.Logger
	// OnSQL, if set, is shown each statement, with its values.
	OnSQL func(statement string)
}

// DB is safe for concurrent use, also by several processes.
type DB struct{ engine engine }

// engine is everything that differs between SQLite and PostgreSQL.
type engine interface {
	fmt.Stringer
	read(ctx context.Context, queries func(*gorm.DB) error) error
	write(ctx context.Context, changes func(*gorm.DB) error) error
	batch(ctx context.Context, reads []Bulk, decide func() []Bulk) error
	migrator(options ...goose.ProviderOption) (*goose.Provider, error)
	close() error
}

// Open opens the database, creating or migrating it as needed. The caller brings the migrations that are written in Go.
func Open(ctx context.Context, opts Options, inGo ...*goose.Migration) (*DB, error) {
	open := openSQLite
	if opts.URL != "" {
		open = openPostgres
	}
	e, err := open(ctx, opts)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, e, opts.Log, inGo); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use %s: %w", e, err), e.close())
	}
	return &DB{e}, nil
}

// Close must come after the last call has returned.
func (d *DB) Close() error { return d.engine.close() }

// String names the database, without any password.
func (d *DB) String() string { return d.engine.String() }

// The methods below run to their end even if the caller's context is cancelled. Statements here are
// short, and interrupting one costs a connection on PostgreSQL and a goroutine for each call on SQLite.
// Each takes a few words on what it is doing, which start its error.

// Read runs queries on a connection that never waits for the write lock.
func (d *DB) Read(ctx context.Context, doing string, queries func(q *gorm.DB) error) error {
	return wrap(doing, d.engine.read(context.WithoutCancel(ctx), queries))
}

// Get is Read for queries with one result.
func (d *DB) Get[T any](ctx context.Context, doing string, queries func(q *gorm.DB) (T, error)) (result T, err error) {
	err = d.Read(ctx, doing, func(q *gorm.DB) error {
		result, err = queries(q)
		return err
	})
	return result, err
}

// Write runs one transaction under the write lock. When it returns nil, the commit is on disk. After
// an error that changes did not return, the transaction may or may not have committed.
func (d *DB) Write(ctx context.Context, doing string, changes func(tx *gorm.DB) error) error {
	return wrap(doing, d.engine.write(context.WithoutCancel(ctx), changes))
}

// Batch is Write for a transaction whose reads do not depend on each other. It runs the reads, then
// the writes that decide returns. However many there are, that takes two round trips to PostgreSQL.
func (d *DB) Batch(ctx context.Context, doing string, reads []Bulk, decide func() (writes []Bulk)) error {
	return wrap(doing, d.engine.batch(context.WithoutCancel(ctx), reads, decide))
}

func wrap(doing string, err error) error {
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = ErrNotFound
	}
	if err != nil {
		return fmt.Errorf("%s: %w", doing, err)
	}
	return nil
}
