package once

import (
	"context"
	"database/sql"
	"errors"
	"sync"

	"gorm.io/gorm"
)

// loan is a transaction as GORM sees it during one call. The function may leave a goroutine or an
// open query behind. Neither may outlive the call, because on SQLite the transaction does.
type loan struct {
	*transaction
	prepare bool

	mu      sync.Mutex // held while a statement starts
	over    bool
	closers []func() error // of the queries
}

var errEnded = errors.New("once: the function must not commit or roll back its transaction")

// lend runs fn with a GORM handle on the transaction. The handle stops working when fn returns.
func (t *transaction) lend(ctx context.Context, db *gorm.DB, fn func(*gorm.DB) ([]byte, error)) (result []byte, err error) {
	l := &loan{transaction: t, prepare: db.PrepareStmt}
	defer func() {
		if endedByFn := l.end(); endedByFn && err == nil {
			err = errEnded
		}
		t.catchRollback()
	}()
	tx := db.Session(&gorm.Session{NewDB: true, Context: ctx})
	tx.Statement.ConnPool = l
	enter(func() { result, err = fn(tx) })
	return result, err
}

// end closes the queries that are left open, and refuses any further statement.
func (l *loan) end() (wasOver bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, closeQuery := range l.closers {
		_ = closeQuery() // Most are closed already.
	}
	wasOver, l.over, l.closers = l.over, true, nil
	return wasOver
}

// Commit and Rollback are how GORM knows a transaction. Only the guard may end it, so both fail the call.
func (l *loan) Commit() error { return l.Rollback() }

func (l *loan) Rollback() error {
	l.end()
	return errEnded
}

func (l *loan) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.over {
		return nil, sql.ErrTxDone
	}
	l.catchRollback()
	return l.execute(ctx, query, l.prepare, args)
}

func (l *loan) QueryContext(ctx context.Context, query string, args ...any) (rows *sql.Rows, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.over {
		return nil, sql.ErrTxDone
	}
	l.catchRollback()
	if ctx, statement := l.ready(ctx, query, l.prepare); statement != nil { //nolint:sqlclosecheck // the transaction closes it
		rows, err = statement.QueryContext(ctx, args...) //nolint:sqlclosecheck // end closes them
	} else {
		rows, err = l.Tx.QueryContext(ctx, query, args...) //nolint:sqlclosecheck // end closes them
	}
	if err == nil {
		l.closers = append(l.closers, rows.Close)
	}
	return rows, err
}

func (l *loan) QueryRowContext(ctx context.Context, query string, args ...any) (row *sql.Row) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.over { // Only database/sql can put an error in a Row.
		ended, cancel := context.WithCancel(ctx)
		cancel()
		return l.Tx.QueryRowContext(ended, query)
	}
	l.catchRollback()
	if ctx, statement := l.ready(ctx, query, l.prepare); statement != nil { //nolint:sqlclosecheck // the transaction closes it
		row = statement.QueryRowContext(ctx, args...)
	} else {
		row = l.Tx.QueryRowContext(ctx, query, args...)
	}
	l.closers = append(l.closers, func() error { return row.Scan() }) // A Row has no Close.
	return row
}
