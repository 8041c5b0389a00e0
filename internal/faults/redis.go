package faults

import (
	"context"
	"errors"

	"oneorder/internal/cache"
)

var errRedisDown = errors.New("connection refused")

// Redis returns a hook that holds a request before it takes a lock, or fails its commands, as the plan says.
func Redis(plan Plan) cache.Hook {
	return func(ctx context.Context, cmds []*cache.Command, send cache.Send) error {
		if cmds[0].Op == cache.Claim {
			plan.Hold(ctx, BeforeLock)
		}
		if plan.Strikes(ctx, RedisDown) {
			return errRedisDown
		}
		return send(ctx, cmds)
	}
}
