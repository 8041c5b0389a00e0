package models

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
)

// FileName is the SQLite file in the data folder.
const FileName = "shop.db"

// SQLiteSettings make a commit survive power loss; the drivers' default, NORMAL, does not.
const SQLiteSettings = "_journal_mode=WAL&_synchronous=FULL&_busy_timeout=7000&_foreign_keys=on" +
	"&_txlock=immediate&_stmt_cache_size=128"

// SQLiteTuning gives the write connection 16 MB of cache, and a checkpoint for every 32 MB of log.
const SQLiteTuning = "PRAGMA cache_size = -16000; PRAGMA temp_store = MEMORY; " +
	"PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 67108864"

func openSQLite(ctx context.Context, opts Options) (engine, error) {
	path := filepath.Join(opts.Dir, FileName)
	e := engine{name: "sqlite", where: "SQLite at " + path, contains: "instr"}
	if err := e.connectSQLite(ctx, path, opts); err != nil {
		return e, errors.Join(fmt.Errorf("cannot use %s: %w", e.where, err), e.close())
	}
	return e, nil
}

func (e *engine) connectSQLite(ctx context.Context, path string, opts Options) (err error) {
	if err := createPrivate(path); err != nil {
		return err
	}
	if e.pool, err = sql.Open(SQLiteDriver, sqliteDSN(path, SQLiteSettings)); err != nil {
		return err
	}
	e.closers = append(e.closers, e.pool.Close)
	const readers = 4
	e.pool.SetMaxOpenConns(1 + readers)
	e.pool.SetMaxIdleConns(readers)
	conn, err := e.pool.Conn(ctx)
	if err != nil {
		return err
	}
	writer := newSQLiteWriter(conn)
	e.transact, e.closers = writer.transact, append(e.closers, writer.close)
	if _, err := conn.ExecContext(ctx, SQLiteTuning); err != nil {
		return err
	}
	if e.writer, err = gorm.Open(sqlite.New(sqlite.Config{Conn: writer}), gormConfig(opts)); err != nil {
		return err
	}
	e.reader, err = gorm.Open(sqlite.New(sqlite.Config{Conn: e.pool}), gormConfig(opts))
	return err
}

func sqliteDSN(path, settings string) string {
	return "file:" + url.PathEscape(filepath.ToSlash(path)) + "?" + settings
}

// createPrivate makes an empty database that only its owner can read; SQLite's own are readable by all.
// It leaves an existing file unopened, because closing it would drop this process's locks on it.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}
