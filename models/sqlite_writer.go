package models

import (
	"context"
	"database/sql"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"gorm.io/gorm"
)

// sqliteWriter is the one connection that writes, with its statements kept prepared. Neither the
// driver's cache (which leaves out writes while foreign keys are on) nor GORM's (which prepares
// again in each transaction) does that.
type sqliteWriter struct {
	*sql.Conn
	turn       sync.Mutex
	statements *simplelru.LRU[string, *sql.Stmt]
}

func newSQLiteWriter(conn *sql.Conn) *sqliteWriter {
	statements, _ := simplelru.NewLRU(256, func(_ string, s *sql.Stmt) { _ = s.Close() }) // fails only for no size
	return &sqliteWriter{Conn: conn, statements: statements}
}

// transact takes the write lock as it begins, where it can wait for it, not midway, where it cannot.
func (w *sqliteWriter) transact(db *gorm.DB, changes func(tx *gorm.DB) error) (err error) {
	w.turn.Lock()
	defer w.turn.Unlock()
	if err := db.Exec("BEGIN IMMEDIATE").Error; err != nil {
		return err
	}
	committed := false
	defer func() {
		if !committed {
			db.Exec("ROLLBACK") // this fails if SQLite has rolled back by itself, as on a full disk
		}
	}()
	if err = changes(db); err == nil {
		err = db.Exec("COMMIT").Error
	}
	committed = err == nil
	return err
}

func (w *sqliteWriter) prepared(ctx context.Context, query string) (statement *sql.Stmt, err error) {
	statement, known := w.statements.Get(query)
	if !known {
		if statement, err = w.PrepareContext(ctx, query); err == nil {
			w.statements.Add(query, statement)
		}
	}
	return statement, err
}

func (w *sqliteWriter) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, err := w.prepared(ctx, query) //nolint:sqlclosecheck // it is kept
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}

func (w *sqliteWriter) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := w.prepared(ctx, query) //nolint:sqlclosecheck // it is kept
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

func (w *sqliteWriter) close() error {
	w.statements.Purge()
	return w.Close()
}
