package cache

import (
	"strconv"
	"strings"
	"testing"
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
