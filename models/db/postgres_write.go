package db

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/gorm"
)

// begin takes the write lock, whatever the server's defaults are. Under READ COMMITTED a statement that
// follows the lock sees what was committed while it waited. An instance that freezes loses the lock
// after 2 s, before those who wait for it give up.
var begin = []Bulk{
	{SQL: "BEGIN ISOLATION LEVEL READ COMMITTED"},
	{SQL: `SELECT set_config('synchronous_commit', 'on', TRUE), set_config('lock_timeout', '5s', TRUE),
		set_config('idle_in_transaction_session_timeout', '2s', TRUE)`},
	{SQL: "SELECT pg_advisory_xact_lock(hashtext('oneorder ' || current_schema()))"},
}

// byIndex suits a batch, which looks up a few hundred rows. Until a growing table has been analysed,
// the planner may prefer to read all of it.
var byIndex = Bulk{SQL: "SELECT set_config('enable_hashjoin', 'off', TRUE), set_config('enable_mergejoin', 'off', TRUE), set_config('jit', 'off', TRUE)"}

var errUnconfirmed = errors.New("the commit was not confirmed in time")

func (e *postgresEngine) write(ctx context.Context, changes func(*gorm.DB) error) error {
	return e.transact(ctx, nil, func(tx *gorm.DB) ([]Bulk, error) { return nil, changes(tx) })
}

func (e *postgresEngine) batch(ctx context.Context, reads []Bulk, decide func() []Bulk) error {
	return e.transact(ctx, append([]Bulk{byIndex}, reads...), func(*gorm.DB) ([]Bulk, error) { return decide(), nil })
}

// transact sends the first statements together with BEGIN, and the last together with COMMIT.
func (e *postgresEngine) transact(lasting context.Context, first []Bulk, middle func(*gorm.DB) (last []Bulk, err error)) error {
	ctx, cancel := context.WithTimeout(lasting, timeout)
	defer cancel()
	conn, err := e.writers.Conn(ctx)
	if err != nil {
		return err
	}
	committing := false
	defer func() { // also after a panic
		if !committing {
			e.finish(ctx, conn, err)
		}
	}()

	tx := e.gorm.WithContext(ctx)
	tx.Statement.ConnPool = conn
	if err = e.pipeline(ctx, conn, slices.Concat(begin, first)); err != nil {
		return err
	}
	last, err := middle(tx)
	if err != nil {
		return err
	}

	// A commit is never interrupted, only left waiting. While a synchronous standby is away, an
	// interrupted commit would become visible here although the standby lacks it, and a retry would
	// confirm its order. Left waiting, it stays invisible and keeps the lock, so retries fail too.
	committing = true
	done := make(chan error, 1)
	go func() {
		err := e.pipeline(lasting, conn, append(last, Bulk{SQL: "COMMIT"}))
		e.finish(lasting, conn, err)
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return errUnconfirmed
	}
}

// finish rolls back what has not been committed, and gives the connection up. One that has turned out
// to be read-only is closed, for it would stay so after the server had become writable again.
func (e *postgresEngine) finish(ctx context.Context, conn *sql.Conn, failure error) {
	const readOnly = "25006"
	_ = conn.Raw(func(driverConn any) error { // the pool drops the connection if this fails
		session := driverConn.(*stdlib.Conn).Conn()
		if postgresCode(failure) == readOnly {
			return driver.ErrBadConn
		}
		if session.PgConn().TxStatus() != 'I' { // not idle
			if _, err := session.Exec(ctx, "ROLLBACK"); err != nil {
				return driver.ErrBadConn
			}
		}
		return nil
	})
	_ = conn.Close() // it fails only if the connection has been dropped
}

// pipeline sends all the statements before it reads any reply, which takes one round trip.
func (e *postgresEngine) pipeline(ctx context.Context, conn *sql.Conn, all []Bulk) error {
	var queue pgx.Batch
	for _, b := range all {
		if b.idle() {
			continue
		}
		s := b.withArrays()
		s.trace(e.gorm)
		queued := queue.Queue(s.sql, s.args...)
		if b.Into != nil {
			queued.Query(func(result pgx.Rows) error { return b.scan(result) }) // pgx reports the rows' own error
		}
	}
	return conn.Raw(func(driverConn any) error { return driverConn.(*stdlib.Conn).Conn().SendBatch(ctx, &queue).Close() })
}
