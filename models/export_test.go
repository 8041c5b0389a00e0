package models

import (
	"context"
	"database/sql"
)

// Respell runs migration 5 again, which changes only rows.
func (s *Store) Respell(ctx context.Context, pool *sql.DB) error {
	tx, err := pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails after the commit
	if err := s.respell(ctx, tx); err != nil {
		return err
	}
	return tx.Commit()
}
