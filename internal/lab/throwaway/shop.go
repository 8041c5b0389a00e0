// Package throwaway makes the shops that the lab breaks. Each is the real shop, with a temporary
// database and a Redis prefix of its own, and leaves nothing behind when it is closed.
package throwaway

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"oneorder/internal/cache"
	"oneorder/internal/cashier"
	"oneorder/internal/checkout"
	"oneorder/internal/clock"
	"oneorder/internal/orders"
	"oneorder/internal/stripe/testprovider"
	"oneorder/models"
	"oneorder/models/desk"
	"oneorder/models/payments"
)

// The reasons why the lab cannot have another shop just now.
var (
	ErrFull    = errors.New("the lab is full")
	ErrNoRedis = errors.New("the lab cannot reach Redis")
)

// Options describes a shop, and the hooks through which the lab watches and breaks it.
type Options struct {
	Scheme      *checkout.Scheme
	Base        string // the path under which it is served
	ManualCheck bool   // the desk looks for duplicates only when it is told to

	Cards     *Cards // nil takes none
	Clock     clock.Clock
	Redis     cache.Hook
	OnSkip    func(context.Context) // as in cache.Options
	WrapStore func(checkout.Store) checkout.Store
	OnSQL     func(statement string)
	Observe   func(context.Context, checkout.Report)
	OnPanic   func(ctx context.Context, value any)
}

// Parts is what the lab uses of a running shop.
type Parts struct {
	http.Handler
	Store  *models.Store
	Orders orders.Orders
	Desk   *desk.Desk
	Stop   func() error

	Teller   cashier.Teller
	Payments *payments.Store
}

// Builder starts a shop whose database is in dir. The package app supplies it, since app imports the lab.
type Builder func(ctx context.Context, opts Options, dir, redisPrefix string) (Parts, error)

// Factory makes shops that share one Redis server. It is safe for concurrent use.
type Factory struct {
	build  Builder
	server *cache.Server
	redis  cache.Connection
}

// NewFactory also deletes the folders that a killed lab has left.
func NewFactory(build Builder, server *cache.Server) *Factory {
	removeAbandoned()
	return &Factory{build, server, server.Connect()}
}

// Close must come after the last shop has been closed.
func (f *Factory) Close() error { return f.redis.Close() }

// Shop is a running throwaway shop.
type Shop struct {
	Parts
	*redisKeys
	Provider *testprovider.Provider // nil if it takes no cards
	folder   Folder
}

// Open starts a shop. It refuses while Redis is down, when every scheme would only show that outage.
func (f *Factory) Open(ctx context.Context, opts Options) (*Shop, error) {
	if err := f.ping(ctx); err != nil {
		return nil, err
	}
	folder, err := NewFolder()
	if err != nil {
		return nil, err
	}
	prefix := "oneorder:lab:" + strings.ToLower(rand.Text()[:12]) + ":"
	keys := &redisKeys{server: f.server, redis: f.redis, prefix: prefix, clock: opts.Clock, deadlines: map[string]time.Time{}, locks: map[string]bool{}}
	hook := opts.Redis
	opts.Redis = func(ctx context.Context, cmds []*cache.Command, send cache.Send) error {
		return hook(ctx, cmds, func(ctx context.Context, cmds []*cache.Command) error {
			defer keys.remember(cmds)
			return send(ctx, cmds)
		})
	}
	s := &Shop{redisKeys: keys, folder: folder}
	if s.Provider, err = openProvider(opts); err == nil {
		s.Parts, err = f.build(ctx, opts, folder.Path, prefix)
	}
	if err != nil {
		return nil, errors.Join(err, s.closeProvider(), folder.Close())
	}
	return s, nil
}

func (f *Factory) ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if err := f.redis.Ping(ctx); err != nil {
		return fmt.Errorf("%w: %w", ErrNoRedis, err)
	}
	return nil
}

// Close stops the shop, and deletes its database and its keys. Its requests must have ended.
func (s *Shop) Close() error {
	return errors.Join(s.Stop(), s.closeProvider(), s.folder.Close(), s.DropKeys(""))
}
