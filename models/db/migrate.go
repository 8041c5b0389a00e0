package db

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed migrations
var migrations embed.FS

func migrationsFor(engine string) fs.FS {
	files, _ := fs.Sub(migrations, "migrations/"+engine) // it fails only for a malformed name
	return files
}

func migrate(ctx context.Context, e engine, inGo []*goose.Migration) error {
	provider, err := e.migrator(goose.WithGoMigrations(inGo...))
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
