package throwaway

import (
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/cache"
)

func TestAKeyIsRememberedUntilItHasBeenDeleted(t *testing.T) {
	server := miniredis.RunT(t)
	redis, err := cache.Open("redis://" + server.Addr())
	require.NoError(t, err)
	client := redis.Connect()
	defer client.Close()
	require.NoError(t, server.Set("lock", "1"))
	keys := &redisKeys{redis: client, deadlines: map[string]time.Time{"lock": {}}}
	require.NoError(t, client.Ping(t.Context()))

	server.SetError("ERR not now")
	require.ErrorIs(t, keys.DropKeys(""), ErrNoRedis)
	server.SetError("")
	require.NoError(t, keys.DropKeys(""))
	assert.Empty(t, server.Keys())
}
