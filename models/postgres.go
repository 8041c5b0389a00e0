package models

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
)

func openPostgres(opts Options) (engine, error) {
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
		name:     "postgres",
		where:    fmt.Sprintf("PostgreSQL at %s:%d/%s", config.Host, config.Port, config.Database),
		begin:    "BEGIN",
		lock:     "SELECT pg_advisory_xact_lock(hashtext('oneorder ' || current_schema()))",
		contains: "strpos",
		timeout:  8 * time.Second,
	}
	if e.writer, err = connectPostgres(config, 2, opts); err == nil {
		e.reader, err = connectPostgres(config, 8, opts)
	}
	if err != nil {
		return e, fmt.Errorf("cannot reach %s: %w", e.where, err)
	}
	return e, nil
}

func connectPostgres(config *pgx.ConnConfig, connections int, opts Options) (*gorm.DB, error) {
	pool := stdlib.OpenDB(*config)
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return gorm.Open(postgres.New(postgres.Config{Conn: pool}), gormConfig(opts))
}
