// Package app builds one whole shop from its settings, for main, the lab and the tests.
package app

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"oneorder/handlers"
	"oneorder/internal/cache"
	"oneorder/internal/cashier"
	"oneorder/internal/checkout"
	"oneorder/internal/orders"
	"oneorder/internal/stripe/testprovider"
	"oneorder/models"
	"oneorder/models/accounts"
	"oneorder/models/desk"
	"oneorder/models/payments"
)

// Settings describes a shop. The first group is required.
type Settings struct {
	Database models.Options
	Redis    *cache.Server
	Scheme   *checkout.Scheme

	Cards     Cards
	RateLimit float64
	Proxies   []*net.IPNet
	Metrics   *Metrics
	LocalDemo bool // see handlers.Shop for these three
	Lab       *Lab
	PublicLab bool

	// The rest is how the lab and the tests watch and break a shop from outside.
	Base        string
	PrivateShop bool
	ManualCheck bool          // nothing runs by itself: the caller calls Desk.Check and Cashier.Work
	Cache       cache.Options // its prefix defaults to the database's
	WrapStore   func(checkout.Store) checkout.Store
	Observe     func(context.Context, checkout.Report)
	OnPanic     func(ctx context.Context, value any)
}

// Shop is a running shop, short of a listener.
type Shop struct {
	http.Handler
	Store    *models.Store
	Orders   orders.Orders
	Desk     *desk.Desk
	Accounts *accounts.Accounts
	Cashier  *cashier.Cashier

	settings     Settings
	teller       cashier.Teller
	redis        *cache.Client
	stop         context.CancelFunc
	background   sync.WaitGroup
	testProvider *testprovider.Provider // nil unless it is the built-in one that takes the payments
}

// Open builds a shop and starts its work in the background.
func Open(ctx context.Context, settings Settings) (*Shop, error) {
	log, clock := settings.Database.Log, settings.Database.Clock
	if settings.Metrics != nil {
		settings.Database.OnBatch = settings.Metrics.batch
	}
	store, err := models.Open(ctx, settings.Database)
	if err != nil {
		return nil, err
	}
	if err := store.StartGeneration(ctx); err != nil { // a database that cannot write can still serve pages
		log.Warn("until a restart, repeats are answered by the database and not by Redis", "error", err)
	}
	settings.Cache.Log = log
	if settings.Cache.Prefix == "" {
		settings.Cache.Prefix = store.Settings.RedisPrefix
	}
	s := &Shop{
		Store: store, Orders: orders.Orders{Store: store}, Desk: desk.New(store), Accounts: accounts.New(store),
		settings: settings,
	}
	s.Cashier = &cashier.Cashier{Payments: payments.New(store), Orders: s.Orders, Clock: clock}
	providerPages, err := s.openProvider()
	if err != nil {
		return nil, errors.Join(err, store.Close())
	}
	s.redis = settings.Redis.Client(settings.Cache)
	if settings.Metrics != nil {
		settings.Metrics.watch(s.redis)
		settings.Metrics.watchPayments(s.Cashier, log)
	}

	till := &checkout.Checkout{Scheme: settings.Scheme, Store: s.Orders, Redis: s.redis, Clock: clock, Observe: s.observe, OnPanic: settings.OnPanic}
	if settings.WrapStore != nil {
		till.Store = settings.WrapStore(s.Orders)
	}
	s.Handler = handlers.New(handlers.Shop{
		Store: store, Orders: s.Orders, Desk: s.Desk, Accounts: s.Accounts, Checkout: till, Clock: clock, Log: log,
		Cashier: s.Cashier, Teller: s.teller, PublicURL: settings.Cards.PublicURL, TestProvider: providerPages,
		LocalDemo: settings.LocalDemo, Lab: settings.Lab.pages(), PublicLab: settings.PublicLab,
		Base: settings.Base, PrivateShop: settings.PrivateShop, RateLimit: settings.RateLimit, Proxies: settings.Proxies,
	})

	ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	if !settings.ManualCheck {
		s.background.Go(func() { s.upkeep(ctx) })
		s.background.Go(func() { s.settlePayments(ctx) })
	}
	return s, nil
}

// upkeep is the work that no request asks for. Any number of instances may do it at once.
func (s *Shop) upkeep(ctx context.Context) {
	seconds, minutes := time.Tick(time.Second), time.Tick(time.Minute)
	for {
		var err error
		select {
		case <-ctx.Done():
			return
		case <-seconds:
			err = s.Desk.Check(ctx)
			if s.Desk.TalliesDue() {
				err = errors.Join(err, s.Desk.StoreTallies(ctx))
			}
		case <-minutes:
			err = errors.Join(s.Desk.StoreTallies(ctx), s.Store.Tidy(ctx))
		}
		if err != nil {
			s.settings.Database.Log.Error("the shop's upkeep failed, and will be tried again", "error", err)
		}
	}
}

// Close must come after the last request has been answered.
func (s *Shop) Close() error {
	s.stop()
	s.background.Wait()
	err := errors.Join(s.redis.Close(), s.Desk.Close(), s.Store.Close())
	if s.testProvider != nil {
		err = errors.Join(err, s.testProvider.Close())
	}
	return err
}

// observe passes the end of each submission to the log, the desk's overview and the metrics.
func (s *Shop) observe(ctx context.Context, r checkout.Report) {
	if log := s.settings.Database.Log; log.Enabled(ctx, slog.LevelDebug) {
		log.Debug("checkout", "outcome", r.Outcome, "layer", r.Layer, "order", r.Receipt.ID.Number())
	}
	r.Count(s.Desk.Count)
	if s.settings.Metrics != nil {
		s.settings.Metrics.submission(r, s.settings.Database.Clock.Now().Sub(r.Began))
	}
	if s.settings.Observe != nil {
		s.settings.Observe(ctx, r)
	}
}
