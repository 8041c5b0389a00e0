package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
)

// timeout bounds one read or one transaction. It is longer than the wait for the write lock.
const timeout = 8 * time.Second

// postgresEngine keeps nothing in a session: no setting, no named statement and no lock. So it also
// works behind a pooler such as PgBouncer, which may give each transaction another session.
type postgresEngine struct {
	where            string
	readers, writers *sql.DB // apart, so that pages cannot take all the connections from orders
	gorm             *gorm.DB
}

func openPostgres(_ context.Context, opts Options) (engine, error) {
	config, err := pgx.ParseConfig(opts.URL)
	if err != nil || !strings.HasPrefix(opts.URL, "postgres") {
		// The parser's own message may quote the password.
		return nil, errors.New("--database-url is not a URL like postgres://user:password@host:5432/database")
	}
	config.ConnectTimeout, config.DefaultQueryExecMode = 3*time.Second, pgx.QueryExecModeCacheDescribe
	pool := func(connections int) *sql.DB {
		pool := stdlib.OpenDB(*config)
		pool.SetMaxOpenConns(connections)
		pool.SetMaxIdleConns(connections)
		return pool
	}
	e := &postgresEngine{
		where: fmt.Sprintf("PostgreSQL at %s:%d/%s", config.Host, config.Port, config.Database), readers: pool(8), writers: pool(2),
	}
	if e.gorm, err = gorm.Open(postgres.New(postgres.Config{Conn: e.readers}), gormConfig(opts)); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot reach %s: %w", e, err), e.close())
	}
	return e, nil
}

func (e *postgresEngine) String() string { return e.where }

func (e *postgresEngine) close() error { return errors.Join(e.writers.Close(), e.readers.Close()) }

func (e *postgresEngine) read(ctx context.Context, queries func(*gorm.DB) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return queries(e.gorm.WithContext(ctx))
}

// migrator lets instances that start together take turns. Each tries once a second, for an hour, which
// outlasts the migration of a large shop. The lock is a row, and lapses 10 s after its holder dies.
func (e *postgresEngine) migrator(options ...goose.ProviderOption) (*goose.Provider, error) {
	locker, err := lock.NewPostgresTableLocker(lock.WithTableLockTimeout(time.Second, 3600),
		lock.WithTableLeaseDuration(10*time.Second), lock.WithTableHeartbeatInterval(2*time.Second))
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(goose.DialectPostgres, e.readers, migrationsFor("postgres"), append(options, goose.WithLocker(locker))...)
}
