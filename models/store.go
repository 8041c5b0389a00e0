// Package models holds what a shop sells and to whom: products, carts, orders and shoppers. Its writer
// (writer.go) decides every order, and Advance (steps.go) makes every later change of an order's status.
//
// The packages below it build on it: accounts signs people in, desk finds duplicates, and payments keeps
// the books of card orders. This package knows none of them. Package db, which they all share, runs the transactions.
package models

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/pressly/goose/v3"

	"oneorder/internal/batch"
	"oneorder/internal/clock"
	"oneorder/models/db"
)

// ErrNotFound also stands for a record that exists but belongs to someone else.
var ErrNotFound = db.ErrNotFound

// Options says where a store is and who watches it.
type Options struct {
	Dir   string // holds the SQLite file
	URL   string // PostgreSQL instead, if set
	Clock clock.Clock
	Log   *slog.Logger
	// OnBatch, if set, is told how many drafts each batch of the writer had.
	OnBatch func(size int)
	// OnSQL, if set, is shown each statement, with its values.
	OnSQL func(statement string)
}

// Store is one shop's products, carts and orders. It is safe for concurrent use, also by several processes.
type Store struct {
	DB       *db.DB
	Settings Settings // as read when the store was opened

	opts       Options
	jobs       *batch.Queue[*job]
	browsers   *batch.Queue[*browsing]
	catalogue  atomic.Pointer[Catalogue] // the last one read
	generation atomic.Pointer[string]
	diskFull   atomic.Pointer[time.Time] // when an order last failed for that reason
}

// Open opens the database, creating or migrating it as needed.
func Open(ctx context.Context, opts Options) (s *Store, err error) {
	s = &Store{opts: opts}
	s.jobs = batch.NewQueue(batchSize, batchBacklog, s.commit)
	s.browsers = batch.NewQueue(4096, 16, s.readCatalogue)
	s.DB, err = db.Open(ctx, db.Options{Dir: opts.Dir, URL: opts.URL, Log: opts.Log, OnSQL: opts.OnSQL},
		goose.NewGoMigration(5, &goose.GoFunc{RunTx: s.respell}, nil))
	if err != nil {
		return nil, err
	}
	if err := s.DB.Write(ctx, "reading its settings", s.setUp); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use %s: %w", s.DB, err), s.Close())
	}
	return s, nil
}

// Close must come after the last call has returned.
func (s *Store) Close() error { return s.DB.Close() }

// Tidy deletes what has expired. It does a bounded amount at a time, so that no order waits long behind it.
func (s *Store) Tidy(ctx context.Context) error {
	return errors.Join(s.DB.Write(ctx, "expiring carts", s.expireCarts), s.DB.Write(ctx, "letting links lapse", s.lapseLinks))
}

// Log is the shop's log.
func (s *Store) Log() *slog.Logger { return s.opts.Log }

// Now is the time by the shop's clock.
func (s *Store) Now() Time { return Time(s.opts.Clock.Now().UnixMilli()) }

// Time is milliseconds since 1970. As an integer it has no zone to get wrong.
type Time int64

// UTC converts to the standard type.
func (t Time) UTC() time.Time { return time.UnixMilli(int64(t)).UTC() }

// Add returns a later time, or an earlier one for a negative duration.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Milliseconds()) }

// Sub returns the time since an earlier one.
func (t Time) Sub(earlier Time) time.Duration { return time.Duration(t-earlier) * time.Millisecond }
