package once

import (
	"context"
	"database/sql"
	"errors"
)

// postgresEngine gives each call a transaction of its own.
type postgresEngine struct{ pool *sql.DB }

// openPostgres creates the table under a lock, because two CREATE TABLE IF NOT EXISTS can collide.
// It first looks for the table, so that a role that may not create tables can use an existing one.
func openPostgres(ctx context.Context, pool *sql.DB, table, create string) (engine, error) {
	e := postgresEngine{pool}
	var exists bool
	if err := pool.QueryRowContext(ctx, "SELECT to_regclass($1) IS NOT NULL", table).Scan(&exists); err != nil || exists {
		return e, err
	}
	return e, e.transact(ctx, func(t *transaction) error {
		if _, err := t.exec(ctx, "SELECT pg_advisory_xact_lock(hashtext($1))", table); err != nil {
			return err
		}
		_, err := t.exec(ctx, create)
		return err
	})
}

// peek does not look, which saves every new key a round trip.
func (postgresEngine) peek([]byte) (record, bool) { return record{}, false }

func (e postgresEngine) transact(ctx context.Context, work func(*transaction) error) error {
	t, err := begin(ctx, e.pool)
	if err != nil {
		return wrap("beginning", err)
	}
	defer t.close()
	if err := work(t); err != nil {
		return err
	}
	return wrap("committing", t.Commit())
}

// isSerializationFailure recognises what a claim gets under REPEATABLE READ or SERIALIZABLE, when
// the copy that it waited for has committed.
func isSerializationFailure(err error) bool {
	var refusal interface{ SQLState() string }
	return errors.As(err, &refusal) && refusal.SQLState() == "40001"
}
