//go:build unix && integration

package e2e

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/shopper"
	"oneorder/internal/testkit/servers"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

func newPostgres(t *testing.T, settings ...string) (pg *servers.Postgres, url string) {
	pg, err := group.Postgres(settings...)
	require.NoError(t, err)
	url, err = pg.NewDatabase()
	require.NoError(t, err)
	return pg, url
}

func readiness(t *testing.T, shop *servers.Process) int {
	return shoptest.NewBrowser(t, shop.URL()).Get("/readyz").Status
}

func awaitOrder(t *testing.T, app *shopper.App, key string) (reply shopper.Reply) {
	require.NoError(t, servers.Await(func() error {
		if reply = place(t, app, key); reply.Status != http.StatusCreated {
			return assert.AnError
		}
		return nil
	}))
	return reply
}

func TestInstancesStartTogetherAndSellBehindPgBouncerInTransactionMode(t *testing.T) {
	pg, url := newPostgres(t, "default_transaction_isolation=repeatable read")
	pooler, err := group.PgBouncer(pg)
	require.NoError(t, err)
	instances := shoptest.Together(3, func(int) *servers.Process {
		return serve(t, t.TempDir(), "--database-url", strings.Replace(url, pg.Addr, pooler.Addr, 1))
	})
	token := newApp(t, instances[0].URL()).Token
	for _, status := range shoptest.Together(90, func(i int) int {
		return place(t, &shopper.App{Site: instances[i%3].URL(), Client: http.DefaultClient, Token: token}, strconv.Itoa(i/3)).Status
	}) {
		assert.Equal(t, http.StatusCreated, status)
	}
	b := shoptest.NewBrowser(t, instances[1].URL())
	assert.Equal(t, "Cancelled", b.Post("/orders/"+b.Place(b.Fill("lamp"))+"/cancel").Words(".badge"))

	db := shoptest.Connect(t, models.Options{URL: url})
	assert.Equal(t, 31, db.Orders())
	for _, instance := range instances {
		assert.NotContains(t, instance.Output(), "ERROR")
	}
}

func TestAReadOnlyDatabaseIsNotReadyAndTheShopRecoversByItself(t *testing.T) {
	pg, url := newPostgres(t)
	shop := serve(t, t.TempDir(), "--database-url", url)
	app := newApp(t, shop.URL())
	place(t, app, "before")

	// A session keeps the setting that its role had when it began.
	require.NoError(t, pg.Exec("ALTER ROLE shop SET default_transaction_read_only = on"))
	require.NoError(t, pg.Exec("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname LIKE 'shop%'"))
	for range 4 {
		assert.Equal(t, http.StatusServiceUnavailable, place(t, app, "during").Status)
		assert.Equal(t, http.StatusServiceUnavailable, readiness(t, shop))
	}
	require.NoError(t, pg.Exec("BEGIN READ WRITE; ALTER ROLE shop RESET default_transaction_read_only; COMMIT"))
	assert.Equal(t, http.StatusCreated, place(t, app, "during").Status)
	assert.Equal(t, http.StatusOK, readiness(t, shop))
}

func TestWhileASynchronousStandbyIsAwayNoRetryConfirmsTheOrder(t *testing.T) {
	t.Parallel()
	pg, url := newPostgres(t)
	shop := serve(t, t.TempDir(), "--database-url", url)
	app, db := newApp(t, shop.URL()), shoptest.Connect(t, models.Options{URL: url})
	standby := func(name string) {
		require.NoError(t, pg.Exec("ALTER SYSTEM SET synchronous_standby_names = '"+name+"'"))
		require.NoError(t, pg.Exec("SELECT pg_reload_conf()"))
	}
	standby("away")
	// The setting takes a moment to reach the process that decides whether commits wait.
	require.NoError(t, servers.Await(func() error {
		db.Exec("CHECKPOINT")
		if db.Strings("SHOW synchronous_standby_names")[0] == "" {
			return assert.AnError
		}
		return nil
	}))

	for range 2 {
		assert.Equal(t, "unavailable", place(t, app, "key").Code)
	}
	assert.Equal(t, 1, db.Int("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"))
	assert.Zero(t, db.Orders())

	standby("")
	assert.Equal(t, "true", awaitOrder(t, app, "key").Header.Get("Idempotent-Replayed"))
	assert.Equal(t, 1, db.Orders())
}
