package once

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"
)

// Store keeps the spent keys of one database. It is safe for concurrent use, and needs no closing.
// Make one and share it, because on SQLite only the calls of one Store share their commits.
type Store struct {
	db     *gorm.DB
	engine engine
	sql    statements
}

// engine is all that differs between SQLite and PostgreSQL.
type engine interface {
	// peek is a shortcut for repeats. It may miss a spent key, which the transaction then finds.
	peek(id []byte) (record, bool)
	// transact commits the writes of work if it returns nil, and otherwise rolls them back.
	transact(ctx context.Context, work func(*transaction) error) error
}

// record is what a key was spent on.
type record struct{ digest, result []byte }

type statements struct{ claim, save, find, prune string }

// schema takes the table's name, its index's, and the type for bytes.
const schema = `CREATE TABLE IF NOT EXISTS %[1]s
	(id %[3]s NOT NULL PRIMARY KEY, digest %[3]s NOT NULL, result %[3]s NOT NULL, created_ms BIGINT NOT NULL);
	CREATE INDEX IF NOT EXISTS %[2]s ON %[1]s (created_ms)`

// New returns a store on db, which must be SQLite or PostgreSQL. It creates the table once_keys if
// that is missing, under any prefix in db's naming strategy. Several processes may call it at once.
func New(db *gorm.DB) (*Store, error) {
	if db == nil {
		return nil, errors.New("once: New needs a database")
	}
	if _, inTransaction := db.Statement.ConnPool.(gorm.TxCommitter); inTransaction {
		return nil, errors.New("once: New needs the database itself, not a transaction")
	}
	pool, err := db.DB()
	if err != nil {
		return nil, wrap("finding the connection pool", err)
	}
	name := db.NamingStrategy.TableName("OnceKey")
	table, index := db.Statement.Quote(name), db.Statement.Quote(db.NamingStrategy.IndexName(name, "created_ms"))
	insert := "INSERT INTO " + table + " (id, digest, result, created_ms) VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO "
	s := &Store{db: db.Session(&gorm.Session{NewDB: true, SkipDefaultTransaction: true}), sql: statements{
		claim: insert + "NOTHING",
		// Under SERIALIZABLE, a plain UPDATE would read the index, and so conflict with other keys.
		save:  insert + "UPDATE SET result = excluded.result",
		find:  "SELECT digest, result FROM " + table + " WHERE id = $1",
		prune: "DELETE FROM " + table + " WHERE id IN (SELECT id FROM " + table + " WHERE created_ms < $1 LIMIT $2)",
	}}
	switch db.Name() {
	case "sqlite":
		s.engine, err = openSQLite(db.Statement.Context, pool, table, fmt.Sprintf(schema, table, index, "BLOB"))
	case "postgres":
		s.engine, err = openPostgres(db.Statement.Context, pool, table, fmt.Sprintf(schema, table, index, "BYTEA"))
	default:
		return nil, fmt.Errorf("once: the database is %s, but only SQLite and PostgreSQL are supported", db.Name())
	}
	if err != nil {
		return nil, wrap("creating "+table, err)
	}
	return s, nil
}

// Prune deletes the keys that were spent before the given time, and returns how many there were.
// A request with a deleted key runs again, so keep keys for longer than any client may retry and any
// form may stay open. Prune deletes a thousand keys in each transaction, so it can run beside traffic.
func (s *Store) Prune(ctx context.Context, before time.Time) (deleted int64, err error) {
	const step = 1000
	if nested() {
		return 0, ErrNested
	}
	for n := int64(step); n == step; deleted += n {
		err := s.engine.transact(ctx, func(t *transaction) (err error) {
			n, err = t.exec(ctx, s.sql.prune, before.UnixMilli(), step)
			return err
		})
		if err != nil {
			return deleted, wrap("pruning", err)
		}
	}
	return deleted, nil
}
