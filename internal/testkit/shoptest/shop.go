package shoptest

import (
	"bytes"
	"context"
	"log/slog"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/cache"
	"oneorder/internal/checkout"
)

// Shop is a running shop, with the means to look inside it and to break it.
type Shop struct {
	*app.Shop
	DB
	*Faults
	URL      string
	Server   *httptest.Server
	Settings app.Settings

	log lockedBuffer
}

// Each runs a test with a new shop on each backend.
func Each(t *testing.T, test func(*testing.T, *Shop)) {
	OnEachBackend(t, func(t *testing.T, backend Backend) { test(t, backend.Start(t)) })
}

// Start returns a shop on SQLite and the embedded Redis.
func Start(t testing.TB, changes ...func(*app.Settings)) *Shop {
	return Embedded().Start(t, changes...)
}

// Start returns a shop with a database of its own. Its desk checks orders only when Check is called.
func (b Backend) Start(t testing.TB, changes ...func(*app.Settings)) *Shop {
	server, err := cache.Open(b.RedisURL)
	require.NoError(t, err)
	// A busy test machine is not a failing Redis.
	settings := app.Settings{Database: b.Database(t), Redis: server, Scheme: checkout.Layered, ManualCheck: true,
		Cache: cache.Options{Patience: time.Minute}}
	for _, change := range changes {
		change(&settings)
	}
	return start(t, settings)
}

// Twin starts a second instance of the same shop.
func (s *Shop) Twin() *Shop { return start(s.t, s.Settings) }

func start(t testing.TB, settings app.Settings) *Shop {
	s := &Shop{Faults: &Faults{test: t.Context()}, Settings: settings}
	settings.Database.Clock, settings.Cache.Hook = s.Faults, s.redisCommands
	if settings.WrapStore == nil { // a test that brings its own does without OnSave
		settings.WrapStore = s.wrap
	}
	settings.Database.Log = slog.New(slog.NewTextHandler(&s.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	var err error
	s.Shop, err = app.Open(t.Context(), settings)
	require.NoError(t, err)
	s.DB = Connect(t, settings.Database)
	s.Server = httptest.NewServer(s.gateway(s.Shop))
	s.URL = s.Server.URL
	t.Cleanup(func() {
		s.Server.Close()
		require.NoError(t, s.Close())
	})
	return s
}

// Orders counts all orders.
func (s *Shop) Orders() int { return s.DB.Orders() }

// Check runs the desk's checker once.
func (s *Shop) Check() { require.NoError(s.t, s.Desk.Check(context.Background())) }

// Redis returns a plain client for the shop's Redis. It is no method, for the reason that cache.Connection gives.
func Redis(s *Shop) redis.UniversalClient {
	client := cache.Direct(s.Settings.Redis)
	s.t.Cleanup(func() { require.NoError(s.t, client.Close()) })
	return client
}

// Keys lists the shop's Redis keys that match a pattern.
func (s *Shop) Keys(pattern string) []string {
	client := cache.Direct(s.Settings.Redis)
	defer client.Close()
	keys, err := client.Keys(context.Background(), s.Store.Settings.RedisPrefix+pattern).Result()
	require.NoError(s.t, err)
	return keys
}

// DropKeys deletes them, as if they had expired or Redis had been emptied.
func (s *Shop) DropKeys(pattern string) {
	client := cache.Direct(s.Settings.Redis)
	defer client.Close()
	for _, key := range s.Keys(pattern) {
		require.NoError(s.t, client.Del(context.Background(), key).Err())
	}
}

// Log is all that the shop has logged, at the debug level.
func (s *Shop) Log() string {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	return s.log.text.String()
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

// WithLab is a change for Start that makes the shop a local demo, with its lab.
func WithLab(t testing.TB) func(*app.Settings) {
	return func(s *app.Settings) {
		s.Lab, s.LocalDemo = app.NewLab(s.Redis, nil), true
		t.Cleanup(func() { require.NoError(t, s.Lab.Close()) })
	}
}
