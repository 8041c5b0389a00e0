// Package models holds the shop's data and every query on it, for SQLite and PostgreSQL.
//
// All writes take turns under one lock (see Store.write), so each transaction sees everything
// committed before it and nothing else. That is what every guarantee here rests on.
package models

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"oneorder/internal/batch"
	"oneorder/internal/clock"
)

// ErrNotFound also stands for a record that exists but belongs to someone else.
var ErrNotFound = gorm.ErrRecordNotFound

// Options says where a store is and who watches it.
type Options struct {
	Dir   string // holds the SQLite file
	URL   string // PostgreSQL instead, if set
	Clock clock.Clock
	Log   *slog.Logger
	// OnBatch, if set, is told the size of each batch of the order writer.
	OnBatch func(size int)
	// OnSQL, if set, is shown each statement, with its values.
	OnSQL func(statement string)
}

// Store is one shop's database. It is safe for concurrent use, also by several processes.
type Store struct {
	Settings Settings // as read when the store was opened

	engine
	opts      Options
	jobs      *batch.Queue[*job]
	browsers  *batch.Queue[*browsing]
	catalogue atomic.Pointer[Catalogue] // the last one read
	counted   counter
	hashing   sync.Mutex
}

// engine is everything that differs between SQLite and PostgreSQL, apart from the migrations.
type engine struct {
	name           string // also the folder of its migrations
	where          string // safe to print
	reader, writer *gorm.DB
	pool           *sql.DB // for the migrations
	closers        []func() error
	// transact runs changes in a transaction that holds the write lock.
	transact func(writer *gorm.DB, changes func(tx *gorm.DB) error) error
	contains string        // the function that finds text in text
	timeout  time.Duration // for one read or one transaction; zero for none
}

// Open opens the database, creating or migrating it as needed.
func Open(ctx context.Context, opts Options) (*Store, error) {
	open := openSQLite
	if opts.URL != "" {
		open = openPostgres
	}
	e, err := open(ctx, opts)
	if err != nil {
		return nil, err
	}
	s := &Store{engine: e, opts: opts}
	s.jobs = batch.NewQueue(batchSize, batchBacklog, s.commit)
	s.browsers = batch.NewQueue(4096, 16, s.readCatalogue)
	if err = s.migrate(ctx); err == nil {
		err = s.write(ctx, s.setUp)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use %s: %w", e.where, err), e.close())
	}
	return s, nil
}

// Close stores the tallies and closes the connections. Calls in flight must have returned.
func (s *Store) Close() error {
	return errors.Join(s.StoreTallies(context.Background()), s.close())
}

func (e engine) close() (err error) {
	for _, closer := range slices.Backward(e.closers) {
		err = errors.Join(err, closer())
	}
	return err
}

// String names the database, without any password.
func (s *Store) String() string { return s.where }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error {
	return s.read(ctx, func(db *gorm.DB) error { return db.Take(new(Settings)).Error })
}

// read runs queries on connections that never wait for the writer.
func (s *Store) read(ctx context.Context, queries func(db *gorm.DB) error) error {
	ctx, cancel := s.bound(ctx)
	defer cancel()
	return queries(s.reader.WithContext(ctx))
}

// write runs one transaction under the database's write lock. When it returns nil, the commit is on disk.
func (s *Store) write(ctx context.Context, changes func(tx *gorm.DB) error) error {
	ctx, cancel := s.bound(ctx)
	defer cancel()
	return s.transact(s.writer.WithContext(ctx), changes)
}

// bound swaps the caller's cancellation for the engine's timeout. Statements here are short, and
// interrupting one costs a connection on PostgreSQL and a goroutine for each call on SQLite.
func (s *Store) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx = context.WithoutCancel(ctx)
	if s.timeout == 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, s.timeout)
}

func (s *Store) now() Time { return Time(s.opts.Clock.Now().UnixMilli()) }

// Time is milliseconds since 1970. As an integer it has no zone to get wrong.
type Time int64

// UTC converts to the standard type.
func (t Time) UTC() time.Time { return time.UnixMilli(int64(t)).UTC() }

func (t Time) add(d time.Duration) Time { return t + Time(d.Milliseconds()) }
