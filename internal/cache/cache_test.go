package cache

import (
	"context"
	"log/slog"
	"net"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheEmbeddedRedisExpiresKeysAndDropsTheOldest(t *testing.T) {
	now, ctx := time.Now(), t.Context()
	client := NewEmbedded(func() time.Time { return now }, 100).Client()
	defer client.Close()
	require.True(t, client.SetNX(ctx, "lock", "mine", 5*time.Second).Val())
	now = now.Add(4 * time.Second)
	require.False(t, client.SetNX(ctx, "lock", "yours", 5*time.Second).Val())
	assert.Equal(t, "mine", client.Get(ctx, "lock").Val())
	now = now.Add(time.Second)
	assert.ErrorIs(t, client.Get(ctx, "lock").Err(), redis.Nil, "a failed SET NX must not renew the lease")

	_, err := client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for i := range 1000 { // far more than fits a buffer
			pipe.Set(ctx, strconv.Itoa(i), strings.Repeat("\r\n", 100), time.Hour)
			pipe.Set(ctx, "deleted", "1", time.Hour)
			pipe.Del(ctx, "deleted")
		}
		return nil
	})
	require.NoError(t, err)
	for i := range 1000 {
		if exists := client.Exists(ctx, strconv.Itoa(i)).Val() == 1; i < 900 || i > 950 {
			assert.Equal(t, i > 950, exists, i)
		}
	}
	assert.Zero(t, client.Exists(ctx, "deleted").Val())
}

// The clock here is synctest's, so these times are exact whatever the machine is doing.
func TestAHungRedisCostsARequestLittleAndIsThenLeftOutUntilItAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		embedded, hung := NewEmbedded(time.Now, 10), true
		server := &Server{connect: func() redis.UniversalClient {
			return redis.NewClient(&redis.Options{MaxRetries: -1, ContextTimeoutEnabled: true, Protocol: 2,
				Dialer: func(context.Context, string, string) (net.Conn, error) {
					if !hung {
						return embedded.dial(), nil
					}
					conn, _ := net.Pipe()
					return conn, nil
				}})
		}}
		client := server.Client(Options{Log: slog.New(slog.DiscardHandler)})
		defer client.Close()
		request := func() (time.Duration, error) {
			start, session := time.Now(), client.Session()
			var err error
			for range 4 {
				_, err = session.Get(t.Context(), "key")
			}
			return time.Since(start), err
		}

		var requests sync.WaitGroup
		for i := range 8 {
			requests.Go(func() {
				time.Sleep(time.Duration(i) * 10 * time.Millisecond)
				took, err := request()
				assert.Error(t, err)
				assert.LessOrEqual(t, took, 250*time.Millisecond)
			})
		}
		requests.Wait()
		took, err := request()
		assert.ErrorIs(t, err, ErrSkipped)
		assert.Zero(t, took)
		assert.False(t, client.Up())

		hung = false
		time.Sleep(1100 * time.Millisecond)
		_, err = request()
		assert.NoError(t, err)
		assert.True(t, client.Up())
	})
}

func TestURLs(t *testing.T) {
	for _, good := range []string{"redis://:secret@host:1/2", "rediss://u:secret@host", "redis+cluster://:secret@host:1?addr=b:2",
		"redis+sentinel://host:1?master_name=m&password=secret"} {
		server, err := Open(good)
		require.NoError(t, err, good)
		assert.NotContains(t, server.String(), "secret")
	}
	for _, bad := range []string{"localhost:6379", "http://:secret@host", "redis://:secret@host:x", "redis+sentinel://host:1", "redis+ring://host"} {
		_, err := Open(bad)
		require.Error(t, err, bad)
		assert.NotContains(t, err.Error(), "secret")
	}
}
