package app

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"oneorder/internal/cache"
	"oneorder/internal/clock"
	"oneorder/internal/lab"
	"oneorder/models"
	"oneorder/models/db"
)

// NewLab returns a lab whose shops each get a copy of a migrated SQLite database, or whatever
// newDatabase returns the URL of, if that is given.
func NewLab(redis *cache.Server, newDatabase func() (string, error)) *lab.Lab {
	migrated := sync.OnceValues(migratedDatabase)
	fill := func(database *models.Options) error {
		if newDatabase != nil {
			url, err := newDatabase()
			database.URL = url
			return err
		}
		content, err := migrated()
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(database.Dir, db.FileName), content, 0o600)
	}

	return lab.New(func(ctx context.Context, w lab.Wiring) (lab.Shop, error) {
		database, err := scratchDatabase(w.Clock)
		if err != nil {
			return lab.Shop{}, err
		}
		database.OnSQL = w.OnSQL
		var shop *Shop
		if err = fill(&database); err == nil {
			shop, err = Open(ctx, Settings{
				Database: database, Redis: redis, Scheme: w.Scheme, Base: w.Base, Sandbox: true,
				ManualCheck: !w.Checker, WrapStore: w.WrapStore, Observe: w.Observe,
				// A request that the lab holds, or a busy machine, is not a failing Redis.
				Cache: cache.Options{Prefix: w.Prefix, Hook: w.Redis, Patience: time.Minute},
			})
		}
		if err != nil {
			return lab.Shop{}, errors.Join(err, os.RemoveAll(database.Dir))
		}
		return lab.Shop{Handler: shop, Store: shop.Store, Orders: shop.Orders, Desk: shop.Desk, Close: func() error {
			return errors.Join(shop.Close(), os.RemoveAll(database.Dir))
		}}, nil
	}, redis)
}

// scratchDatabase logs nothing, for its faults are made on purpose.
func scratchDatabase(c clock.Clock) (models.Options, error) {
	dir, err := os.MkdirTemp("", "oneorder-lab-")
	return models.Options{Dir: dir, Clock: c, Log: slog.New(slog.DiscardHandler)}, err
}

func migratedDatabase() ([]byte, error) {
	database, err := scratchDatabase(new(clock.Wall))
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(database.Dir)
	store, err := models.Open(context.Background(), database)
	if err != nil {
		return nil, err
	}
	if err := store.Close(); err != nil { // this moves the log into the file
		return nil, err
	}
	return os.ReadFile(filepath.Join(database.Dir, db.FileName))
}
