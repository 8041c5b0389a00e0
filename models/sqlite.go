package models

import (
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

// SQLiteSettings make a commit survive power loss (FULL), and make a transaction take the write
// lock as it begins (immediate), where it can wait for it, not midway, where it cannot.
const SQLiteSettings = "_journal_mode=WAL&_synchronous=FULL&_busy_timeout=7000&_foreign_keys=on" +
	"&_txlock=immediate&_stmt_cache_size=256"

// SQLiteTuning gives the write connection 16 MB of cache, and a checkpoint for every 32 MB of log.
const SQLiteTuning = "PRAGMA cache_size = -16000; PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 67108864"

func openSQLite(opts Options) (engine, error) {
	path := filepath.Join(opts.Dir, FileName)
	e := engine{name: "sqlite", where: "SQLite at " + path, begin: "BEGIN IMMEDIATE", contains: "instr"}
	err := createPrivate(path)
	if err == nil {
		e.writer, err = connectSQLite(path, SQLiteSettings, 1, opts)
	}
	if err == nil {
		err = e.writer.Exec(SQLiteTuning).Error
	}
	if err == nil {
		e.reader, err = connectSQLite(path, SQLiteSettings+"&_query_only=on", 4, opts)
	}
	if err != nil {
		return e, fmt.Errorf("cannot use %s: %w", e.where, err)
	}
	return e, nil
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

func connectSQLite(path, settings string, connections int, opts Options) (*gorm.DB, error) {
	dsn := "file:" + url.PathEscape(filepath.ToSlash(path)) + "?" + settings
	pool, err := sql.Open(SQLiteDriver, dsn)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	db, err := gorm.Open(sqlite.New(sqlite.Config{Conn: pool}), gormConfig(opts))
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return db, nil
}
