package app

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"oneorder/handlers"
	"oneorder/handlers/labpages"
	"oneorder/internal/cache"
	"oneorder/internal/clock"
	"oneorder/internal/lab/inprocess"
	"oneorder/internal/lab/privateshop"
	"oneorder/internal/lab/throwaway"
	"oneorder/models"
	"oneorder/models/db"
)

// Lab is the lab's scripted runs and its private shops.
type Lab struct {
	Runner       *inprocess.Runner
	PrivateShops *privateshop.Registry

	factory *throwaway.Factory
}

// NewLab returns a lab whose shops use SQLite. If newDatabase is given, each uses the URL that it returns.
func NewLab(redis *cache.Server, newDatabase func() (string, error)) *Lab {
	migrated := sync.OnceValues(migratedDatabase)
	factory := throwaway.NewFactory(func(ctx context.Context, opts throwaway.Options, dir, prefix string) (_ throwaway.Parts, err error) {
		database := quietDatabase(dir, opts.Clock)
		database.OnSQL = opts.OnSQL
		if newDatabase != nil {
			database.URL, err = newDatabase()
		} else {
			err = writeDatabase(dir, migrated)
		}
		if err != nil {
			return throwaway.Parts{}, err
		}
		var cards Cards
		if c := opts.Cards; c != nil {
			cards = Cards{Stripe: c.Stripe, Pages: c.Pages, Teller: c.Cashier.New}
		}
		shop, err := Open(ctx, Settings{
			Cards: cards, LocalDemo: opts.Cards != nil,
			Database: database, Redis: redis, Scheme: opts.Scheme, Base: opts.Base, PrivateShop: true,
			ManualCheck: opts.ManualCheck, WrapStore: opts.WrapStore, Observe: opts.Observe, OnPanic: opts.OnPanic,
			// A request that the lab holds, or a busy machine, must not count as a failing Redis.
			Cache: cache.Options{Prefix: prefix, Hook: opts.Redis, OnSkip: opts.OnSkip, Patience: time.Minute},
		})
		if err != nil {
			return throwaway.Parts{}, err
		}
		return throwaway.Parts{
			Handler: shop, Store: shop.Store, Orders: shop.Orders, Desk: shop.Desk, Stop: shop.Close,
			Teller: shop.teller, Payments: shop.Cashier.Payments,
		}, nil
	}, redis)
	return &Lab{inprocess.NewRunner(factory), privateshop.NewRegistry(factory), factory}
}

// Close deletes every private shop, and waits for the runs under way.
func (l *Lab) Close() error {
	l.PrivateShops.CloseAll()
	l.Runner.Close()
	return l.factory.Close()
}

// pages is nil for a shop with no lab.
func (l *Lab) pages() handlers.Section {
	if l == nil {
		return nil
	}
	return labpages.New(l.Runner, l.PrivateShops)
}

// quietDatabase logs nothing, because the faults of the lab's shops are made on purpose.
func quietDatabase(dir string, c clock.Clock) models.Options {
	return models.Options{Dir: dir, Clock: c, Log: slog.New(slog.DiscardHandler)}
}

func writeDatabase(dir string, content func() ([]byte, error)) error {
	file, err := content()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, db.FileName), file, 0o600)
}

// migratedDatabase returns a new SQLite file. Copying it is much faster than migrating for each shop.
func migratedDatabase() ([]byte, error) {
	folder, err := throwaway.NewFolder()
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	store, err := models.Open(context.Background(), quietDatabase(folder.Path, new(clock.Wall)))
	if err != nil {
		return nil, err
	}
	if err := store.Close(); err != nil { // this moves the write-ahead log into the file
		return nil, err
	}
	return os.ReadFile(filepath.Join(folder.Path, db.FileName))
}
