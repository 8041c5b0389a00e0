package models

import "context"

// MigrateAgain runs a migration that changes only rows, as if the database had never had it.
func (s *Store) MigrateAgain(ctx context.Context, version int64) error {
	provider, err := s.migrator()
	if err != nil {
		return err
	}
	if _, err := provider.ApplyVersion(ctx, version, false); err != nil {
		return err
	}
	_, err = provider.ApplyVersion(ctx, version, true)
	return err
}
