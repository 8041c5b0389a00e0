// Package lab runs the real shop, under each scheme, through each way of ordering twice, and counts
// the orders. It watches and breaks its shops from outside: the checkout has no branch for it.
// Start with scenarios.go. Whatever it has to say, it says as message keys.
package lab

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"oneorder/internal/cache"
	"oneorder/internal/checkout"
	"oneorder/internal/clock"
	"oneorder/internal/orders"
	"oneorder/models"
	"oneorder/models/desk"
)

// Wiring is where the lab steps into a shop.
type Wiring struct {
	Scheme    *checkout.Scheme
	Base      string
	Clock     clock.Clock
	Prefix    string // of its Redis keys
	Redis     cache.Hook
	WrapStore func(checkout.Store) checkout.Store
	OnSQL     func(statement string)
	Observe   func(context.Context, checkout.Report)
	Checker   bool // the desk checks new orders by itself
}

// Shop is a whole shop with a throwaway database, which Close deletes.
type Shop struct {
	http.Handler
	Store  *models.Store
	Orders orders.Orders
	Desk   *desk.Desk
	Close  func() error
}

// Builder makes a Shop. The package app provides it.
type Builder func(context.Context, Wiring) (Shop, error)

// ErrFull means that too many runs or private shops are under way.
var ErrFull = errors.New("the lab is full")

const (
	runsAtOnce = 4
	runWait    = 30 * time.Second
)

// Lab is safe for any number of testers.
type Lab struct {
	build Builder
	redis redis.UniversalClient
	runs  chan struct{}

	mu       sync.Mutex
	benches  map[string]*Bench
	closed   bool
	closeAll sync.Once
}

// New returns a lab whose shops use this Redis.
func New(build Builder, server *cache.Server) *Lab {
	return &Lab{build: build, redis: server.Direct(), runs: make(chan struct{}, runsAtOnce), benches: map[string]*Bench{}}
}

// Ping reports whether Redis answers. Without it the runs would show an outage, not the schemes.
func (l *Lab) Ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if err := l.redis.Ping(ctx).Err(); err != nil {
		return fmt.Errorf("%w: %w", ErrNoRedis, err)
	}
	return nil
}

// ErrNoRedis is Ping's error.
var ErrNoRedis = errors.New("the lab cannot reach Redis")

// Close waits for the runs under way, and deletes every private shop.
func (l *Lab) Close() error {
	l.CloseBenches()
	for range runsAtOnce {
		l.runs <- struct{}{}
	}
	return l.redis.Close()
}

// sandbox is a shop and its share of Redis.
type sandbox struct {
	Shop
	keys *keyring
}

func (l *Lab) newSandbox(ctx context.Context, w Wiring) (sandbox, error) {
	w.Prefix = "oneorder:lab:" + strings.ToLower(rand.Text()[:12]) + ":"
	keys := &keyring{redis: l.redis, prefix: w.Prefix, clock: w.Clock, deadlines: map[string]time.Time{}}
	hook := w.Redis
	w.Redis = func(ctx context.Context, cmds []redis.Cmder, send redis.ProcessPipelineHook) error {
		return hook(ctx, cmds, func(ctx context.Context, cmds []redis.Cmder) error {
			defer keys.note(cmds)
			return send(ctx, cmds)
		})
	}
	shop, err := l.build(ctx, w)
	return sandbox{shop, keys}, err
}

func (s sandbox) close() error { return errors.Join(s.Close(), s.keys.drop("")) }

// The faults that the lab causes, as the shop sees them.
var (
	errRedisDown = errors.New("connection refused")
	errSaveFails = errors.New("disk I/O error")
)
