package db

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"time"

	"github.com/pressly/goose/v3"
)

//go:embed migrations
var migrations embed.FS

func migrationsFor(engine string) fs.FS {
	files, _ := fs.Sub(migrations, "migrations/"+engine) // it fails only for a malformed name
	return files
}

func migrate(ctx context.Context, e engine, log *slog.Logger, inGo []*goose.Migration) error {
	provider, err := e.migrator(goose.WithGoMigrations(inGo...))
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	switch {
	case err != nil || stored == known:
		return err
	case stored > known:
		return fmt.Errorf("a newer version of oneorder wrote it (format %d; this one knows %d)", stored, known)
	case stored < firstReleased: // it is new, so there is nothing to wait for
		_, err = provider.Up(ctx)
		return err
	}
	return upgrade(ctx, provider, log, stored, known)
}

// firstReleased is the oldest format that can hold a shop.
const firstReleased = 3

// upgrade says how far it has come, for a large shop takes a while. Each step is one transaction, so
// an upgrade that is interrupted goes on at the next start.
func upgrade(ctx context.Context, provider *goose.Provider, log *slog.Logger, stored, known int64) error {
	start := time.Now()
	for format := stored + 1; format <= known; format++ {
		log.Info("upgrading the database; the shop starts afterwards", "step", format-stored, "of", known-stored)
		if _, err := provider.UpTo(ctx, format); err != nil {
			return err
		}
	}
	log.Info("the database is upgraded", "format", known, "took", time.Since(start).Round(time.Millisecond))
	return nil
}
