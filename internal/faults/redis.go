package faults

import (
	"context"
	"errors"
	"slices"

	"github.com/redis/go-redis/v9"

	"oneorder/internal/cache"
)

var errRedisDown = errors.New("connection refused")

// Redis returns a hook that holds a request before it takes a lock, or fails its commands, as the plan says.
func Redis(plan Plan) cache.Hook {
	return func(ctx context.Context, cmds []redis.Cmder, send redis.ProcessPipelineHook) error {
		if TakesLock(cmds[0]) {
			plan.Hold(ctx, BeforeLock)
		}
		if plan.Strikes(ctx, RedisDown) {
			return errRedisDown
		}
		return send(ctx, cmds)
	}
}

// TakesLock reports whether a command is SET NX, with which every scheme takes its lock.
func TakesLock(cmd redis.Cmder) bool { return slices.Contains(cmd.Args(), "nx") }
