package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/pressly/goose/v3"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
)

// FileName is the SQLite file in the data folder.
const FileName = "shop.db"

// SQLiteSettings make a commit survive power loss; the drivers' default, NORMAL, does not.
const SQLiteSettings = "_journal_mode=WAL&_synchronous=FULL&_busy_timeout=7000&_foreign_keys=on" +
	"&_txlock=immediate&_stmt_cache_size=128"

// SQLiteTuning is for the connection that writes. On macOS a commit reaches the drive only under
// fullfsync. The rest gives it 16 MB of cache, and a checkpoint for every 32 MB of log.
const SQLiteTuning = fullSync + "; PRAGMA cache_size = -16000; PRAGMA temp_store = MEMORY; " +
	"PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 67108864"

const fullSync = "PRAGMA fullfsync = ON"

// sqliteEngine has one connection that writes, and a few that read beside it.
type sqliteEngine struct {
	path           string
	pool           *sql.DB
	conn           *preparedConn
	reader, writer *gorm.DB
	turn           sync.Mutex // of the writer's connection
}

func openSQLite(ctx context.Context, opts Options) (engine, error) {
	e := &sqliteEngine{path: filepath.Join(opts.Dir, FileName)}
	if err := e.connect(ctx, opts); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use %s: %w", e, err), e.close())
	}
	return e, nil
}

func (e *sqliteEngine) connect(ctx context.Context, opts Options) (err error) {
	if err := createPrivate(e.path); err != nil {
		return err
	}
	if e.pool, err = sql.Open(SQLiteDriver, sqliteDSN(e.path, SQLiteSettings)); err != nil {
		return err
	}
	const readers = 4
	e.pool.SetMaxOpenConns(1 + readers)
	e.pool.SetMaxIdleConns(readers)
	conn, err := e.pool.Conn(ctx)
	if err != nil {
		return err
	}
	e.conn = newPreparedConn(conn)
	if _, err := conn.ExecContext(ctx, SQLiteTuning); err != nil {
		return err
	}
	if e.writer, err = gorm.Open(sqlite.New(sqlite.Config{Conn: e.conn}), gormConfig(opts)); err != nil {
		return err
	}
	e.reader, err = gorm.Open(sqlite.New(sqlite.Config{Conn: e.pool}), gormConfig(opts))
	return err
}

func (e *sqliteEngine) String() string { return "SQLite at " + e.path }

// close leaves the writer for last. The last connection moves the log into the file, and needs fullfsync for that.
func (e *sqliteEngine) close() (err error) {
	if e.pool == nil {
		return nil
	}
	e.pool.SetMaxIdleConns(0) // this closes the readers
	if e.conn != nil {
		err = e.conn.close()
	}
	return errors.Join(err, e.pool.Close())
}

func (e *sqliteEngine) read(ctx context.Context, queries func(*gorm.DB) error) error {
	return queries(e.reader.WithContext(ctx))
}

// write takes the lock as it begins, where it can wait for it, and not midway, where it cannot.
func (e *sqliteEngine) write(ctx context.Context, changes func(*gorm.DB) error) error {
	e.turn.Lock()
	defer e.turn.Unlock()
	tx := e.writer.WithContext(ctx)
	if err := tx.Exec("BEGIN IMMEDIATE").Error; err != nil {
		return err
	}
	committed := false
	defer func() { // also after a panic
		if !committed {
			tx.Exec("ROLLBACK") // this fails if SQLite has rolled back by itself, as on a full disk
		}
	}()
	if err := changes(tx); err != nil {
		return err
	}
	err := tx.Exec("COMMIT").Error
	committed = err == nil
	return err
}

func (e *sqliteEngine) batch(ctx context.Context, reads []Bulk, decide func() []Bulk) error {
	return e.write(ctx, func(tx *gorm.DB) error { return RunBatch(tx, reads, decide) })
}

func (e *sqliteEngine) migrator(options ...goose.ProviderOption) (*goose.Provider, error) {
	return goose.NewProvider(goose.DialectSQLite3, e.pool, migrationsFor("sqlite"), options...)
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

// OpenPlain opens a SQLite file that is not a shop, with one connection. An empty path is a database in memory.
func OpenPlain(path string) (*gorm.DB, error) {
	dsn := ":memory:"
	if path != "" {
		if err := createPrivate(path); err != nil {
			return nil, err
		}
		dsn = sqliteDSN(path, SQLiteSettings)
	}
	pool, err := sql.Open(SQLiteDriver, dsn)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1)
	return gorm.Open(sqlite.New(sqlite.Config{Conn: pool}), gormConfig(Options{}))
}
