//go:build integration

package once_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"oneorder/internal/testkit/servers"
	"oneorder/once"
)

func init() {
	const isolation = "&default_transaction_isolation="
	databases = append(databases,
		database{Name: "postgres", Driver: "pgx", Connections: 10},
		database{Name: "postgres repeatable read", Driver: "pgx", Source: isolation + "repeatable%20read", Connections: 10, Prepare: true, Prefix: "public.shop_"},
		database{Name: "postgres serializable", Driver: "pgx", Source: isolation + "serializable", Connections: 10},
	)
	cluster := sync.OnceValues(func() (*servers.Postgres, error) {
		group, err := servers.NewGroup()
		if err != nil {
			return nil, err
		}
		afterTests = func() { _ = group.Close() }
		return group.Postgres("fsync=off", "max_connections=300")
	})
	newPostgres = func(t *testing.T) string {
		pg, err := cluster()
		require.NoError(t, err)
		url, err := pg.NewDatabase()
		require.NoError(t, err)
		return url
	}
}

// hold starts a call that stays inside its function until the returned one is called with its error.
func (s shop) hold(item string) (finish func(error) error) {
	inside, outcome, done := make(chan struct{}), make(chan error), make(chan error)
	go func() {
		_, _, err := once.Do(s.t.Context(), s.store, key(item), nil, placeThen(item, func(*gorm.DB) error { close(inside); return <-outcome }))
		done <- err
	}()
	<-inside
	return func(err error) error { outcome <- err; return <-done }
}

func (s shop) awaitBlocked() {
	require.Eventually(s.t, func() bool {
		var n int
		s.db.Raw("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'").Scan(&n)
		return n == 1
	}, time.Minute, time.Millisecond)
}

func TestACopyWaitsForTheFirstAndOtherKeysDoNot(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		for item, outcome := range map[string]error{"kept": nil, "failed": errors.New("no")} {
			finish, replayed := s.hold(item), make(chan bool, 1)
			go func() { defer close(replayed); replayed <- s.order(item) }()
			s.awaitBlocked()
			assert.False(t, s.order("beside "+item))
			require.Equal(t, outcome, finish(outcome))
			assert.Equal(t, outcome == nil, <-replayed)
		}
		assert.Equal(t, []string{"beside failed", "beside kept", "failed", "kept"}, s.items())
	}, "postgres")
}

func TestAWaitingCopyCanBeCancelled(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		finish, done := s.hold("mug"), make(chan error)
		ctx, cancel := context.WithCancel(t.Context())
		go func() { _, _, err := once.Do(ctx, s.store, key("mug"), nil, place("mug")); done <- err }()
		s.awaitBlocked()
		cancel()
		require.ErrorIs(t, <-done, context.Canceled)
		require.NoError(t, finish(nil))
		assert.Equal(t, []string{"mug"}, s.items())
	}, "postgres")
}

func TestTheCallersIsolationLevelIsKept(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		level, _, err := once.Do(t.Context(), s.store, key(1), nil, func(tx *gorm.DB) (level string, err error) {
			return level, tx.Raw("SHOW transaction_isolation").Row().Scan(&level)
		})
		require.NoError(t, err)
		assert.Equal(t, strings.TrimPrefix(s.Name, "postgres "), level)
	}, "postgres ")
}

func TestAnExistingTableNeedsNoRightToCreate(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		s.exec("CREATE ROLE clerk", "REVOKE CREATE ON SCHEMA public FROM PUBLIC", "GRANT SELECT, INSERT, UPDATE, DELETE ON once_keys TO clerk")
		defer s.exec("DROP OWNED BY clerk", "DROP ROLE clerk")
		s.Source += "&role=clerk"
		db, err := s.open()
		require.NoError(t, err)
		pool, _ := db.DB()
		defer pool.Close()
		_, err = once.New(db)
		require.NoError(t, err)
	}, "serializable")
}
