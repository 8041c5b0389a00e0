//go:build unix && integration

package handlers_test

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/cache"
	"oneorder/internal/testkit/servers"
	"oneorder/internal/testkit/shoptest"
)

func newGroup(t *testing.T) *servers.Group {
	group, err := servers.NewGroup()
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, group.Close()) })
	return group
}

func withMetrics(s *app.Settings) { s.Metrics = app.NewMetrics() }

func redisUp(shop *shoptest.Shop) bool {
	return strings.Contains(assert.HTTPBody(shop.Settings.Metrics.ServeHTTP, http.MethodGet, "/metrics", nil), "\noneorder_redis_up 1\n")
}

func awaitRedis(t *testing.T, shop *shoptest.Shop, up bool) {
	require.NoError(t, servers.Await(func() error {
		if redisUp(shop) != up {
			return errors.New("oneorder_redis_up has not changed")
		}
		return nil
	}))
}

func configure(t *testing.T, node *servers.Process, command string) {
	reply, err := node.CLI(strings.Fields(command)...)
	require.NoError(t, err)
	require.Equal(t, "OK\n", reply)
}

func TestARedisThatRefusesCommandsIsLeftOutUntilItAcceptsThem(t *testing.T) {
	t.Parallel()
	group := newGroup(t)
	_, unusedPort := group.Address()
	for name, row := range map[string]struct{ fault, cure, cause string }{
		"full":         {"config set maxmemory 1", "config set maxmemory 0", "OOM"},
		"read-only":    {"replicaof 127.0.0.1 " + unusedPort, "replicaof no one", "READONLY"},
		"no scripting": {"acl setuser default -@scripting", "acl setuser default +@all", "NOPERM"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, err := group.Redis()
			require.NoError(t, err)
			backend := shoptest.Backend{RedisURL: server.URL}
			running, idle := backend.Start(t, withMetrics), backend.Start(t, withMetrics)
			require.True(t, redisUp(running))
			configure(t, server.Nodes[0], row.fault)
			started := backend.Start(t, withMetrics)
			assert.False(t, redisUp(started))

			for _, shop := range []*shoptest.Shop{running, started} {
				shop.OnSleep.Set(func(time.Duration) { t.Error("a request waited for a lock that nobody holds") })
				api, order := newApp(t, shop), mug()
				for i := range 10 {
					order.Address = "Door " + strconv.Itoa(i)
					first := api.place(order.Address, order)
					assert.False(t, redisUp(shop))
					assert.Equal(t, first.Body, api.place(order.Address, order).Body)
					assert.Equal(t, "possible-duplicate", api.place("another", order).Code)
				}
			}
			awaitRedis(t, idle, false)
			for _, shop := range []*shoptest.Shop{running, started} {
				assert.Equal(t, 1, strings.Count(shop.Log(), "level=WARN"))
				assert.Regexp(t, "level=WARN.*"+row.cause, shop.Log())
			}

			configure(t, server.Nodes[0], row.cure)
			awaitRedis(t, started, true)
			newApp(t, started).place("key", mug())
			assert.Len(t, started.Keys("receipt:*"), 1)
			assert.Empty(t, started.Keys("lock:*"))
		})
	}
}

func TestADistantRedisIsUsedFromTheFirstOrder(t *testing.T) {
	group := newGroup(t)
	server, err := group.Redis()
	require.NoError(t, err)
	// A command may take a little less than three round trips here. It needs two if it waits behind the
	// shop's health check. On a new connection to database 1 it would need three.
	const roundTrip, limit = 400 * time.Millisecond, 1190 * time.Millisecond
	distant, err := group.Relay(server.Nodes[0].Addr, roundTrip)
	require.NoError(t, err)
	shop := shoptest.Backend{RedisURL: "redis://" + distant + "/1"}.Start(t, withMetrics,
		func(s *app.Settings) { s.Cache.Patience = 4 * limit })

	var sent []cache.Op
	shop.OnRedis.Set(func(cmds []*cache.Command, send func() error) error {
		assert.NoError(t, send())
		for _, cmd := range cmds {
			sent = append(sent, cmd.Op)
		}
		return nil
	})
	b := shop.Browser()
	b.Place(b.Fill("mug"))
	assert.Subset(t, sent, []cache.Op{cache.Take, cache.Claim, cache.Set, cache.Release})
	assert.Len(t, shop.Keys("receipt:*"), 1)
	assert.Empty(t, shop.Keys("lock:*"))
	assert.True(t, redisUp(shop))
}

func TestASentinelURLTakesTheServersPasswordInItsQuery(t *testing.T) {
	t.Parallel()
	server, err := newGroup(t).RedisSentinel()
	require.NoError(t, err)
	configure(t, server.Nodes[0], "acl setuser shop on >secret ~* +get +getdel +set +del +eval")
	for password, up := range map[string]bool{"secret": true, "wrong": false} {
		shop := shoptest.Backend{RedisURL: server.URL + "&username=shop&password=" + password}.Start(t, withMetrics)
		assert.Equal(t, up, redisUp(shop), password)
	}
}
