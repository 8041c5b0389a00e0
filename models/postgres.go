package models

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
)

func openPostgres(_ context.Context, opts Options) (engine, error) {
	config, err := pgx.ParseConfig(opts.URL)
	if err != nil || !strings.HasPrefix(opts.URL, "postgres") {
		// The parser's own message may quote the password.
		return engine{}, errors.New("--database-url is not a URL like postgres://user:password@host:5432/database")
	}
	config.ConnectTimeout = 3 * time.Second
	// Whatever the server's defaults: a confirmed order is on disk, and a statement that follows
	// the lock sees what was committed while it waited.
	config.RuntimeParams["synchronous_commit"] = "on"
	config.RuntimeParams["default_transaction_isolation"] = "read committed"
	// A paused instance loses the write lock after 2 s, before those who wait for it give up.
	config.RuntimeParams["idle_in_transaction_session_timeout"] = "2s"
	config.RuntimeParams["lock_timeout"] = "5s"

	e := engine{
		name: "postgres", where: fmt.Sprintf("PostgreSQL at %s:%d/%s", config.Host, config.Port, config.Database),
		transact: transactPostgres, contains: "strpos", timeout: 8 * time.Second,
	}
	connect := func(connections int) (*gorm.DB, error) {
		e.pool = stdlib.OpenDB(*config)
		e.pool.SetMaxOpenConns(connections)
		e.pool.SetMaxIdleConns(connections)
		e.closers = append(e.closers, e.pool.Close)
		return gorm.Open(postgres.New(postgres.Config{Conn: e.pool}), gormConfig(opts))
	}
	if e.writer, err = connect(2); err == nil {
		e.reader, err = connect(8)
	}
	if err != nil {
		return e, errors.Join(fmt.Errorf("cannot reach %s: %w", e.where, err), e.close())
	}
	return e, nil
}

// transactPostgres makes all instances take turns, as SQLite's writers do. Batches keep that fast,
// and in return order IDs commit in sequence and no two transactions can deadlock.
func transactPostgres(db *gorm.DB, changes func(tx *gorm.DB) error) error {
	return db.Transaction(func(tx *gorm.DB) error {
		if err := tx.Exec("SELECT pg_advisory_xact_lock(hashtext('oneorder ' || current_schema()))").Error; err != nil {
			return err
		}
		return changes(tx)
	})
}
