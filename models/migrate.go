package models

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

//go:embed migrations
var migrations embed.FS

func (s *Store) migrate(ctx context.Context) error {
	provider, err := s.migrator()
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err == nil && stored > known {
		return fmt.Errorf("a newer version of oneorder wrote it (format %d; this one knows %d)", stored, known)
	}
	return err
}

func (s *Store) migrator() (*goose.Provider, error) {
	files, err := fs.Sub(migrations, "migrations/"+s.name)
	if err != nil {
		return nil, err
	}
	inGo := goose.WithGoMigrations(goose.NewGoMigration(5, &goose.GoFunc{RunTx: s.respell}, nil))
	if s.name == "sqlite" {
		return goose.NewProvider(goose.DialectSQLite3, s.pool, files, inGo)
	}
	// Instances that start together take turns: each tries once a second, for two minutes.
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 120))
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(goose.DialectPostgres, s.pool, files, inGo, goose.WithSessionLocker(locker))
}
