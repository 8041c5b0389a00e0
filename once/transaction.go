package once

import (
	"context"
	"database/sql"
	"errors"
)

// transaction is an open transaction. Its context is never cancelled, so a commit is never interrupted.
type transaction struct {
	*sql.Tx
	conn *sql.Conn

	shared   bool                 // it is on SQLite, and holds the writes of several calls
	prepared map[string]*sql.Stmt // by their SQL, if it is shared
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

// ready returns the context for a query, and the query prepared if that is wanted and pays. The calls
// of a shared transaction then parse it only once.
func (t *transaction) ready(ctx context.Context, query string, prepare bool) (context.Context, *sql.Stmt) {
	if !t.shared {
		return ctx, nil
	}
	ctx = context.WithoutCancel(ctx) // An interrupted write would roll back the other calls too.
	if !prepare {
		return ctx, nil
	}
	if t.prepared[query] == nil { // A faulty query stays nil, and fails again when it is run.
		t.prepared[query], _ = t.Prepare(query) //nolint:sqlclosecheck // the transaction closes it
	}
	return ctx, t.prepared[query]
}

// exec runs one of this package's own statements, and returns the number of rows that it changed.
func (t *transaction) exec(ctx context.Context, query string, args ...any) (int64, error) {
	result, err := t.execute(ctx, query, true, args)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// execute runs any statement that returns no rows, also one of the guarded function's.
func (t *transaction) execute(ctx context.Context, query string, prepare bool, args []any) (sql.Result, error) {
	ctx, statement := t.ready(ctx, query, prepare) //nolint:sqlclosecheck // the transaction closes it
	if statement != nil {
		return statement.ExecContext(ctx, args...)
	}
	return t.ExecContext(ctx, query, args...)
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
