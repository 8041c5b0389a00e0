package db

import (
	"context"
	"database/sql"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// preparedConn is a connection that keeps its statements prepared. Neither the
// driver's cache (which leaves out writes while foreign keys are on) nor GORM's (which prepares
// again in each transaction) does that.
type preparedConn struct {
	*sql.Conn
	statements *simplelru.LRU[string, *sql.Stmt]
}

func newPreparedConn(conn *sql.Conn) *preparedConn {
	statements, _ := simplelru.NewLRU(512, func(_ string, s *sql.Stmt) { _ = s.Close() }) // fails only for no size
	return &preparedConn{Conn: conn, statements: statements}
}

func (w *preparedConn) prepared(ctx context.Context, query string) (statement *sql.Stmt, err error) {
	statement, known := w.statements.Get(query)
	if !known {
		if statement, err = w.PrepareContext(ctx, query); err == nil {
			w.statements.Add(query, statement)
		}
	}
	return statement, err
}

func (w *preparedConn) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, err := w.prepared(ctx, query) //nolint:sqlclosecheck // it is kept
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}

func (w *preparedConn) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := w.prepared(ctx, query) //nolint:sqlclosecheck // it is kept
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

func (w *preparedConn) close() error {
	w.statements.Purge()
	return w.Close()
}
