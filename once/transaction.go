package once

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"sync/atomic"

	"gorm.io/gorm"
)

// transaction is an open transaction. Its context is never cancelled, so a commit is never interrupted.
type transaction struct {
	*sql.Tx
	conn *sql.Conn

	shared   bool     // it is on SQLite, and holds the writes of several calls
	prepared sync.Map // its *sql.Stmt by their SQL, if it is shared
}

// begin waits for a connection until ctx ends.
func begin(ctx context.Context, pool *sql.DB) (*transaction, error) {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	tx, err := conn.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return &transaction{Tx: tx, conn: conn}, nil
}

// close rolls back whatever has not been committed, and gives the connection back.
func (t *transaction) close() {
	_ = t.Rollback() // It fails after a commit.
	_ = t.conn.Close()
}

// statement returns the query prepared, so that the calls of a shared transaction parse it only once.
func (t *transaction) statement(query string) (*sql.Stmt, error) {
	if known, ok := t.prepared.Load(query); ok {
		return known.(*sql.Stmt), nil
	}
	statement, err := t.Prepare(query)
	if err == nil {
		t.prepared.Store(query, statement)
	}
	return statement, err
}

// exec runs one of this package's own statements, and returns the number of rows that it changed.
func (t *transaction) exec(ctx context.Context, query string, args ...any) (int64, error) {
	result, err := (&loan{transaction: t, prepare: t.shared}).ExecContext(ctx, query, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// lend runs fn with a GORM handle on the transaction. The handle stops working when fn returns.
func (t *transaction) lend(ctx context.Context, db *gorm.DB, fn func(*gorm.DB) ([]byte, error)) (result []byte, err error) {
	l := &loan{transaction: t, prepare: t.shared && db.PrepareStmt, foreign: true}
	defer l.over.Store(true)
	tx := db.Session(&gorm.Session{NewDB: true, Context: ctx})
	tx.Statement.ConnPool = l
	enter(func() { result, err = fn(tx) })
	if err == nil && l.over.Load() {
		err = errEnded
	}
	t.catchRollback()
	return result, err
}

// catchRollback keeps a shared transaction from falling back to autocommit. SQLite rolls a whole
// transaction back by itself after some errors, such as a full disk. If the function ignored that
// error, its next write would commit alone, without the key. BEGIN succeeds only in that state. The
// new transaction lacks the call's savepoint, so the call fails, and that write is rolled back too.
func (t *transaction) catchRollback() {
	if t.shared {
		_, _ = t.exec(context.Background(), "BEGIN")
	}
}

var errEnded = errors.New("once: the function must not commit or roll back its transaction")

// loan is the transaction as GORM sees it during one call.
type loan struct {
	*transaction
	prepare bool
	foreign bool // the statements are the caller's
	over    atomic.Bool
}

func (l *loan) Commit() error { return l.Rollback() }

func (l *loan) Rollback() error {
	l.over.Store(true)
	return errEnded
}

// before returns the context for a statement, and the statement if it is to run prepared.
func (l *loan) before(ctx context.Context, query string) (context.Context, *sql.Stmt) {
	if l.foreign {
		l.catchRollback()
	}
	if l.shared {
		ctx = context.WithoutCancel(ctx) // An interrupted write would roll back the other calls too.
	}
	if !l.prepare {
		return ctx, nil
	}
	statement, _ := l.statement(query) // A faulty query fails again when it is run.
	return ctx, statement
}

func (l *loan) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	if l.over.Load() {
		return nil, sql.ErrTxDone
	}
	ctx, statement := l.before(ctx, query) //nolint:sqlclosecheck // the transaction closes it
	if statement != nil {
		return statement.ExecContext(ctx, args...)
	}
	return l.Tx.ExecContext(ctx, query, args...)
}

func (l *loan) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if l.over.Load() {
		return nil, sql.ErrTxDone
	}
	ctx, statement := l.before(ctx, query) //nolint:sqlclosecheck // the transaction closes it
	if statement != nil {
		return statement.QueryContext(ctx, args...)
	}
	return l.Tx.QueryContext(ctx, query, args...)
}

func (l *loan) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	if l.over.Load() { // Only database/sql can put an error in a Row.
		ended, cancel := context.WithCancel(ctx)
		cancel()
		return l.Tx.QueryRowContext(ended, query)
	}
	ctx, statement := l.before(ctx, query) //nolint:sqlclosecheck // the transaction closes it
	if statement != nil {
		return statement.QueryRowContext(ctx, args...)
	}
	return l.Tx.QueryRowContext(ctx, query, args...)
}
